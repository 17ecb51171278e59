// uses atlas.wgsl
// The march toward the sun: the same code for a vertex, a pixel and a probe.

fn farShadeTap(params: FarShadeParams, index: i32) -> f32 {
  let four = select(select(params.taps0, params.taps1, index >= 4), select(params.taps2, params.taps3, index >= 12), index >= 8);
  return four[index & 3];
}

// Of two shadows, the one that hides more of the sun. A shadow is the depth under its top, the thickness of its
// penumbra, and the metres to its caster.
fn farShadeDarker(a: vec3f, b: vec3f) -> vec3f {
  return select(a, b, b.x * a.y > a.x * b.y);
}

fn farShadeLit(shadow: vec2f) -> f32 {
  // Multisampling extrapolates varyings, which can turn the thickness negative.
  let share = saturate(shadow.x / max(shadow.y, 1e-6));
  return 1.0 - share * share * (3.0 - 2.0 * share);
}

// The shadow at height `y`, whose top is at height `top`, `metres` up-sun.
fn farShadeCast(params: FarShadeParams, top: f32, y: f32, metres: f32, toCaster: f32) -> vec3f {
  return vec3f(top - (y + params.bias) - params.tanLower * metres, params.penumbra * toCaster + params.soft, toCaster);
}

// Darkens a shadow by the atlas taps from `first` on, for a local position that is not under the ground.
fn farShadeTaps(atlas: texture_2d_array<u32>, params: FarShadeParams, level: i32, point: vec3f, first: i32, stretch: f32, given: vec3f) -> vec3f {
  var shadow = given;
  for (var index = first; index < i32(params.tapCount); index++) {
    let texels = farShadeTap(params, index) * stretch;
    let tap = farShadeFinest(params, level, point.xz + params.dir * texels);
    let top = farShadeGround(params, farShadeQuad(atlas, params, tap), tap.at);
    shadow = farShadeDarker(shadow, farShadeCast(params, top, point.y, texels * params.cellSize, texels * params.cellSize));
  }
  return shadow;
}

// Metres that the ray to the sun gains on the ground for each metre that it runs.
fn farShadeClimb(params: FarShadeParams, level: i32, quad: vec4u) -> f32 {
  let codes = farShadeHeightCodes(quad);
  let rise = dot(codes.w - codes.x + (codes.yz - codes.zy), params.dir);
  let slope = rise * farShadeScale(-level) * (0.5 * params.heightStep * params.perCell);
  return params.tanCentre - select(0.0, slope, farShadeIsWhole(quad));
}

// Sunlight under the swept crowns of the finest level, `above` metres over the ground.
fn farShadeUnderCrowns(light: texture_2d_array<u32>, params: FarShadeParams, quad: vec4u, xz: vec2f, above: f32) -> f32 {
  // A point up in a crown is taken to be that tree, and looks from beyond its own foliage.
  let top = farShadeHighestTop(quad);
  var skip = 0.0;
  var height = above;
  if (top > 0.0 && above > 0.15 * top) {
    let metres = saturate(6.0 * above / top - 0.9) * (1.5 * params.cellSize + 0.5 * top);
    height = max(above + metres * farShadeClimb(params, 0, quad), 0.0);
    skip = metres * params.perCell;
    // A window reaches this far from the camera, wherever it has snapped to.
    if (farShadeAway(params, xz + params.dir * skip) > 0.5 * params.cells - 18.0) {
      return 1.0;
    }
  }
  let sheared = farShadeSheared(params, 0, xz, skip);
  let swept = farShadeLoad(light, farShadeAround(params, sheared, vec2i()), i32(params.levels));
  // Lit turns to dark over a quarter of a cell.
  let pace = 4.0 * params.perCell;
  let hidden = clamp(vec4f(swept >> vec4u(8)) * (pace / 64.0) - height * pace, vec4f(), vec4f(1.0));
  let coverage = farShadeBlend(hidden, fract(sheared));
  let opacity = round(farShadeBlend(hidden * vec4f(swept & vec4u(255)), fract(sheared)) / max(coverage, 1e-6)) / 255.0;
  return 1.0 - opacity * smoothstep(0.3, 0.8, coverage);
}

