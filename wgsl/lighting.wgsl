// uses march.wgsl clouds.wgsl
// Turns what the march returned into light, for each pixel. Nothing here reads a texture.

// Share of the sun's disc that terrain leaves visible.
fn farShadeHill(params: FarShadeParams, terrain: vec4f) -> f32 {
  return min(farShadeLit(terrain.xy), params.daylight);
}

// The albedo multiplier. `range` is the distance from the camera, in scene units.
fn farShadeAlbedo(params: FarShadeParams, terrain: vec4f, cloud: f32, range: f32) -> f32 {
  let band = 1.0 - farShadeLit(vec2f(range - params.near.x, params.near.y - params.near.x));
  let dark = max(1.0 - farShadeHill(params, terrain) * cloud, (1.0 - terrain.z) * params.canopy);
  return 1.0 - dark * params.fade * params.kill * band * params.strength;
}

// The multiplier for the sun's direct light. `map` is what the engine's near shadow map says, and `mapShare` falls
// from 1 to 0 as that map fades out; without a map they are 1 and 0.
fn farShadeSunlight(params: FarShadeParams, terrain: vec4f, cloud: f32, map: f32, mapShare: f32) -> f32 {
  let hill = farShadeHill(params, terrain);
  let lit = cloud * mix(hill * mix(1.0, saturate(terrain.z), params.canopy), min(hill, map), mapShare);
  return mix(map, lit, params.kill);
}

// The multiplier for ambient light.
fn farShadeAmbient(params: FarShadeParams, terrain: vec4f) -> f32 {
  return mix(1.0, terrain.w, params.kill);
}
