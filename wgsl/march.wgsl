// uses atlas.wgsl
// The march toward the sun: the same code for a vertex, a pixel and a probe.

// Texels between a window's edge and the last place that it shades: half a page of snapping, and the sweep's tap.
const FAR_SHADE_MARGIN = 22;

fn farShadeTap(params: FarShadeParams, index: i32) -> f32 {
  let four = select(select(params.taps0, params.taps1, index >= 4), select(params.taps2, params.taps3, index >= 12), index >= 8);
  return four[index & 3];
}

// Of two pairs of depth under a shadow's top and thickness of its penumbra, the one that hides more of the sun.
fn farShadeDarker(a: vec2f, b: vec2f) -> vec2f {
  return select(a, b, b.x * a.y > a.x * b.y);
}

fn farShadeLit(shadow: vec2f) -> f32 {
  // Multisampling extrapolates varyings, which can turn the thickness negative.
  let share = saturate(shadow.x / max(shadow.y, 1e-6));
  return 1.0 - share * share * (3.0 - 2.0 * share);
}

// Depth and thickness at height `y`, from a shadow whose top has a height code at `metres` up-sun.
fn farShadeCast(params: FarShadeParams, code: f32, y: f32, metres: f32, toCaster: f32) -> vec2f {
  // Lit ground knows only the ground just before it, and so understates how far it is from a shadow. Scaling both
  // numbers keeps the shade, and keeps an edge from being drawn toward the lit vertex of a large triangle.
  let gain = max(1.0, params.sweeps * 4.0 * params.cellSize / toCaster);
  let shadow = vec2f(farShadeMetres(params, code) - y - params.bias - params.tanLower * metres, params.penumbra * toCaster + params.soft);
  return select(vec2f(FAR_SHADE_NO_GROUND, 1.0), gain * shadow, code > 0.0);
}

// Darkens a shadow by the atlas taps from `first` on, for a local position that is not under the ground.
fn farShadeTaps(atlas: texture_2d_array<u32>, params: FarShadeParams, level: i32, point: vec3f, first: i32, stretch: f32, given: vec2f) -> vec2f {
  var shadow = given;
  for (var index = first; index < i32(params.tapCount); index++) {
    let metres = farShadeTap(params, index) * stretch;
    let tap = farShadeFinest(params, level, point.xz + params.dir * (metres / params.cellSize));
    let code = farShadeBlendCodes(farShadeHeightCodes(farShadeQuad(atlas, params, tap)), fract(tap.at));
    shadow = farShadeDarker(shadow, farShadeCast(params, code, point.y, metres, metres));
  }
  return select(vec2f(-params.cellSize, params.soft), shadow, shadow.x > FAR_SHADE_NO_GROUND);
}

// Metres that the ray to the sun gains on the ground for each metre that it runs.
fn farShadeClimb(params: FarShadeParams, spot: FarShadeSpot, quad: vec4u) -> f32 {
  let codes = farShadeHeightCodes(quad);
  let rise = dot(vec2f(codes.y - codes.x + codes.w - codes.z, codes.z - codes.x + codes.w - codes.y), params.dir);
  return params.tanCentre - select(0.0, 0.5 * rise * params.heightStep / (params.cellSize * spot.scale), all(codes > vec4f()));
}

// Sunlight under the swept crowns of the finest level, `above` metres over the ground.
fn farShadeUnderCrowns(light: texture_2d_array<u32>, params: FarShadeParams, spot: FarShadeSpot, quad: vec4u, xz: vec2f, above: f32) -> f32 {
  // A point up in a crown is taken to be that tree, and looks from beyond its own foliage.
  let top = farShadeHighestTop(quad);
  var skip = 0.0;
  var height = above;
  if (top > 0.0 && above > 0.15 * top) {
    skip = saturate((above / top - 0.15) * 6.0) * (1.5 * params.cellSize + 0.5 * top);
    height += skip * farShadeClimb(params, spot, quad);
  }
  let beyond = xz + params.dir * (skip / params.cellSize);
  let sheared = farShadeSheared(params, 0, beyond);
  let swept = farShadeLoad(light, farShadeAround(params, sheared), i32(params.levels));
  let depths = vec4f(swept >> vec4u(8)) / 64.0 - max(height, 0.0);
  let share = fract(sheared.at);
  let hidden = clamp(depths / (0.25 * params.cellSize), vec4f(), vec4f(1.0));
  let coverage = farShadeBlend(hidden, share);
  let opacity = round(farShadeBlend(hidden * vec4f(swept & vec4u(255)), share) / max(coverage, 1e-6)) / 255.0;
  let inside = farShadeInside(params, spot.at + beyond - xz);
  return select(1.0, 1.0 - opacity * smoothstep(0.3, 0.8, coverage), inside);
}

