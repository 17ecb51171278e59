// uses stored.wgsl
// What the passes that copy a host's heights into the tile store share.

struct Ingest {
  samples: vec2u,
  // Of the first sample: a texel, or a word in x.
  first: vec2u,
  // Words between samples and between rows.
  strides: vec2u,
  // Where the tile starts in the store.
  destination: u32,
  scale: f32,
  // Each channel's weight in the value, where they spell a 24-bit number; otherwise 0.
  channels: vec3f,
  base: f32,
}

@group(0) @binding(0) var<uniform> job: Ingest;
@group(0) @binding(1) var<storage, read_write> store: array<u32>;

fn keep(sample: vec2u, bits: u32) {
  // Far beyond any terrain, and small enough that scaling cannot overflow.
  let usable = (bits & 0x7fffffffu) < bitcast<u32>(1e18f);
  let height = bitcast<f32>(select(0u, bits, usable)) * job.scale + job.base;
  store[job.destination + sample.y * job.samples.x + sample.x] = select(NAN_BITS, bitcast<u32>(height), usable);
}
