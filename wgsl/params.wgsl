// Everything that shading needs beside the textures. All members are floats, so that an engine can carry the block as
// an array of vec4f.
//
// A "local" position has x and z in finest texels from `centre`, and y in terrain metres.
struct FarShadeParams {
  // Rows of the matrix from a scene position, less `eye`, to a local one.
  toLocalX: vec4f,
  toLocalY: vec4f,
  toLocalZ: vec4f,
  // The camera, in the scene.
  eye: vec3f,
  hasTrees: f32,
  // The finest texel under the camera, modulo the coarsest window; and the camera's local x and z.
  centre: vec2f,
  camera: vec2f,
  // Toward the sun: x and z, then the tangents of its centre's and its lower limb's elevations.
  dir: vec2f,
  tanCentre: f32,
  tanLower: f32,
  // Metres of penumbra for each metre to the caster.
  penumbra: f32,
  // Share of the sun's disc above a level horizon.
  daylight: f32,
  // The sweep's lines: 1 where they step along z, their slope, and the line coordinate of the local origin.
  alongZ: f32,
  lineSlope: f32,
  lineOffset: f32,
  // Finest texels up-sun at which `sweep: false` reads the canopy.
  blobOffset: f32,
  strength: f32,
  canopy: f32,
  kill: f32,
  fade: f32,
  near: vec2f,
  // From local x and z to the cloud map's 0..1.
  cloudScale: vec2f,
  cloudOffset: vec2f,
  cloudHeight: f32,
  // 0: no clouds. 1: one map. 2: a repeating map.
  cloudMode: f32,

  // The rest follows from the options alone, so a shader may hold it as constants.
  @align(16) cells: f32,
  cellSize: f32,
  // 1 / each of those two.
  perWindow: f32,
  perCell: f32,
  levels: f32,
  // 1 / the texels from the camera to which a level shades; and that distance over the width of its cross-fade.
  perZone: f32,
  zoneInFades: f32,
  // Metres = (code − zeroCode) × heightStep, which rounds alike with or without a fused multiply-add.
  zeroCode: f32,
  heightStep: f32,
  // Metres to a caster for each squared step of the sweep's 12-bit distance.
  distanceUnit: f32,
  // 1 / (2 × planetRadius).
  curvature: f32,
  bias: f32,
  soft: f32,
  sweeps: f32,
  // Texels up-sun at which the sweep is read, then the number of taps into the atlas and their texels.
  sweepTap: f32,
  tapCount: f32,
  taps0: vec4f,
  taps1: vec4f,
  taps2: vec4f,
  taps3: vec4f,
}

// `offset` is a scene position less `params.eye`.
fn farShadeLocal(params: FarShadeParams, offset: vec3f) -> vec3f {
  let point = vec4f(offset, 1.0);
  return vec3f(dot(params.toLocalX, point), dot(params.toLocalY, point), dot(params.toLocalZ, point));
}
