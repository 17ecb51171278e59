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

// Finest texels in one of a level's: 4 to its power, written into a float's exponent.
fn farShadeScale(level: i32) -> f32 {
  return bitcast<f32>(0x3f800000 + (level << 24u));
}

// A place in a level's texture, yet to be wrapped. Cheaper than a spot, where the window is known to hold the place.
fn farShadeTexel(params: FarShadeParams, level: i32, xz: vec2f) -> vec2f {
  let shrink = farShadeScale(-level);
  return xz * shrink + fract(params.centre * (shrink * params.perWindow)) * params.cells;
}

// The wrapped texels on either side of a place: low x, low y, high x, high y.
fn farShadeAround(params: FarShadeParams, at: vec2f, corner: vec2i) -> vec4i {
  let low = vec2i(floor(at)) + corner;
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
  return select(vec4u(), farShadeLoad(atlas, farShadeAround(params, spot.at, spot.corner), spot.level), farShadeInside(params, spot.at));
}

fn farShadeBlend(values: vec4f, share: vec2f) -> f32 {
  let rows = values.xz + (values.yw - values.xz) * share.x;
  return rows.x + (rows.y - rows.x) * share.y;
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

// Whether all four texels have a height.
fn farShadeIsWhole(quad: vec4u) -> bool {
  return min(min(quad.x, quad.y), min(quad.z, quad.w)) >= 8192u;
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

// The sweep's line through a place. Its texture has a row for each line, and the atlas's columns along them.
fn farShadeLine(params: FarShadeParams, level: i32, xz: vec2f) -> f32 {
  let turned = farShadeAxes(params, xz);
  return (turned.y - params.lineSlope * turned.x + params.lineOffset) * farShadeScale(-level);
}

// The place in the sweep that lies `texels` up-sun.
fn farShadeSheared(params: FarShadeParams, level: i32, xz: vec2f, texels: f32) -> vec2f {
  return vec2f(farShadeAxes(params, farShadeTexel(params, level, xz) + params.dir * texels).x, farShadeLine(params, level, xz));
}

// From four sweep texels: the top of the shadow as a height code, and metres to what casts it. A texel is 20 bits of
// height in half codes (0 = no caster) and 12 bits of the distance's root. `whole` says that none is 0.
fn farShadeSwept(params: FarShadeParams, quad: vec4u, at: vec2f, whole: bool) -> vec2f {
  let share = fract(at);
  let codes = vec4f(quad >> vec4u(12));
  let roots = vec4f(quad & vec4u(4095));
  // As the lines turn toward a diagonal, interpolation turns from bilinear to the triangles that both axes' sheared
  // cells have in common. So nothing jumps where the sweep changes its axis.
  let triangle = select(min(share.x, share.y), saturate(share.x + share.y - 1.0), params.lineSlope > 0.0);
  let last = mix(share.x * share.y, triangle, abs(params.lineSlope));
  let weights = vec3f(share - last, last);
  let squares = roots * roots;
  var code = codes.x + dot(codes.yzw - codes.x, weights);
  if (!whole && any(codes == vec4f())) {
    code = farShadeBlendCodes(codes, share);
  }
  return vec2f(0.5 * code, (squares.x + dot(squares.yzw - squares.x, weights)) * params.distanceUnit);
}
