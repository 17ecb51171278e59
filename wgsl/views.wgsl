// uses lighting.wgsl
// Debug colours. `view` is an index into `views` from `far-shade/views`.
fn farShadeView(atlas: texture_2d_array<u32>, light: texture_2d_array<u32>, clouds: texture_2d<f32>, params: FarShadeParams, position: vec3f, view: i32) -> vec3f {
  let point = farShadeLocal(params, position - params.eye);
  let spot = farShadeFinest(params, 0, point.xz);
  let quad = farShadeQuad(atlas, params, spot);
  let ground = farShadeGround(params, quad, spot.at);
  let written = ground > FAR_SHADE_NO_GROUND;
  let terrain = farShadeTerrainAt(atlas, light, params, point);
  let hues = vec3f(0.0, 2.1, 4.2);
  let missing = vec3f(1.0, 0.0, 1.0);
  switch view {
    case 0: { return select(missing, (0.5 + 0.4 * cos(ground / 300.0 + hues)) * (0.7 + 0.3 * fract(ground / 50.0)), written); }
    case 1: { return mix(vec3f(0.03), vec3f(0.1, 1.0, 0.1), farShadeCover(quad, spot.at)); }
    case 2: { return select(missing, vec3f(0.8), written); }
    case 3: {
      let page = vec2i(floor(spot.at)) / FAR_SHADE_PAGE;
      let zone = farShadeZone(params, point.xz);
      return (0.5 + 0.45 * cos(1.7 * min(f32(zone.level) + saturate(zone.faded), params.levels) + hues)) * (1.0 - 0.2 * f32((page.x + page.y) & 1));
    }
    case 4: { return vec3f(farShadeHill(params, terrain)); }
    case 5: { return vec3f(terrain.z); }
    case 6: { return vec3f(farShadeCloudAt(clouds, params, point)); }
    default: { return vec3f(terrain.w); }
  }
}
