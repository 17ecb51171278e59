// uses params.wgsl
// Where things are in the two textures, and how their bits read.
//
// atlas: a layer for each level. A texel is 19 bits of height code (0 = unwritten), 5 of canopy top and 8 of cover.
// light: a layer of sweep for each level; one of canopy sweep; then half-resolution quarters, the first for the
// crowns' opacity and one for each level's sky. All-zero texels mean "nothing here" in both.

const FAR_SHADE_PAGE = 32;
const FAR_SHADE_TOP_CODE = 524287;
const FAR_SHADE_NO_GROUND = -1e30;
// A sample whose weight is below this is ignored when it is missing.
const FAR_SHADE_NO_WEIGHT = 0.001;

// A place in one level's window.
struct FarShadeSpot {
  // Texels from the window's corner.
  at: vec2f,
  // The window's corner, in texels, to be wrapped.
  corner: vec2i,
  level: i32,
  // Finest texels in one of this level's.
  scale: f32,
}

fn farShadeSpot(params: FarShadeParams, level: i32, xz: vec2f) -> FarShadeSpot {
  let shift = u32(2 * level);
  let centre = vec2i(params.centre);
  let corner = (((centre >> vec2u(shift)) + FAR_SHADE_PAGE / 2) & vec2i(-FAR_SHADE_PAGE)) - i32(params.cells) / 2;
  let scale = 1i << shift;
  return FarShadeSpot((xz + vec2f(centre - corner * scale)) / f32(scale), corner, level, f32(scale));
}

// The local x and z of a place given in texels from the corner of a level's window.
fn farShadeLocalAt(params: FarShadeParams, level: i32, at: vec2f) -> vec2f {
  let centre = farShadeSpot(params, level, vec2f());
  return (at - centre.at) * centre.scale;
}

fn farShadeInside(params: FarShadeParams, at: vec2f) -> bool {
  return min(at.x, at.y) > -FAR_SHADE_NO_WEIGHT && max(at.x, at.y) < params.cells - 1.0 + FAR_SHADE_NO_WEIGHT;
}

// The first level from `level` on whose window holds the place, or else the last.
fn farShadeFinest(params: FarShadeParams, level: i32, xz: vec2f) -> FarShadeSpot {
  var spot = farShadeSpot(params, level, xz);
  while (!farShadeInside(params, spot.at) && spot.level + 1 < i32(params.levels)) {
    spot = farShadeSpot(params, spot.level + 1, xz);
  }
  return spot;
}

// The wrapped texels on either side of a place: low x, low y, high x, high y.
fn farShadeAround(params: FarShadeParams, spot: FarShadeSpot) -> vec4i {
  let low = vec2i(floor(spot.at)) + spot.corner;
  return vec4i(low, low + 1) & vec4i(i32(params.cells) - 1);
}

fn farShadeLoad(layers: texture_2d_array<u32>, around: vec4i, layer: i32) -> vec4u {
  return vec4u(
    textureLoad(layers, around.xy, layer, 0).x,
    textureLoad(layers, around.zy, layer, 0).x,
    textureLoad(layers, around.xw, layer, 0).x,
    textureLoad(layers, around.zw, layer, 0).x);
}

// The four atlas texels around a place. Outside the window they belong to another lap, and read as unwritten.
fn farShadeQuad(atlas: texture_2d_array<u32>, params: FarShadeParams, spot: FarShadeSpot) -> vec4u {
  return select(vec4u(), farShadeLoad(atlas, farShadeAround(params, spot), spot.level), farShadeInside(params, spot.at));
}

fn farShadeBlend(values: vec4f, share: vec2f) -> f32 {
  let rows = mix(values.xz, values.yw, share.x);
  return mix(rows.x, rows.y, share.y);
}

// Interpolates four pairs of codes, of which 0 means missing.
fn farShadeMixCodes(a: vec4f, b: vec4f, share: vec4f) -> vec4f {
  let alone = select(select(vec4f(), a, share < vec4f(FAR_SHADE_NO_WEIGHT)), b, share > vec4f(1.0 - FAR_SHADE_NO_WEIGHT));
  return select(alone, a + (b - a) * share, min(a, b) > vec4f());
}

fn farShadeBlendCodes(codes: vec4f, share: vec2f) -> f32 {
  let rows = farShadeMixCodes(codes.xzxz, codes.ywyw, share.xxxx);
  return farShadeMixCodes(rows.xxxx, rows.yyyy, share.yyyy).x;
}