// Sunlight through a forest too far to resolve, taken as crowns scattered at random. They cover twice the mean of their
// discs' profile, and a slanting ray meets their sides too, which equal their tops in area where trees are 10 m tall.
fn farShadeUnderForest(params: FarShadeParams, level: i32, quad: vec4u, at: vec2f, above: f32) -> f32 {
  let top = max(farShadeHighestTop(quad), 0.1);
  let slant = length(vec2f(1.0, top / max(10.0 * farShadeClimb(params, level, quad), 0.5)));
  // Up among the crowns, which narrow to their tops, one tree's worth of the cover is the point's own.
  let below = saturate(1.0 - above / top);
  let tall = top * params.perCell * farShadeScale(-level);
  let own = saturate(4.0 - 4.0 * below) * tall * tall / 4.5;
  return exp(-2.0 * max(farShadeCover(quad, at) - own, 0.0) * slant * below * below);
}

// A level with its sweep. Its cost is its arithmetic, so what only the rim of the data needs stands behind a branch.
// The usual loads come first and with no branch between them, so that they wait together.
fn farShadeWithSweep(atlas: texture_2d_array<u32>, light: texture_2d_array<u32>, params: FarShadeParams, level: i32, point: vec3f) -> vec4f {
  let at = farShadeTexel(params, level, point.xz);
  let around = farShadeAround(params, at, vec2i());
  let tap = at + params.dir * params.taps0.x;
  let sheared = farShadeSheared(params, level, point.xz, params.sweepTap);
  let skyPlace = farShadeQuarter(params, level + 1, around.xy);
  let quad = farShadeLoad(atlas, around, level);
  let tapQuad = farShadeLoad(atlas, farShadeAround(params, tap, vec2i()), level);
  let sweepQuad = farShadeLoad(light, farShadeAround(params, sheared, vec2i()), level);
  let skyCorners = textureLoad(light, skyPlace.xy, skyPlace.z, 0).x;

  let swept = farShadeSwept(params, sweepQuad, sheared, true);
  let codes = vec3f(farShadeBlend(farShadeHeightCodes(quad), fract(at)), farShadeBlend(farShadeHeightCodes(tapQuad), fract(tap)), swept.x);
  // Of the ground, of the tap, and of the swept shadow's top.
  var heights = (codes - params.zeroCode) * params.heightStep;
  // One texel holds the occlusion at all four corners of its block.
  var occlusion = farShadeBlend(unpack4x8unorm(skyCorners), fract(0.5 * at));
  var hasTrees = params.hasTrees > 0.0;
  if (!farShadeIsWhole(min(min(quad, tapQuad), sweepQuad))) {
    let ground = farShadeMetres(params, farShadeNearbyCode(quad, at));
    let known = ground > FAR_SHADE_NO_GROUND;
    let tops = vec2f(farShadeGround(params, tapQuad, tap), farShadeMetres(params, farShadeSwept(params, sweepQuad, sheared, false).x));
    // What is missing lies a little below, since a huge depth would drag a shadow's edge onto this vertex.
    let below = vec2f(max(point.y, ground) - params.cellSize * farShadeScale(level));
    heights = vec3f(select(point.y, ground, known), select(below, tops, tops > vec2f(FAR_SHADE_NO_GROUND)));
    occlusion *= f32(known);
    hasTrees &= known;
  }
  let y = max(point.y, heights.x);
  let above = y - heights.x;
  let metres = vec2f(params.taps0.x, params.sweepTap) * (params.cellSize * farShadeScale(level));
  var shadow = farShadeDarker(
    farShadeCast(params, heights.z, y, metres.y, metres.y + swept.y),
    farShadeCast(params, heights.y, y, metres.x, metres.x));
  if (params.tapCount > 1.0) {
    shadow = farShadeTaps(atlas, params, level, vec3f(point.x, y, point.z), 1, farShadeScale(level), shadow);
  }

  var canopy = 1.0;
  if (hasTrees) {
    if (level == 0) {
      canopy = farShadeUnderCrowns(light, params, quad, point.xz, above);
    } else if (((quad.x | quad.y | quad.z | quad.w) & 255u) > 0u) {
      canopy = farShadeUnderForest(params, level, quad, at, above);
    }
  }
  // Lit ground knows only the ground just before it, and so understates how far it is from a shadow. Scaling both
  // numbers keeps the shade, and keeps an edge from being drawn toward the lit vertex of a large triangle.
  let gain = max(1.0, 4.0 * params.cellSize / shadow.z);
  // The skyline sinks as one climbs: half of the occlusion is gone 400 m up.
  return vec4f(gain * shadow.xy, canopy, 1.0 - occlusion / (1.0 + above * above / 160000.0));
}

