// uses ../atlas.wgsl
// The share of sky that terrain hides from every second texel. A workgroup takes a quarter of a page.

const MAX_LEVELS = 6;
// Each has twelve taps.
const RINGS = 15;
// Texels out to which a level is read before the next coarser one takes over.
const SKY_LEVEL_REACH = 48.0;

struct Sky {
  // For each level: the first page's column and row in the window, then the last ones.
  pages: array<vec4i, MAX_LEVELS>,
  // Metres to the farthest ground that counts.
  reach: f32,
  // One page in each `stride` × `stride` is visited.
  stride: i32,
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

// The slope to the texel nearest to `offset`, in codes for each texel.
fn slopeTo(spot: FarShadeSpot, own: f32, offset: vec2f) -> f32 {
  let at = round(spot.at + offset);
  return (codeAt(spot, at) - own) * inverseSqrt(dot(at - spot.at, at - spot.at));
}

// The same at four right angles. Written out, because drivers leave a loop's loads to wait for one another.
fn slopesAround(spot: FarShadeSpot, own: f32, offset: vec2f) -> vec4f {
  let turned = vec2f(-offset.y, offset.x);
  let slopes = vec4f(slopeTo(spot, own, offset), slopeTo(spot, own, turned), slopeTo(spot, own, -offset), slopeTo(spot, own, -turned));
  return slopes * (params.heightStep / (params.cellSize * spot.scale));
}

// The mean of sin² of the skyline's angle; -1 on unwritten ground.
fn occlusionAt(level: i32, xz: vec2f) -> f32 {
  var spot = farShadeSpot(params, level, xz);
  let own = codeAt(spot, spot.at);
  if (own == 0.0) {
    return -1.0;
  }
  var a = vec4f();
  var b = vec4f();
  var c = vec4f();
  let growth = pow(max(job.reach / (params.cellSize * spot.scale), SKY_LEVEL_REACH) / 3.0, 1.0 / (RINGS - 3));
  var radius = 1.0;
  for (var ring = 0; ring < RINGS; ring++) {
    if (radius > SKY_LEVEL_REACH && spot.level + 1 < i32(params.levels)) {
      spot = farShadeSpot(params, spot.level + 1, xz);
      radius *= 0.25;
    }
    a = max(a, slopesAround(spot, own, radius * vec2f(1.0, 0.0)));
    b = max(b, slopesAround(spot, own, radius * vec2f(0.866, 0.5001)));
    c = max(c, slopesAround(spot, own, radius * vec2f(0.5001, 0.866)));
    radius = select(radius * growth, radius + 1.0, ring < 2);
  }
  return 1.0 - dot(1.0 / (1.0 + a * a) + 1.0 / (1.0 + b * b) + 1.0 / (1.0 + c * c), vec4f(1.0 / 12.0));
}

@compute @workgroup_size(9, 9)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) lane: vec3u, @builtin(local_invocation_index) mine: u32) {
  let level = i32(group.z);
  let page = job.pages[level].xy + job.stride * vec2i(group.xy / 2u);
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
