// uses ../atlas.wgsl
// The share of sky that terrain hides from every second texel. A workgroup takes a quarter of a page, and one page in
// each 4 × 4 is visited, so that sixteen dispatches cover an area.

const MAX_LEVELS = 6;
const AZIMUTHS = 8;
const RINGS = 18;
// Texels out to which a level is read before the next coarser one takes over.
const SKY_LEVEL_REACH = 48.0;

struct Sky {
  // For each level: the first page's column and row in the window, then the last ones.
  pages: array<vec4i, MAX_LEVELS>,
  // Metres to the farthest ground that counts.
  reach: f32,
}

@group(0) @binding(0) var<uniform> job: Sky;
@group(0) @binding(1) var<uniform> params: FarShadeParams;
@group(0) @binding(2) var atlas: texture_2d_array<u32>;
@group(0) @binding(3) var light: texture_storage_2d_array<r32uint, write>;

var<workgroup> occlusions: array<f32, 81>;

fn codeAt(spot: FarShadeSpot, at: vec2f) -> f32 {
  let word = textureLoad(atlas, (vec2i(at) + spot.corner) & vec2i(i32(params.cells) - 1), spot.level, 0).x;
  return select(0.0, farShadeHeightCodes(vec4u(word)).x, farShadeInside(params, at));
}

// The mean of sin² of the skyline's angle; -1 on unwritten ground.
fn occlusionAt(level: i32, xz: vec2f) -> f32 {
  var spot = farShadeSpot(params, level, xz);
  let own = codeAt(spot, spot.at);
  if (own == 0.0) {
    return -1.0;
  }
  var slopes: array<f32, AZIMUTHS>;
  let growth = pow(max(job.reach / (params.cellSize * spot.scale), SKY_LEVEL_REACH) / 3.0, 1.0 / (RINGS - 3));
  var radius = 1.0;
  for (var ring = 0; ring < RINGS; ring++) {
    if (radius > SKY_LEVEL_REACH && spot.level + 1 < i32(params.levels)) {
      spot = farShadeSpot(params, spot.level + 1, xz);
      radius *= 0.25;
    }
    let slopePerCode = params.heightStep / (params.cellSize * spot.scale);
    for (var azimuth = 0; azimuth < AZIMUTHS; azimuth++) {
      let angle = f32(azimuth) * (6.2831853 / AZIMUTHS);
      let at = round(spot.at + radius * vec2f(cos(angle), sin(angle)));
      let away = at - spot.at;
      slopes[azimuth] = max(slopes[azimuth], (codeAt(spot, at) - own) * slopePerCode * inverseSqrt(dot(away, away)));
    }
    radius = select(radius * growth, radius + 1.0, ring < 2);
  }
  var open = 0.0;
  for (var azimuth = 0; azimuth < AZIMUTHS; azimuth++) {
    open += 1.0 / (1.0 + slopes[azimuth] * slopes[azimuth]);
  }
  return 1.0 - open / AZIMUTHS;
}

@compute @workgroup_size(9, 9)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) lane: vec3u, @builtin(local_invocation_index) mine: u32) {
  let level = i32(group.z);
  let page = job.pages[level].xy + 4 * vec2i(group.xy / 2u);
  if (any(page > job.pages[level].zw)) {
    return;
  }
  let at = page * FAR_SHADE_PAGE + vec2i(16u * (group.xy % 2u) + 2u * lane.xy);
  occlusions[mine] = occlusionAt(level, farShadeLocalAt(params, level, vec2f(at)));
  workgroupBarrier();
  if (max(lane.x, lane.y) < 8u) {
    let corners = vec4f(occlusions[mine], occlusions[mine + 1u], occlusions[mine + 9u], occlusions[mine + 10u]);
    let known = step(vec4f(), corners);
    let mean = dot(corners, known) / max(dot(known, known), 1.0);
    let place = farShadeQuarter(params, level + 1, (at + farShadeSpot(params, level, vec2f()).corner) & vec2i(i32(params.cells) - 1));
    textureStore(light, place.xy, place.z, vec4u(pack4x8unorm(mix(vec4f(mean), corners, known))));
  }
}