fn farShadeMetres(params: FarShadeParams, code: f32) -> f32 {
  return select(FAR_SHADE_NO_GROUND, (code - params.zeroCode) * params.heightStep, code > 0.0);
}

fn farShadeHeightCodes(texels: vec4u) -> vec4f {
  return vec4f(texels >> vec4u(13));
}

fn farShadeGround(params: FarShadeParams, quad: vec4u, at: vec2f) -> f32 {
  return farShadeMetres(params, farShadeBlendCodes(farShadeHeightCodes(quad), fract(at)));
}

// As `farShadeBlendCodes`, but at the edge of the data the highest known texel stands for the missing ones.
fn farShadeNearbyCode(quad: vec4u, at: vec2f) -> f32 {
  let codes = farShadeHeightCodes(quad);
  let code = farShadeBlendCodes(codes, fract(at));
  return select(max(max(codes.x, codes.y), max(codes.z, codes.w)), code, code > 0.0);
}

fn farShadeCover(quad: vec4u, at: vec2f) -> f32 {
  return farShadeBlend(vec4f(quad & vec4u(255)), fract(at)) / 255.0;
}

// Canopy tops in metres. Steps of a metre near the ground widen to reach 111 m in 5 bits.
fn farShadeTops(texels: vec4u) -> vec4f {
  return 10.0 * sinh(0.1 * vec4f((texels >> vec4u(8)) & vec4u(31)));
}

fn farShadeHighestTop(texels: vec4u) -> f32 {
  let tops = texels & vec4u(0x1f00);
  return farShadeTops(vec4u(max(max(tops.x, tops.y), max(tops.z, tops.w)))).x;
}

// The texel and layer of `light` that stand for a 2 × 2 block of atlas texels in one quarter.
fn farShadeQuarter(params: FarShadeParams, quarter: i32, texel: vec2i) -> vec3i {
  let corner = vec2i(quarter & 1, (quarter >> 1u) & 1) * (i32(params.cells) / 2);
  return vec3i(corner + (texel >> vec2u(1)), i32(params.levels) + 1 + (quarter >> 2u));
}

// Swaps x and z where the sweep's lines step along z, so that the first component always runs along them.
fn farShadeAxes(params: FarShadeParams, pair: vec2f) -> vec2f {
  return select(pair, pair.yx, params.alongZ > 0.0);
}

// The same place in the sweep's sheared space, where x is the column and y is the line.
fn farShadeSheared(params: FarShadeParams, level: i32, xz: vec2f) -> FarShadeSpot {
  var spot = farShadeSpot(params, level, xz);
  let turned = farShadeAxes(params, xz);
  spot.at = vec2f(farShadeAxes(params, spot.at).x, (turned.y - params.lineSlope * turned.x + params.lineOffset) / spot.scale);
  spot.corner = vec2i(select(spot.corner.x, spot.corner.y, params.alongZ > 0.0), 0);
  return spot;
}

// Metres to a caster for each squared step of the sweep's 12-bit distance: its range spans the coarsest window.
fn farShadeDistanceUnit(params: FarShadeParams) -> f32 {
  return params.cellSize * params.cells * f32(1u << u32(2.0 * params.levels - 2.0)) * (1.5 / (4095.0 * 4095.0));
}

// From four sweep texels: the top of the shadow as a height code, and metres to what casts it. A texel is 20 bits of
// height in half codes (0 = no caster) and 12 bits of the distance's root.
fn farShadeSwept(params: FarShadeParams, quad: vec4u, at: vec2f) -> vec2f {
  let share = fract(at);
  let codes = vec4f(quad >> vec4u(12));
  let roots = vec4f(quad & vec4u(4095));
  let squares = roots * roots;
  // As the lines turn toward a diagonal, interpolation turns from bilinear to the triangles that both axes' sheared
  // cells have in common. So nothing jumps where the sweep changes its axis.
  let triangle = select(min(share.x, share.y), max(share.x + share.y - 1.0, 0.0), params.lineSlope > 0.0);
  let known = min(min(codes.x, codes.y), min(codes.z, codes.w)) > 0.0;
  let twist = vec4f(1.0, -1.0, -1.0, 1.0) * select(0.0, abs(params.lineSlope) * (triangle - share.x * share.y), known);
  return vec2f(
    0.5 * (farShadeBlendCodes(codes, share) + dot(codes - codes.x, twist)),
    (farShadeBlend(squares, share) + dot(squares, twist)) * farShadeDistanceUnit(params));
}
