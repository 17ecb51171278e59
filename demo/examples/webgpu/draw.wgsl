// Draws the sky and the land. far-shade's library and declarations come before this file.

struct Frame {
  eye: vec3f,
  aspect: f32,
  forward: vec3f,
  // 0: the picture. 1: the mesh. From 2 on, far-shade's debug views.
  view: f32,
  towardSun: vec3f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
// A normal, then a height in metres.
@group(0) @binding(1) var<storage, read> samples: array<vec4f>;

const FOCAL = 1.9;
const HAZE_PER_METRE = 1.0 / 24000.0;
const HAZE_STEPS = 6;

// Right, up and forward.
fn cameraAxes() -> mat3x3f {
  let right = normalize(cross(frame.forward, vec3f(0, 1, 0)));
  return mat3x3f(right, cross(right, frame.forward), frame.forward);
}

fn sampleAt(xz: vec2f) -> vec4f {
  let at = clamp((xz / SIZE + 0.5) * f32(CELLS), vec2f(), vec2f(CELLS));
  let cell = min(vec2u(at), vec2u(CELLS - 1));
  let share = at - vec2f(cell);
  let north = cell.y * (CELLS + 1) + cell.x;
  let south = north + CELLS + 1;
  return mix(mix(samples[north], samples[north + 1], share.x), mix(samples[south], samples[south + 1], share.x), share.y);
}

fn sunColour() -> vec3f {
  return 5.5 * exp(-vec3f(0.04, 0.13, 0.28) / (max(frame.towardSun.y, 0.0) + 0.07));
}

fn skyLight() -> vec3f {
  return vec3f(0.22, 0.38, 0.7) * mix(0.15, 1.0, smoothstep(-0.1, 0.3, frame.towardSun.y));
}

// The colour of air along a ray, of which the share `lit` is in sunlight.
fn haze(ray: vec3f, lit: f32) -> vec3f {
  let sunward = 0.5 + 0.5 * dot(ray, frame.towardSun);
  return 0.7 * skyLight() + lit * sunColour() * (0.09 + 0.25 * pow(max(sunward, 0.001), 8.0));
}

fn sky(ray: vec3f) -> vec3f {
  let lit = smoothstep(-0.07, 0.02, frame.towardSun.y);
  let disc = smoothstep(0.99985, 0.99995, dot(ray, frame.towardSun));
  return mix(skyLight() * vec3f(0.25, 0.5, 0.9), haze(ray, lit), exp(-4.0 * max(ray.y, 0.0))) + 8.0 * disc * sunColour();
}

fn onScreen(light: vec3f) -> vec4f {
  return vec4f(pow(1.0 - exp(-1.3 * light), vec3f(1.0 / 2.2)), 1.0);
}

struct SkyPoint {
  @builtin(position) clip: vec4f,
  @location(0) ray: vec3f,
}

@vertex
fn skyVertex(@builtin(vertex_index) index: u32) -> SkyPoint {
  let corner = vec2f(vec2u(index & 1, index >> 1)) * 4.0 - 1.0;
  return SkyPoint(vec4f(corner, 0.0, 1.0), cameraAxes() * vec3f(corner.x * frame.aspect, corner.y, FOCAL));
}

@fragment
fn skyFragment(point: SkyPoint) -> @location(0) vec4f {
  return onScreen(sky(normalize(point.ray)));
}

struct LandPoint {
  @builtin(position) clip: vec4f,
  @location(0) @interpolate(perspective, centroid) position: vec3f,
  // What far-shade's march returned. Without `centroid`, multisampling extrapolates it past a morph's thin triangles.
  @location(1) @interpolate(perspective, centroid) terrain: vec4f,
  // Share of the air between here and the camera that is in sunlight.
  @location(2) @interpolate(perspective, centroid) litAir: f32,
  // Column and row in the patch, and the level with its morph as the fraction.
  @location(3) mesh: vec3f,
}

fn march(position: vec3f) -> vec4f {
  return farShadeTerrain(farShadeAtlas, farShadeLight, farShade, position);
}

fn sunlight(terrain: vec4f) -> f32 {
  return farShadeSunlight(farShade, terrain, 1.0, 1.0, 0.0);
}

// `square` is a patch's least x and z, and its side.
@vertex
fn landVertex(@builtin(vertex_index) index: u32, @location(0) square: vec3f) -> LandPoint {
  let grid = vec2f(vec2u(index % (QUADS + 1), index / (QUADS + 1)));
  let spacing = square.z / QUADS;
  let away = distance(square.xy + grid * spacing, frame.eye.xz) / (RANGE * square.z);
  let morph = saturate((away - MORPH_START) / (1.0 - MORPH_START));
  // Odd vertices slide onto their even neighbours, which are the next level's.
  let xz = square.xy + (grid - (grid % 2.0) * morph) * spacing;
  let position = vec3f(xz.x, sampleAt(xz).w, xz.y);

  var litAir = 0.0;
  for (var step = 0; step < HAZE_STEPS; step++) {
    litAir += sunlight(march(mix(frame.eye, position, (f32(step) + 0.5) / HAZE_STEPS))) / HAZE_STEPS;
  }
  let seen = (position - frame.eye) * cameraAxes();
  // Depth is 1 / distance, which needs no far plane.
  let clip = vec4f(FOCAL * seen.x / frame.aspect, FOCAL * seen.y, 1.0, seen.z);
  return LandPoint(clip, position, march(position), litAir, vec3f(grid, log2(spacing) + morph));
}

// Grass, heath, scree and rock as the slope steepens, and snow where it is high and flat enough to lie.
fn albedoAt(position: vec3f, normal: vec3f) -> vec3f {
  let broad = noise(position.xz / 170.0);
  let fine = noise(position.xz / 23.0);
  let slope = degrees(acos(min(normal.y, 1.0))) + 4.0 * broad + 3.0 * fine + position.y / 60.0;
  var albedo = mix(vec3f(0.15, 0.2, 0.045), vec3f(0.09, 0.16, 0.04), 0.5 + broad);
  albedo = mix(albedo, vec3f(0.045, 0.085, 0.035), smoothstep(16.0, 28.0, slope));
  albedo = mix(albedo, vec3f(0.15, 0.12, 0.07), smoothstep(42.0, 50.0, slope));
  albedo = mix(albedo, vec3f(0.12, 0.105, 0.1), smoothstep(51.0, 60.0, slope)) * (1.0 + 0.2 * fine);
  let snow = smoothstep(520.0, 600.0, position.y + 90.0 * broad) * (1.0 - smoothstep(56.0, 64.0, slope));
  return mix(albedo, vec3f(0.8), snow);
}

@fragment
fn landFragment(point: LandPoint) -> @location(0) vec4f {
  let toLine = abs(fract(point.mesh.xy + 0.5) - 0.5) / fwidth(point.mesh.xy);
  if (frame.view == 1.0) {
    let hue = 0.55 + 0.35 * cos(1.7 * point.mesh.z + vec3f(0.0, 2.1, 4.2));
    return vec4f(hue * (0.5 + 0.5 * saturate(min(toLine.x, toLine.y))), 1.0);
  }
  if (frame.view > 1.0) {
    return vec4f(farShadeView(farShadeAtlas, farShadeLight, farShadeClouds, farShade, point.position, i32(frame.view) - 2), 1.0);
  }

  let ground = sampleAt(point.position.xz);
  let normal = normalize(ground.xyz);
  let ray = normalize(point.position - frame.eye);
  let direct = sunColour() * max(dot(normal, frame.towardSun), 0.0) * sunlight(point.terrain);
  let ambient = skyLight() * (0.5 + 0.5 * normal.y) * farShadeAmbient(farShade, point.terrain);
  let land = albedoAt(point.position, normal) * (direct + ambient);
  let mirrored = 0.04 + 0.5 * pow(1.0 - abs(ray.y), 5.0);
  let water = vec3f(0.02, 0.11, 0.13) * (direct + ambient) + mirrored * haze(reflect(ray, normal), sunlight(point.terrain));
  let surface = mix(water, land, smoothstep(0.0, 1.5, ground.w));
  let clear = exp(-HAZE_PER_METRE * distance(point.position, frame.eye));
  return onScreen(mix(haze(ray, point.litAir), surface, clear));
}
