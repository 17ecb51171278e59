// uses atlas.wgsl
// The march toward the sun: the same code for a vertex, a pixel and a probe.

// Texels up-sun at which the sweep takes over from the taps.
const FAR_SHADE_SWEEP_READ = 3.0;
// Texels between a window's edge and the last place that it shades: half a page of snapping, and the march's reach.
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

// Depth and thickness of the terrain's shadow at a local position that is not under the ground.
fn farShadeShadow(atlas: texture_2d_array<u32>, light: texture_2d_array<u32>, params: FarShadeParams, spot: FarShadeSpot, point: vec3f) -> vec2f {
  let sweeps = params.sweeps > 0.0;
  let stretch = select(1.0, spot.scale, sweeps);
  let y = point.y + params.bias;
  let soft = params.soft;
  let handOver = FAR_SHADE_SWEEP_READ * spot.scale * params.cellSize;
  var shadow = vec2f(FAR_SHADE_NO_GROUND, 1.0);
  if (sweeps) {
    let sheared = farShadeSheared(params, spot.level, point.xz + params.dir * (FAR_SHADE_SWEEP_READ * spot.scale));
    let swept = farShadeSwept(params, farShadeLoad(light, farShadeAround(params, sheared), spot.level), sheared.at);
    if (swept.x > 0.0) {
      shadow = vec2f(farShadeMetres(params, swept.x) - y - params.tanLower * handOver, params.penumbra * (swept.y + handOver) + soft);
    }
  }
  for (var index = 0; index < i32(params.tapCount); index++) {
    let metres = farShadeTap(params, index) * stretch;
    let away = params.dir * (metres / params.cellSize);
    var tap = spot;
    tap.at += away / spot.scale;
    if (!farShadeInside(params, tap.at)) {
      tap = farShadeFinest(params, spot.level, point.xz + away);
    }
    let ground = farShadeGround(params, farShadeQuad(atlas, params, tap), tap.at);
    if (ground > FAR_SHADE_NO_GROUND) {
      // Scaling both numbers keeps the shade, and makes depth comparable between the vertices of a triangle.
      let gain = select(1.0, handOver / metres, sweeps);
      shadow = farShadeDarker(shadow, gain * vec2f(ground - y - params.tanLower * metres, params.penumbra * metres + soft));
    }
  }
  return select(vec2f(-handOver, soft), shadow, shadow.x > FAR_SHADE_NO_GROUND);
}

// Sunlight under the swept crowns of the finest level, `above` metres over the ground.
fn farShadeUnderCrowns(light: texture_2d_array<u32>, params: FarShadeParams, spot: FarShadeSpot, quad: vec4u, xz: vec2f, above: f32) -> f32 {
  // A point up in a crown is taken to be that tree, and looks from beyond its own foliage.
  let top = farShadeHighestTop(quad);
  var skip = 0.0;
  var height = above;
  if (top > 0.0 && above > 0.15 * top) {
    skip = saturate((above / top - 0.15) * 6.0) * (1.5 * params.cellSize + 0.5 * top);
    let codes = farShadeHeightCodes(quad);
    let rise = dot(vec2f(codes.y - codes.x + codes.w - codes.z, codes.z - codes.x + codes.w - codes.y), params.dir);
    height += skip * (params.tanCentre - select(0.0, 0.5 * rise * params.heightStep / params.cellSize, all(codes > vec4f())));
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
fn farShadeUnderForest(params: FarShadeParams, quad: vec4u, at: vec2f, above: f32) -> f32 {
  let top = max(farShadeHighestTop(quad), 0.1);
  let slant = length(vec2f(1.0, top / (10.0 * max(params.tanCentre, 0.05))));
  return exp(-2.0 * farShadeCover(quad, at) * slant * (1.0 - smoothstep(0.15, 0.6, above / top)));
}

// One texel holds the occlusion at all four corners of its block, so one read interpolates.
fn farShadeSky(light: texture_2d_array<u32>, params: FarShadeParams, spot: FarShadeSpot, above: f32) -> f32 {
  let place = farShadeQuarter(params, spot.level + 1, farShadeAround(params, spot).xy);
  let occlusion = farShadeBlend(unpack4x8unorm(textureLoad(light, place.xy, place.z, 0).x), fract(0.5 * spot.at));
  // The skyline sinks as one climbs: half of the occlusion is gone 400 m up.
  return 1.0 - occlusion / (1.0 + above * above / 160000.0);
}

fn farShadeOnLevel(atlas: texture_2d_array<u32>, light: texture_2d_array<u32>, params: FarShadeParams, level: i32, point: vec3f) -> vec4f {
  let spot = farShadeSpot(params, level, point.xz);
  let quad = farShadeQuad(atlas, params, spot);
  let ground = farShadeGround(params, quad, spot.at);
  let shadow = farShadeShadow(atlas, light, params, spot, vec3f(point.x, max(point.y, ground), point.z));
  let known = ground > FAR_SHADE_NO_GROUND;
  let above = select(0.0, max(point.y - ground, 0.0), known);
  var canopy = 1.0;
  if (params.hasTrees > 0.0) {
    if (params.sweeps == 0.0) {
      let blob = farShadeFinest(params, level, point.xz + params.dir * (params.blobOffset / params.cellSize));
      canopy = 1.0 - farShadeCover(farShadeQuad(atlas, params, blob), blob.at);
    } else if (known && level == 0) {
      canopy = farShadeUnderCrowns(light, params, spot, quad, point.xz, above);
    } else if (known) {
      canopy = farShadeUnderForest(params, quad, spot.at, above);
    }
  }
  var sky = 1.0;
  if (params.sweeps > 0.0) {
    sky = select(1.0, farShadeSky(light, params, spot, above), known);
  }
  return vec4f(shadow, canopy, sky);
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

fn farShadeTerrainAt(atlas: texture_2d_array<u32>, light: texture_2d_array<u32>, params: FarShadeParams, point: vec3f) -> vec4f {
  let level = farShadeLevel(params, point.xz);
  let share = fract(level);
  var terrain = vec4f();
  for (var index = 0; index <= i32(share > 0.0); index++) {
    var next = vec4f(-params.cellSize, params.soft, 1.0, 1.0);
    if (i32(level) + index < i32(params.levels)) {
      next = farShadeOnLevel(atlas, light, params, i32(level) + index, point);
    }
    if (index > 0) {
      next = farShadeCrossFade(terrain, next, share);
    }
    terrain = next;
  }
  return terrain;
}

// Marches from a scene position. Returns the depth under the shadow's top, the penumbra's thickness, canopy and sky,
// all of which interpolate across a triangle.
fn farShadeTerrain(atlas: texture_2d_array<u32>, light: texture_2d_array<u32>, params: FarShadeParams, position: vec3f) -> vec4f {
  return farShadeTerrainAt(atlas, light, params, farShadeLocal(params, position - params.eye));
}
