// uses ../atlas.wgsl
// Finds, along lines parallel to the sun, the caster whose shadow is highest at each step: a prefix scan.
//
// A row of the sweep holds a line from the window's sunward edge. Where that line leaves through a side, the row goes
// on with the line that enters through the opposite side. Workgroups with y = 1 sweep the finest level's crowns.

const SWEEP_LINES = 2u;
const SEGMENTS = 64u;
// Steps for each thread: two `Four`s.
const RUN = 8u;

struct Sweep {
  level: i32,
}

struct Caster {
  // A height code; 0 is no caster.
  code: f32,
  // Steps from the sunward edge.
  step: f32,
}

struct Line {
  row: u32,
  level: i32,
  crowns: bool,
  corner: vec2i,
  // Texels along and across at step 0, and their change with each step.
  start: vec2f,
  pace: vec2f,
  // The first step after it has left through a side.
  lap: f32,
  // A shadow falls by `steps × (x + steps × y)` codes.
  fall: vec2f,
  metresPerStep: f32,
}

@group(0) @binding(0) var<uniform> job: Sweep;
@group(0) @binding(1) var<uniform> params: FarShadeParams;
@group(0) @binding(2) var atlas: texture_2d_array<u32>;
@group(0) @binding(3) var light: texture_storage_2d_array<r32uint, read_write>;

var<workgroup> leaders: array<Caster, 2u * SWEEP_LINES * SEGMENTS>;
var<workgroup> seeds: array<Caster, 2u * SWEEP_LINES>;

fn lineOf(row: u32, crowns: bool) -> Line {
  let level = select(job.level, 0, crowns);
  let tangent = select(params.tanLower, max(params.tanCentre, 0.005), crowns);
  let backward = farShadeAxes(params, params.dir).x > 0.0;
  let along = select(0.0, params.cells - 1.0, backward);
  let pace = select(1.0, -1.0, backward) * vec2f(1.0, params.lineSlope);
  let edge = farShadeLine(params, level, farShadeLocalAt(params, level, farShadeAxes(params, vec2f(along, 0.0))));
  let across = fract((f32(row) - edge) / params.cells) * params.cells;
  let room = select(across, params.cells - across, pace.y > 0.0);
  let metres = length(pace) * farShadeScale(level) * params.cellSize;
  return Line(
    row,
    level,
    crowns,
    farShadeSpot(params, level, vec2f()).corner,
    vec2f(along, across),
    pace,
    floor(min(room / max(abs(pace.y), 1e-9), params.cells)) + 1.0,
    vec2f(tangent, params.curvature * metres) * (metres / params.heightStep),
    metres);
}

// Texels from the window's corner, along and across.
fn placeAt(line: Line, step: f32) -> vec2f {
  return line.start + line.pace * step - vec2f(0.0, select(0.0, sign(line.pace.y) * params.cells, step >= line.lap));
}

fn shadowOf(line: Line, caster: Caster, step: f32) -> f32 {
  let steps = step - caster.step;
  return select(0.0, caster.code - steps * (line.fall.x + steps * line.fall.y), caster.code > 0.0);
}

// Of two casters at or before `step`, the one with the higher shadow there. The first may be on the line that left.
fn higher(line: Line, earlier: Caster, later: Caster, step: f32) -> Caster {
  let wins = ((earlier.step < line.lap) == (step < line.lap)) & (shadowOf(line, earlier, step) > shadowOf(line, later, step));
  return Caster(select(later.code, earlier.code, wins), select(later.step, earlier.step, wins));
}

// What shades the place where a line enters the window, according to the coarser level.
fn seedOf(line: Line, step: f32) -> Caster {
  let place = farShadeAxes(params, placeAt(line, step) - line.pace);
  let level = job.level + 1;
  let at = farShadeSheared(params, level, farShadeLocalAt(params, job.level, place), 0.0);
  let around = farShadeAround(params, at, vec2i());
  let swept = farShadeSwept(params, vec4u(
    textureLoad(light, around.xy, level).x,
    textureLoad(light, around.zy, level).x,
    textureLoad(light, around.xw, level).x,
    textureLoad(light, around.zw, level).x), at, false);
  let steps = swept.y / line.metresPerStep;
  return Caster(select(0.0, swept.x + steps * (line.fall.x + steps * line.fall.y), swept.x > 0.0), step - 1.0 - steps);
}

// The wrapped texels on either side of a line at one step.
fn texelsAt(line: Line, step: f32) -> vec4i {
  let low = vec2i(farShadeAxes(params, floor(placeAt(line, step)))) + line.corner;
  return vec4i(low, low + vec2i(farShadeAxes(params, vec2f(0.0, 1.0)))) & vec4i(i32(params.cells) - 1);
}

fn pairAt(line: Line, step: f32) -> vec2u {
  let texels = texelsAt(line, step);
  let pair = vec2u(textureLoad(atlas, texels.xy, line.level, 0).x, textureLoad(atlas, texels.zw, line.level, 0).x);
  return select(vec2u(), pair, farShadeInside(params, placeAt(line, step)));
}

// Four steps in a row, written out because drivers leave a loop's loads to wait for one another.
struct Four {
  steps: vec4f,
  grounds: vec4f,
  // The best caster at each, of those that this thread has seen.
  casters: array<Caster, 4>,
}

