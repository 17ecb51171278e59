// uses ../atlas.wgsl
// Finds, along lines parallel to the sun, the caster whose shadow is highest at each step: a prefix scan.
//
// A row of the sweep holds a line from the window's sunward edge. Where that line leaves through a side, the row goes
// on with the line that enters through the opposite side. Workgroups with y = 1 sweep the finest level's crowns.

const SWEEP_LINES = 2u;
const SEGMENTS = 64u;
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

fn lineOf(row: u32, level: i32, tangent: f32) -> Line {
  let backward = farShadeAxes(params, params.dir).x > 0.0;
  let along = select(0.0, params.cells - 1.0, backward);
  let pace = select(1.0, -1.0, backward) * vec2f(1.0, params.lineSlope);
  let edge = farShadeSheared(params, level, farShadeLocalAt(params, level, farShadeAxes(params, vec2f(along, 0.0))));
  let across = fract((f32(row) - edge.at.y) / params.cells) * params.cells;
  let room = select(across, params.cells - across, pace.y > 0.0);
  let metres = length(pace) * edge.scale * params.cellSize;
  return Line(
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
  if ((earlier.step < line.lap) == (step < line.lap) && shadowOf(line, earlier, step) > shadowOf(line, later, step)) {
    return earlier;
  }
  return later;
}

// What shades the place where a line enters the window, according to the coarser level.
fn seedOf(line: Line, step: f32) -> Caster {
  let place = farShadeAxes(params, placeAt(line, step) - line.pace);
  let spot = farShadeSheared(params, job.level + 1, farShadeLocalAt(params, job.level, place));
  let around = farShadeAround(params, spot);
  let swept = farShadeSwept(params, vec4u(
    textureLoad(light, around.xy, spot.level).x,
    textureLoad(light, around.zy, spot.level).x,
    textureLoad(light, around.xw, spot.level).x,
    textureLoad(light, around.zw, spot.level).x), spot.at);
  let steps = swept.y / line.metresPerStep;
  return Caster(select(0.0, swept.x + steps * (line.fall.x + steps * line.fall.y), swept.x > 0.0), step - 1.0 - steps);
}

// The wrapped texels on either side of a line at one step, and the second one's weight.
struct Crossing {
  texels: vec4i,
  share: f32,
  inside: bool,
}

fn crossingAt(line: Line, step: f32) -> Crossing {
  let place = placeAt(line, step);
  let low = vec2i(farShadeAxes(params, floor(place))) + line.corner;
  let texels = vec4i(low, low + vec2i(farShadeAxes(params, vec2f(0.0, 1.0)))) & vec4i(i32(params.cells) - 1);
  return Crossing(texels, fract(place.y), farShadeInside(params, place));
}

fn opacityOf(texel: vec2i) -> u32 {
  let place = farShadeQuarter(params, 0, texel);
  return extractBits(textureLoad(light, place.xy, place.z).x, u32(8 * (texel.x & 1) + 16 * (texel.y & 1)), 8u);
}

@compute @workgroup_size(SWEEP_LINES, SEGMENTS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) lane: vec3u) {
  let crowns = group.y == 1u;
  let level = select(job.level, 0, crowns);
  let line = lineOf(id.x, level, select(params.tanLower, max(params.tanCentre, 0.005), crowns));
  if (lane.y < 2u) {
    var seed = Caster();
    if (!crowns && level + 1 < i32(params.levels)) {
      seed = seedOf(line, f32(lane.y) * line.lap);
    }
    seeds[2u * lane.x + lane.y] = seed;
  }
  let rootsPerStep = line.metresPerStep / farShadeDistanceUnit(params);
  let mine = lane.y * SWEEP_LINES + lane.x;
  var carried = Caster();
  for (var chunk = 0.0; chunk < params.cells; chunk += f32(SEGMENTS * RUN)) {
    let first = chunk + f32(lane.y * RUN);
    let last = first + f32(RUN - 1u);
    var grounds: array<f32, RUN>;
    var tops: array<f32, RUN>;
    var leader = Caster(0.0, first);
    if (first < params.cells) {
      for (var index = 0u; index < RUN; index++) {
        let step = first + f32(index);
        let crossing = crossingAt(line, step);
        let pair = vec2u(textureLoad(atlas, crossing.texels.xy, level, 0).x, textureLoad(atlas, crossing.texels.zw, level, 0).x);
        let codes = farShadeHeightCodes(pair.xyxy);
        let ground = select(0.0, farShadeMixCodes(codes.x, codes.y, crossing.share), crossing.inside);
        var top = ground;
        if (crowns) {
          let crown = mix(farShadeTop(pair.xxxx), farShadeTop(pair.yyyy), crossing.share);
          top = select(0.0, ground + crown / params.heightStep, ground > 0.0 && crown > 0.01);
        }
        grounds[index] = ground;
        tops[index] = top;
        leader = higher(line, leader, Caster(top, step), step);
      }
    }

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
    var caster = carried;
    if (lane.y > 0u) {
      caster = leaders[half + mine - SWEEP_LINES];
    }
    carried = leaders[half + (SEGMENTS - 1u) * SWEEP_LINES + lane.x];
    workgroupBarrier();

    if (first < params.cells) {
      for (var index = 0u; index < RUN; index++) {
        let step = first + f32(index);
        caster = higher(line, caster, Caster(tops[index], step), step);
        let shadow = shadowOf(line, caster, step);
        var word = 0u;
        if (!crowns) {
          let seed = seeds[2u * lane.x + u32(step >= line.lap)];
          let best = select(vec2f(shadow, caster.step), vec2f(shadowOf(line, seed, step), seed.step), shadowOf(line, seed, step) > shadow);
          word = (u32(clamp(2.0 * best.x, 0.0, 1048575.0)) << 12u) | u32(min(sqrt(max(step - best.y, 0.0) * rootsPerStep) + 0.5, 4095.0));
        } else if (grounds[index] > 0.0 && shadow > grounds[index]) {
          // The shadow's height over the ground in 64ths of a metre, then its caster's opacity.
          let texels = crossingAt(line, caster.step).texels;
          word = (u32(min((shadow - grounds[index]) * params.heightStep * 64.0, 16e6)) << 8u) | max(opacityOf(texels.xy), opacityOf(texels.zw));
        }
        let column = i32(line.start.x + line.pace.x * step) + select(line.corner.x, line.corner.y, params.alongZ > 0.0);
        textureStore(light, vec2i(column & (i32(params.cells) - 1), i32(id.x)), select(level, i32(params.levels), crowns), vec4u(word));
      }
    }
  }
}
