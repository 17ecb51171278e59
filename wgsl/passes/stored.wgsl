// The tile store holds floats as their bits, because WGSL may assume that no float is NaN or infinite.

const NAN_BITS = 0x7fc00000u;
// x, z, r, strength, height. A radius of 0 is no tree.
const TREE_WORDS = 5u;

fn isNumber(bits: u32) -> bool {
  return (bits & 0x7f800000u) != 0x7f800000u;
}