fn fourAt(line: Line, first: f32, before: Caster) -> Four {
  let steps = first + vec4f(0.0, 1.0, 2.0, 3.0);
  let front = vec4u(pairAt(line, steps.x), pairAt(line, steps.y));
  let back = vec4u(pairAt(line, steps.z), pairAt(line, steps.w));
  let low = vec4u(front.xz, back.xz);
  let high = vec4u(front.yw, back.yw);
  let shares = fract(vec4f(placeAt(line, steps.x).y, placeAt(line, steps.y).y, placeAt(line, steps.z).y, placeAt(line, steps.w).y));
  let grounds = farShadeMixCodes(farShadeHeightCodes(low), farShadeHeightCodes(high), shares);
  var tops = grounds;
  if (line.crowns) {
    let crowns = mix(farShadeTops(low), farShadeTops(high), shares);
    tops = select(vec4f(), grounds + crowns / params.heightStep, min(grounds, crowns) > vec4f(0.01));
  }
  let a = higher(line, before, Caster(tops.x, steps.x), steps.x);
  let b = higher(line, a, Caster(tops.y, steps.y), steps.y);
  let c = higher(line, b, Caster(tops.z, steps.z), steps.z);
  return Four(steps, grounds, array(a, b, c, higher(line, c, Caster(tops.w, steps.w), steps.w)));
}

fn opacityOf(texel: vec2i) -> u32 {
  let place = farShadeQuarter(params, 0, texel);
  return extractBits(textureLoad(light, place.xy, place.z).x, u32(8 * (texel.x & 1) + 16 * (texel.y & 1)), 8u);
}

fn storeStep(line: Line, step: f32, ground: f32, caster: Caster) {
  let shadow = shadowOf(line, caster, step);
  var word = 0u;
  if (!line.crowns) {
    let seed = seeds[2u * (line.row % SWEEP_LINES) + u32(step >= line.lap)];
    let best = select(vec2f(shadow, caster.step), vec2f(shadowOf(line, seed, step), seed.step), shadowOf(line, seed, step) > shadow);
    let root = sqrt(max(step - best.y, 0.0) * (line.metresPerStep / params.distanceUnit));
    word = (u32(clamp(2.0 * best.x, 0.0, 1048575.0)) << 12u) | u32(min(root + 0.5, 4095.0));
  } else if (ground > 0.0 && shadow > ground) {
    // The shadow's height over the ground in 64ths of a metre, then its caster's opacity.
    let texels = texelsAt(line, caster.step);
    word = (u32(min((shadow - ground) * params.heightStep * 64.0, 16e6)) << 8u) | max(opacityOf(texels.xy), opacityOf(texels.zw));
  }
  let column = i32(placeAt(line, step).x) + select(line.corner.x, line.corner.y, params.alongZ > 0.0);
  let layer = select(line.level, i32(params.levels), line.crowns);
  textureStore(light, vec2i(column & (i32(params.cells) - 1), i32(line.row)), layer, vec4u(word));
}

fn storeFour(line: Line, four: Four, before: Caster) {
  storeStep(line, four.steps.x, four.grounds.x, higher(line, before, four.casters[0], four.steps.x));
  storeStep(line, four.steps.y, four.grounds.y, higher(line, before, four.casters[1], four.steps.y));
  storeStep(line, four.steps.z, four.grounds.z, higher(line, before, four.casters[2], four.steps.z));
  storeStep(line, four.steps.w, four.grounds.w, higher(line, before, four.casters[3], four.steps.w));
}

@compute @workgroup_size(SWEEP_LINES, SEGMENTS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) lane: vec3u, @builtin(local_invocation_index) mine: u32) {
  let line = lineOf(id.x, id.y >= SEGMENTS);
  if (lane.y < 2u) {
    var seed = Caster();
    if (!line.crowns && line.level + 1 < i32(params.levels)) {
      seed = seedOf(line, f32(lane.y) * line.lap);
    }
    seeds[2u * lane.x + lane.y] = seed;
  }
  var carried = Caster();
  for (var chunk = 0.0; chunk < params.cells; chunk += f32(SEGMENTS * RUN)) {
    let first = chunk + f32(lane.y * RUN);
    let last = first + f32(RUN - 1u);
    let front = fourAt(line, first, Caster());
    let back = fourAt(line, first + 4.0, front.casters[3]);
    var leader = back.casters[3];

    // The two halves of `leaders` take turns, so that one barrier a round is enough.
    var half = 0u;
    for (var span = SWEEP_LINES; span < SWEEP_LINES * SEGMENTS; span *= 2u) {
      leaders[half + mine] = leader;
      workgroupBarrier();
      if (mine >= span) {
        leader = higher(line, leaders[half + mine - span], leader, last);
      }
      half ^= SWEEP_LINES * SEGMENTS;
    }
    leaders[half + mine] = higher(line, carried, leader, last);
    workgroupBarrier();
    var before = carried;
    if (lane.y > 0u) {
      before = leaders[half + mine - SWEEP_LINES];
    }
    carried = leaders[half + (SEGMENTS - 1u) * SWEEP_LINES + lane.x];
    workgroupBarrier();

    if (first < params.cells) {
      storeFour(line, front, before);
      storeFour(line, back, before);
    }
  }
}
