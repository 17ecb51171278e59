// uses ../lighting.wgsl stored.wgsl
// What the passes that answer for a list of points share.

const POINTS_PER_GROUP = 128u;

@group(0) @binding(5) var<uniform> params: FarShadeParams;
@group(0) @binding(1) var atlas: texture_2d_array<u32>;
@group(0) @binding(2) var light: texture_2d_array<u32>;
// Scene positions less `params.eye`, three floats each.
@group(0) @binding(3) var<storage, read> points: array<f32>;
// Floats as bits, so that they can be NaN.
@group(0) @binding(4) var<storage, read_write> answers: array<u32>;

fn offsetOf(index: u32) -> vec3f {
  return vec3f(points[3u * index], points[3u * index + 1u], points[3u * index + 2u]);
}

// Height and cover from the finest window that holds a place.
fn surfaceAt(xz: vec2f) -> vec2f {
  let spot = farShadeFinest(params, 0, xz);
  let quad = farShadeQuad(atlas, params, spot);
  return vec2f(farShadeGround(params, quad, spot.at), farShadeCover(quad, spot.at));
}
