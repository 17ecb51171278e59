// uses ingest.wgsl
// Integer formats get the same shader with the texture's type replaced.
@group(0) @binding(2) var source: texture_2d<f32>;

@compute @workgroup_size(32, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (all(id.xy < job.samples)) {
    let texel = vec4f(textureLoad(source, job.first + id.xy, 0));
    keep(id.xy, bitcast<u32>(select(texel.x, dot(round(texel.xyz * 255.0), job.channels), job.channels.x > 0.0)));
  }
}
