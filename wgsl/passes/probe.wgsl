// uses points.wgsl
// Answers with one run of values for each field of `Probed`, in its order.

struct Probe {
  hasCamera: u32,
}

@group(0) @binding(0) var<uniform> job: Probe;
@group(0) @binding(6) var clouds: texture_2d<f32>;

@compute @workgroup_size(POINTS_PER_GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let count = arrayLength(&points) / 3u;
  if (id.x >= count) {
    return;
  }
  let offset = offsetOf(id.x);
  let point = farShadeLocal(params, offset);
  let surface = surfaceAt(point.xz);
  let terrain = farShadeTerrainAt(atlas, light, params, point);
  let cloud = farShadeCloudAt(clouds, params, point);
  let shade = farShadeAlbedo(params, terrain, cloud, select(1e30, length(offset), job.hasCamera == 1u));
  answers[id.x] = select(NAN_BITS, bitcast<u32>(surface.x), surface.x > FAR_SHADE_NO_GROUND);
  var rest = array(surface.y, farShadeHill(params, terrain), terrain.z, cloud, terrain.w, shade);
  for (var field = 0u; field < 6u; field++) {
    answers[(field + 1u) * count + id.x] = bitcast<u32>(rest[field]);
  }
}
