// uses stored.wgsl
// Copies a host's trees into the tile store. Those that `write` would have refused are left out.

struct TreeIngest {
  // The tile's least x and z, then its greatest.
  area: vec4f,
  first: u32,
  stride: u32,
  destination: u32,
  maxCount: u32,
  // The word of `counts` that holds the count; -1 where `maxCount` is the count.
  countAt: i32,
  maxRadius: f32,
}

@group(0) @binding(0) var<uniform> job: TreeIngest;
@group(0) @binding(1) var<storage, read_write> store: array<u32>;
@group(0) @binding(2) var<storage, read> source: array<u32>;
@group(0) @binding(3) var<storage, read> counts: array<u32>;

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= job.maxCount) {
    return;
  }
  var usable = job.countAt < 0 || id.x < counts[max(job.countAt, 0)];
  var tree: array<f32, TREE_WORDS>;
  for (var word = 0u; word < TREE_WORDS; word++) {
    let bits = source[job.first + id.x * job.stride + word];
    usable = usable && isNumber(bits);
    tree[word] = bitcast<f32>(select(0u, bits, usable));
  }
  let trunk = vec2f(tree[0], tree[1]);
  usable = usable && all(trunk >= job.area.xy) && all(trunk <= job.area.zw) && tree[4] > 0.0;
  tree[2] = select(0.0, clamp(tree[2], 0.0, job.maxRadius), usable);
  tree[3] = saturate(tree[3]);
  for (var word = 0u; word < TREE_WORDS; word++) {
    store[job.destination + id.x * TREE_WORDS + word] = bitcast<u32>(tree[word]);
  }
}
