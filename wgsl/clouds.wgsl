// uses atlas.wgsl
// The host's cloud map, read where the ray to the sun meets the layer.

fn farShadeCloudAt(clouds: texture_2d<f32>, params: FarShadeParams, point: vec3f) -> f32 {
  if (params.cloudMode == 0.0 || point.y > params.cloudHeight) {
    return 1.0;
  }
  let run = (params.cloudHeight - point.y) * params.perCell / max(params.tanCentre, 0.001);
  let place = (point.xz + params.dir * run) * params.cloudScale + params.cloudOffset;
  let last = vec2i(textureDimensions(clouds)) - 1;
  let at = fract(place) * vec2f(last + 1) - 0.5;
  let low = vec2i(floor(at));
  let repeats = params.cloudMode == 2.0;
  // Past an edge lies that edge again, or in a repeating map the opposite one.
  let beyond = select(vec4i(vec2i(), last), vec4i(last, vec2i()), repeats);
  let around = select(vec4i(low, low + 1), beyond, vec4(low, last) < vec4(vec2i(), low + 1));
  let quad = vec4f(
    textureLoad(clouds, around.xy, 0).x,
    textureLoad(clouds, around.zy, 0).x,
    textureLoad(clouds, around.xw, 0).x,
    textureLoad(clouds, around.zw, 0).x);
  return select(1.0, saturate(farShadeBlend(quad, fract(at))), repeats || all(floor(place) == vec2f()));
}

// Share of sunlight that clouds let through to a scene position.
fn farShadeCloud(clouds: texture_2d<f32>, params: FarShadeParams, position: vec3f) -> f32 {
  return farShadeCloudAt(clouds, params, farShadeLocal(params, position - params.eye));
}