// A level with `sweep: false`: the taps alone, and the canopy's cover moved down-sun.
fn farShadeWithTaps(atlas: texture_2d_array<u32>, params: FarShadeParams, level: i32, point: vec3f) -> vec4f {
  let spot = farShadeSpot(params, level, point.xz);
  let y = max(point.y, farShadeMetres(params, farShadeNearbyCode(farShadeQuad(atlas, params, spot), spot.at)));
  var cover = 0.0;
  if (params.hasTrees > 0.0) {
    let blob = farShadeFinest(params, level, point.xz + params.dir * params.blobOffset);
    cover = farShadeCover(farShadeQuad(atlas, params, blob), blob.at);
  }
  let shadow = farShadeTaps(atlas, params, level, vec3f(point.x, y, point.z), 0, 1.0, vec3f(FAR_SHADE_NO_GROUND, params.soft, 0.0));
  return vec4f(select(-params.cellSize, shadow.x, shadow.x > 0.5 * FAR_SHADE_NO_GROUND), shadow.y, 1.0 - cover, 1.0);
}

// Finest texels from the camera, along the axis where there are more.
fn farShadeAway(params: FarShadeParams, xz: vec2f) -> f32 {
  let away = abs(xz - params.camera);
  return max(away.x, away.y);
}

struct FarShadeZone {
  // The level that shades a place. Past the last there is no shade.
  level: i32,
  // How far it has faded into the next; not above 0 where it has not.
  faded: f32,
}

fn farShadeZone(params: FarShadeParams, xz: vec2f) -> FarShadeZone {
  let zones = farShadeAway(params, xz) * params.perZone;
  // The logarithm to base 4, read off the float's exponent.
  let level = max((bitcast<i32>(2.0 * zones) >> 24u) - 63, 0);
  return FarShadeZone(level, 1.0 + (zones * farShadeScale(-level) - 1.0) * params.zoneInFades);
}

// Fades the shade itself, since fading depths would slide a sharp edge over the ground.
fn farShadeCrossFade(fine: vec4f, coarse: vec4f, share: f32) -> vec4f {
  var terrain = mix(fine, coarse, share);
  let lit = mix(farShadeLit(fine.xy), farShadeLit(coarse.xy), share);
  if (lit > 0.0 && lit < 1.0) {
    terrain.x = terrain.y * (0.5 + sin(asin(1.0 - 2.0 * lit) / 3.0));
  }
  return terrain;
}

fn farShadeOnLevel(atlas: texture_2d_array<u32>, light: texture_2d_array<u32>, params: FarShadeParams, level: i32, point: vec3f) -> vec4f {
  if (level >= i32(params.levels)) {
    return vec4f(-params.cellSize, params.soft, 1.0, 1.0);
  }
  if (params.sweeps > 0.0) {
    return farShadeWithSweep(atlas, light, params, level, point);
  }
  return farShadeWithTaps(atlas, params, level, point);
}

fn farShadeTerrainAt(atlas: texture_2d_array<u32>, light: texture_2d_array<u32>, params: FarShadeParams, point: vec3f) -> vec4f {
  let zone = farShadeZone(params, point.xz);
  var terrain = farShadeOnLevel(atlas, light, params, zone.level, point);
  if (zone.faded > 0.0) {
    terrain = farShadeCrossFade(terrain, farShadeOnLevel(atlas, light, params, zone.level + 1, point), zone.faded);
  }
  return terrain;
}

// Marches from a scene position. Returns the depth under the shadow's top, the penumbra's thickness, canopy and sky,
// all of which interpolate across a triangle.
fn farShadeTerrain(atlas: texture_2d_array<u32>, light: texture_2d_array<u32>, params: FarShadeParams, position: vec3f) -> vec4f {
  return farShadeTerrainAt(atlas, light, params, farShadeLocal(params, position - params.eye));
}
