// uses points.wgsl
// Adds one sun's light, by hill and canopy, to each point's answer.

struct Exposure {
  weight: f32,
  // Where this sun's answers start.
  first: u32,
  // A point stands at `ground × onGround + its own height × ownHeight + lift`.
  onGround: f32,
  ownHeight: f32,
  lift: f32,
}

@group(0) @binding(0) var<uniform> job: Exposure;

@compute @workgroup_size(POINTS_PER_GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&points) / 3u) {
    return;
  }
  var point = farShadeLocal(params, offsetOf(id.x));
  let ground = surfaceAt(point.xz).x;
  let index = job.first + id.x;
  if (ground == FAR_SHADE_NO_GROUND) {
    answers[index] = NAN_BITS;
  } else if (params.daylight > 0.0) {
    point.y = ground * job.onGround + point.y * job.ownHeight + job.lift;
    let terrain = farShadeTerrainAt(atlas, light, params, point);
    answers[index] = bitcast<u32>(bitcast<f32>(answers[index]) + job.weight * farShadeHill(params, terrain) * terrain.z);
  }
}
