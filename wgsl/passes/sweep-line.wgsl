// uses ../atlas.wgsl
// A line parallel to the sun: where it runs, what stands on it, and whose shadow is the higher.
//
// A row of the sweep holds a line from the window's sunward edge. Where that line leaves through a side, the row goes
// on with the line that enters through the opposite side.

struct Caster {
  // A height code.
  code: f32,
  // Steps from the sunward edge. A crown's fraction is its opacity, in `OPACITY_UNIT`s.
  step: f32,
}

const OPACITY_UNIT = 1.0 / 256.0;
const NO_CASTER = Caster(FAR_SHADE_NO_GROUND, 0.0);

struct Line {
  row: u32,
  level: i32,
  crowns: bool,
  // Along, then across: the window's corner, the texels from there at step 0, and their change with each step.
  corner: vec2i,
  start: vec2f,
  pace: vec2f,
  // The first step after it has left through a side.
  lap: f32,
  // A shadow falls by `steps × (x + steps × y)` codes.
  fall: vec2f,
  metresPerStep: f32,
}

@group(0) @binding(0) var<uniform> params: FarShadeParams;
@group(0) @binding(1) var atlas: texture_2d_array<u32>;
@group(0) @binding(2) var light: texture_storage_2d_array<r32uint, read_write>;

fn lineOf(row: u32, level: i32, crowns: bool) -> Line {
  let tangent = select(params.tanLower, max(params.tanCentre, 0.005), crowns);
  let backward = farShadeAxes(params, params.dir).x > 0.0;
  let along = select(0.0, params.cells - 1.0, backward);
  let pace = select(1.0, -1.0, backward) * vec2f(1.0, params.lineSlope);
  let edge = farShadeLine(params, level, farShadeLocalAt(params, level, farShadeAxes(params, vec2f(along, 0.0))));
  let across = fract((f32(row) - edge) * params.perWindow) * params.cells;
  let room = select(across, params.cells - across, pace.y > 0.0);
  let metres = length(pace) * farShadeScale(level) * params.cellSize;
  return Line(
    row,
    level,
    crowns,
    vec2i(farShadeAxes(params, vec2f(farShadeSpot(params, level, vec2f()).corner))),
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

// Wrapped: the column of a step, and the rows on either side of the line.
fn crossingAt(line: Line, step: f32) -> vec3i {
  return ((vec2i(floor(placeAt(line, step))) + line.corner).xyy + vec3i(0, 0, 1)) & vec3i(i32(params.cells) - 1);
}

fn texelsAt(line: Line, step: f32) -> vec4i {
  let crossing = crossingAt(line, step);
  return select(crossing.xyxz, crossing.yxzx, params.alongZ > 0.0);
}

fn pairAt(line: Line, step: f32) -> vec2u {
  let texels = texelsAt(line, step);
  return vec2u(textureLoad(atlas, texels.xy, line.level, 0).x, textureLoad(atlas, texels.zw, line.level, 0).x);
}

fn opacityOf(texel: vec2i) -> u32 {
  let place = farShadeQuarter(params, 0, texel);
  return extractBits(textureLoad(light, place.xy, place.z).x, u32(8 * (texel.x & 1) + 16 * (texel.y & 1)), 8u);
}

fn opacityAt(line: Line, step: f32) -> f32 {
  let texels = texelsAt(line, step);
  return f32(max(opacityOf(texels.xy), opacityOf(texels.zw)));
}

// Four steps, written out because drivers leave a loop's loads to wait for one another.
struct Four {
  // Height codes; 0 where there is none.
  grounds: vec4f,
  // The casters.
  codes: vec4f,
  steps: vec4f,
}

// Crowns count if they are at least as opaque as `least`.
fn fourAt(line: Line, steps: vec4f, least: u32) -> Four {
  let front = vec4u(pairAt(line, steps.x), pairAt(line, steps.y));
  let back = vec4u(pairAt(line, steps.z), pairAt(line, steps.w));
  let low = vec4u(front.xz, back.xz);
  let high = vec4u(front.yw, back.yw);
  let across = vec4f(placeAt(line, steps.x).y, placeAt(line, steps.y).y, placeAt(line, steps.z).y, placeAt(line, steps.w).y);
  let middle = 0.5 * params.cells - 0.5;
  let inside = abs(across - middle) < vec4f(middle + FAR_SHADE_NO_WEIGHT);
  let grounds = select(vec4f(), farShadeMixCodes(farShadeHeightCodes(low), farShadeHeightCodes(high), fract(across)), inside);
  var tops = grounds;
  var fractions = vec4f();
  if (line.crowns) {
    let opacities = vec4f(opacityAt(line, steps.x), opacityAt(line, steps.y), opacityAt(line, steps.z), opacityAt(line, steps.w));
    let crowns = mix(farShadeTops(low), farShadeTops(high), fract(across));
    let counts = (min(grounds, crowns) > vec4f(0.01)) & (opacities >= vec4f(f32(least)));
    // The fraction moves a crown along its own shadow's top.
    fractions = opacities * OPACITY_UNIT;
    tops = select(vec4f(), grounds + crowns / params.heightStep - fractions * line.fall.x, counts);
  }
  return Four(grounds, select(vec4f(NO_CASTER.code), tops, tops != vec4f()), steps + fractions);
}

fn fallOver(line: Line, steps: f32) -> f32 {
  return steps * (line.fall.x + steps * line.fall.y);
}

fn shadowOf(line: Line, caster: Caster, step: f32) -> f32 {
  return caster.code - fallOver(line, step - caster.step);
}

// Of two casters at or before `step`, the one with the higher shadow there. The first may be on the line that left.
fn higher(line: Line, earlier: Caster, later: Caster, step: f32) -> Caster {
  let wins = ((earlier.step < line.lap) == (step < line.lap)) & (shadowOf(line, earlier, step) > shadowOf(line, later, step));
  return Caster(select(later.code, earlier.code, wins), select(later.step, earlier.step, wins));
}

// What shades the place where a line enters the window, according to the coarser level.
fn seedOf(line: Line, step: f32) -> Caster {
  let place = farShadeAxes(params, placeAt(line, step) - line.pace);
  let level = line.level + 1;
  let at = farShadeSheared(params, level, farShadeLocalAt(params, line.level, place), 0.0);
  let around = farShadeAround(params, at, vec2i());
  let swept = farShadeSwept(params, vec4u(
    textureLoad(light, around.xy, level).x,
    textureLoad(light, around.zy, level).x,
    textureLoad(light, around.xw, level).x,
    textureLoad(light, around.zw, level).x), at, false);
  let steps = swept.y / line.metresPerStep;
  return Caster(select(NO_CASTER.code, swept.x + fallOver(line, steps), swept.x > 0.0), step - 1.0 - steps);
}