// Sunlight through a forest too far to resolve, taken as crowns scattered at random. They cover twice the mean of their
// discs' profile, and a slanting ray meets their sides too, which equal their tops in area where trees are 10 m tall.
fn farShadeUnderForest(params: FarShadeParams, spot: FarShadeSpot, quad: vec4u, above: f32) -> f32 {
  let top = max(farShadeHighestTop(quad), 0.1);
  let slant = length(vec2f(1.0, top / (10.0 * max(farShadeClimb(params, spot, quad), 0.05))));
  // Up among the crowns, which narrow to their tops, one tree's worth of the cover is the point's own.
  let below = saturate(1.0 - above / top);
  let own = saturate(4.0 - 4.0 * below) * top * top / (4.5 * pow(params.cellSize * spot.scale, 2.0));
  return exp(-2.0 * max(farShadeCover(quad, spot.at) - own, 0.0) * slant * below * below);
}

// A level with its sweep. The usual loads come first and with no branch between them, so that they wait together.
fn farShadeWithSweep(atlas: texture_2d_array<u32>, light: texture_2d_array<u32>, params: FarShadeParams, level: i32, point: vec3f) -> vec4f {
  let spot = farShadeSpot(params, level, point.xz);
  let around = farShadeAround(params, spot);
  let texels = vec2f(params.taps0.x, params.sweepTap) / params.cellSize;
  var tap = spot;
  tap.at += params.dir * texels.x;
  let sheared = farShadeSheared(params, level, point.xz + params.dir * (texels.y * spot.scale));
  let skyPlace = farShadeQuarter(params, level + 1, around.xy);
  let quad = farShadeLoad(atlas, around, level);
  let tapQuad = farShadeLoad(atlas, farShadeAround(params, tap), level);
  let sweepQuad = farShadeLoad(light, farShadeAround(params, sheared), level);
  let skyCorners = textureLoad(light, skyPlace.xy, skyPlace.z, 0).x;

  let ground = farShadeMetres(params, farShadeNearbyCode(quad, spot.at));
  let known = ground > FAR_SHADE_NO_GROUND;
  let y = max(point.y, ground);
  let above = select(0.0, y - ground, known);
  let metres = texels * (params.cellSize * spot.scale);
  let swept = farShadeSwept(params, sweepQuad, sheared.at);
  let shadow = farShadeDarker(
    farShadeCast(params, swept.x, y, metres.y, metres.y + swept.y),
    farShadeCast(params, farShadeBlendCodes(farShadeHeightCodes(tapQuad), fract(tap.at)), y, metres.x, metres.x));
  // One texel holds the occlusion at all four corners of its block. The skyline sinks as one climbs: half of the
  // occlusion is gone 400 m up.
  let occlusion = farShadeBlend(unpack4x8unorm(skyCorners), fract(0.5 * spot.at)) / (1.0 + above * above / 160000.0);

  var canopy = 1.0;
  if (known && params.hasTrees > 0.0) {
    if (level == 0) {
      canopy = farShadeUnderCrowns(light, params, spot, quad, point.xz, above);
    } else {
      canopy = farShadeUnderForest(params, spot, quad, above);
    }
  }
  return vec4f(farShadeTaps(atlas, params, level, vec3f(point.x, y, point.z), 1, spot.scale, shadow), canopy, select(1.0, 1.0 - occlusion, known));
}

// A level with `sweep: false`: the taps alone, and the canopy's cover moved down-sun.
fn farShadeWithTaps(atlas: texture_2d_array<u32>, params: FarShadeParams, level: i32, point: vec3f) -> vec4f {
  let spot = farShadeSpot(params, level, point.xz);
  let y = max(point.y, farShadeMetres(params, farShadeNearbyCode(farShadeQuad(atlas, params, spot), spot.at)));
  var cover = 0.0;
  if (params.hasTrees > 0.0) {
    let blob = farShadeFinest(params, level, point.xz + params.dir * (params.blobOffset / params.cellSize));
    cover = farShadeCover(farShadeQuad(atlas, params, blob), blob.at);
  }
  return vec4f(farShadeTaps(atlas, params, level, vec3f(point.x, y, point.z), 0, 1.0, vec2f(FAR_SHADE_NO_GROUND, 1.0)), 1.0 - cover, 1.0);
}

// The level that shades a place; the fraction is how far it has faded into the next. Past the last there is no shade.
fn farShadeLevel(params: FarShadeParams, xz: vec2f) -> f32 {
  let away = abs(xz - params.camera);
  let reach = 0.5 * params.cells - f32(FAR_SHADE_MARGIN);
  var texels = max(away.x, away.y);
  var level = 0.0;
  while (texels >= reach && level < params.levels) {
    texels *= 0.25;
    level += 1.0;
  }
  return level + clamp(1.0 + (texels - reach) / min(32.0, params.cells / 16.0), 0.0, 0.9999);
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
  let level = farShadeLevel(params, point.xz);
  var terrain = farShadeOnLevel(atlas, light, params, i32(level), point);
  if (fract(level) > 0.0) {
    terrain = farShadeCrossFade(terrain, farShadeOnLevel(atlas, light, params, i32(level) + 1, point), fract(level));
  }
  return terrain;
}

// Marches from a scene position. Returns the depth under the shadow's top, the penumbra's thickness, canopy and sky,
// all of which interpolate across a triangle.
fn farShadeTerrain(atlas: texture_2d_array<u32>, light: texture_2d_array<u32>, params: FarShadeParams, position: vec3f) -> vec4f {
  return farShadeTerrainAt(atlas, light, params, farShadeLocal(params, position - params.eye));
}
