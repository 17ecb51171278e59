// uses batch.wgsl
// A thread for each tree blends its crown into the scratch of the dirty pages that it touches.

const TREES_PER_GROUP = 128u;

// One tile's trees on one level.
struct Grove {
  // A place near the trees, as their coordinates give it. It lies `origin` past the window's texel `anchor`.
  base: vec2f,
  origin: vec2f,
  anchor: vec2f,
  // The first and last row of texels that this batch rebuilds.
  rows: vec2u,
  // Where the table of the pages' slots would start in the work list, and the window's pages a side.
  slots: u32,
  pages: u32,
  trees: u32,
  count: u32,
  firstGroup: u32,
  texelsPerMetre: f32,
  // A crown's reach in texels for each metre of its radius.
  reachPerMetre: f32,
  level: u32,
}

@group(0) @binding(2) var<storage, read> work: array<u32>;
@group(0) @binding(3) var<storage, read> groves: array<Grove>;
@group(0) @binding(4) var<storage, read_write> scratch: array<atomic<u32>>;

fn blend(grove: Grove, texel: vec2i, cover: f32, crown: u32) {
  let page = vec2u(texel) / FAR_SHADE_PAGE;
  let slot = work[grove.slots + page.y * grove.pages + page.x];
  if (slot == NO_SLOT || cover <= 0.0) {
    return;
  }
  let index = scratchIndex(slot, vec2u(texel) % FAR_SHADE_PAGE);
  let units = u32(round(cover * FULL_COVER));
  if (grove.level == 0u) {
    atomicMax(&scratch[index], units);
  } else if (atomicLoad(&scratch[index]) < u32(FULL_COVER) && atomicAdd(&scratch[index], units) > 0x7fffffffu) {
    // Long since full: taking it back keeps the sum from wrapping round.
    atomicSub(&scratch[index], units);
  }
  // Hundreds of trees share a coarse texel, and reading it does not make them queue as changing it does.
  if (grove.level == 0u || atomicLoad(&scratch[index + 1u]) < crown) {
    atomicMax(&scratch[index + 1u], crown);
  }
}

@compute @workgroup_size(TREES_PER_GROUP)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) size: vec3u, @builtin(local_invocation_index) lane: u32) {
  let group = id.y * size.x + id.x;
  if (group >= job.groveGroups) {
    return;
  }
  let grove = groves[work[job.groveTable + group]];
  let index = (group - grove.firstGroup) * TREES_PER_GROUP + lane;
  if (index >= grove.count) {
    return;
  }
  let word = grove.trees + index * TREE_WORDS;
  let tree = bitcast<vec4f>(vec4u(store[word], store[word + 1u], store[word + 2u], store[word + 3u]));
  let height = bitcast<f32>(store[word + 4u]);
  let reach = tree.z * grove.reachPerMetre;
  let strength = tree.w;
  if (reach <= 0.0) {
    return;
  }
  let trunk = grove.origin + (tree.xy - grove.base) * grove.texelsPerMetre;
  // The integral of the disc's profile, in texels.
  let area = 1.5707963 * reach * reach;
  let narrow = reach < 1.0;
  let extent = max(reach, 1.0);
  let low = vec2i(max(ceil(trunk - extent) + grove.anchor, vec2f(vec2u(0u, grove.rows.x))));
  let high = vec2i(min(floor(trunk + extent) + grove.anchor, vec2f(vec2u(grove.pages * FAR_SHADE_PAGE - 1u, grove.rows.y))));
  for (var z = low.y; z <= high.y; z++) {
    for (var x = low.x; x <= high.x; x++) {
      let texel = vec2f(vec2i(x, z)) - grove.anchor;
      let away = texel - trunk;
      let profile = 1.0 - dot(away, away) / max(reach * reach, 1e-12);
      var cover = profile;
      var crown = crownWord(height * max(profile, 0.0), strength);
      if (grove.level > 0u) {
        let weights = saturate(1.0 - abs(away));
        cover = select(profile, area * weights.x * weights.y, narrow);
        crown = crownWord(height, strength);
      } else if (narrow && all(floor(trunk + 0.5) == texel)) {
        // A crown this narrow can fall between texels, so the nearest one stands for it.
        cover = select(profile, max(profile, area), reach < 0.71);
        crown = crownWord(height, strength * min(1.0, 2.0 * reach));
      }
      blend(grove, vec2i(x, z), strength * cover, crown);
    }
  }
}
