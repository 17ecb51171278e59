// uses ../atlas.wgsl stored.wgsl
// What the two passes that rebuild dirty pages share. Each page with trees has a slot of scratch, two words a texel:
// the cover, and the canopy top's code over its opacity.

struct Batch {
  firstPage: u32,
  // Where the table of each workgroup's grove starts in the work list, and its length.
  groveTable: u32,
  groveGroups: u32,
}

const NO_SLOT = 0xffffffffu;
// Scratch units in a fully covered texel. Coarse levels sum millions of small shares, so it is fine-grained.
const FULL_COVER = 1048576.0;

@group(0) @binding(0) var<uniform> job: Batch;
@group(0) @binding(1) var<storage, read> store: array<u32>;

fn scratchIndex(slot: u32, texel: vec2u) -> u32 {
  return 2u * ((slot * FAR_SHADE_PAGE + texel.y) * FAR_SHADE_PAGE + texel.x);
}

// The inverse of `farShadeTops`, over 8 bits of opacity: the greater word is the taller crown.
fn crownWord(top: f32, opacity: f32) -> u32 {
  return (u32(clamp(round(10.0 * asinh(0.1 * min(top, 200.0))), 0.0, 31.0)) << 8u) | u32(round(255.0 * opacity));
}
