// uses ingest.wgsl
@group(0) @binding(2) var<storage, read> source: array<u32>;

@compute @workgroup_size(32, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (all(id.xy < job.samples)) {
    keep(id.xy, source[job.first.x + dot(id.xy, job.strides)]);
  }
}
