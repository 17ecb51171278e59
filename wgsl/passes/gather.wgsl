// uses batch.wgsl
// Rebuilds dirty texels, a thread for each: the best tile's height, the canopy, one store.

const END = 0xffffffffu;

const HEIGHTS = 0u;
const CANOPY_GRID = 1u;
// A dropped tile's heights and trees: the atlas is all that is left of them.
const DROPPED = 2u;
const DROPPED_TREES = 3u;
// Where an erased tile had trees, the atlas's canopy must not be taken for a dropped neighbour's.
const ERASED_TREES = 4u;

struct Page {
  // Texels from the window's corner.
  corner: vec2u,
  // A bit for each dirty column and row.
  columns: u32,
  rows: u32,
  level: i32,
  // 1 where the window has just moved over it, so that what it holds is from another lap.
  exposed: u32,
  firstLink: u32,
  slot: u32,
}

// One tile on one level.
struct Piece {
  // The tile's first texel: from the window's corner, and in the tile's cells. Then cells for each texel.
  first: vec2f,
  start: vec2f,
  pace: vec2f,
  cells: vec2u,
  // The greater wins: fineness, then the order of writing.
  rank: vec2u,
  kind: u32,
  samples: u32,
  // Padded, since records in the work list are a power of 2 long.
  @size(16) strength: f32,
}

// One of the pieces on a page, with a bit for each column and row that it covers there.
struct Link {
  piece: u32,
  next: u32,
  columns: u32,
  rows: u32,
}

struct Texel {
  code: f32,
  cover: f32,
  crown: u32,
}

@group(0) @binding(2) var<uniform> params: FarShadeParams;
@group(0) @binding(3) var<storage, read> pages: array<Page>;
@group(0) @binding(4) var<storage, read> pieces: array<Piece>;
@group(0) @binding(5) var<storage, read> links: array<Link>;
@group(0) @binding(6) var<storage, read_write> scratch: array<u32>;
@group(0) @binding(7) var atlas: texture_storage_2d_array<r32uint, read_write>;
@group(0) @binding(8) var light: texture_storage_2d_array<r32uint, write>;

fn outranks(a: vec2u, b: vec2u) -> bool {
  return a.x > b.x || (a.x == b.x && a.y > b.y);
}

fn holds(columns: u32, rows: u32, texel: vec2u) -> bool {
  return ((columns >> texel.x) & (rows >> texel.y) & 1u) == 1u;
}

// No data, and a height that the atlas cannot hold, are code 0.
fn sampleCode(index: u32) -> f32 {
  let bits = store[index];
  let code = clamp(bitcast<f32>(select(0u, bits, isNumber(bits))), -1e30, 1e30) / params.heightStep + params.zeroCode;
  return select(0.0, code, isNumber(bits) && code > 0.5 && code < FAR_SHADE_TOP_CODE + 0.5);
}

// `texel` counts from the piece's first.
fn resample(piece: Piece, texel: vec2f) -> f32 {
  let at = clamp(piece.start + texel * piece.pace, vec2f(), vec2f(piece.cells));
  let cell = min(vec2u(at), piece.cells - 1u);
  let row = piece.cells.x + 1u;
  let index = piece.samples + cell.y * row + cell.x;
  let codes = vec4f(sampleCode(index), sampleCode(index + 1u), sampleCode(index + row), sampleCode(index + row + 1u));
  return farShadeBlendCodes(codes, at - vec2f(cell));
}

// The share of a texel that a canopy grid covers, and the mean height of that share.
fn resampleCanopy(piece: Piece, texel: vec2f) -> vec2f {
  var sum = vec2f();
  for (var index = 0u; index < 16u; index++) {
    let within = (vec2f(vec2u(index & 3u, index >> 2u)) - 1.5) / 4.0;
    let sample = vec2u(clamp(round(piece.start + (texel + within) * piece.pace), vec2f(), vec2f(piece.cells)));
    let bits = store[piece.samples + sample.y * (piece.cells.x + 1u) + sample.x];
    let top = bitcast<f32>(select(0u, bits, isNumber(bits)));
    sum += select(vec2f(), vec2f(1.0, top), top >= 0.5);
  }
  return vec2f(sum.x / 16.0, sum.y / max(sum.x, 1.0));
}

// What the atlas knows of a texel: its own value, or on an exposed page the coarser level's.
fn remembered(page: Page, texel: vec2u) -> Texel {
  let level = page.level + i32(page.exposed);
  if (level >= i32(params.levels)) {
    return Texel();
  }
  let spot = farShadeSpot(params, level, farShadeLocalAt(params, page.level, vec2f(page.corner + texel)));
  let four = farShadeAround(params, spot.at, spot.corner);
  let around = select(four.xyxy, four, page.exposed == 1u);
  // Other threads are writing this level's neighbouring texels, so only a coarser level is interpolated.
  let quad = vec4u(
    textureLoad(atlas, around.xy, level).x,
    textureLoad(atlas, around.zy, level).x,
    textureLoad(atlas, around.xw, level).x,
    textureLoad(atlas, around.zw, level).x);
  let cover = farShadeCover(quad, spot.at);
  let crown = select(0u, crownWord(farShadeHighestTop(quad), min(1.0, 3.0 * cover)), cover > 0.0);
  return Texel(farShadeNearbyCode(quad, spot.at), cover, crown);
}

fn rebuild(page: Page, texel: vec2u, trees: Texel) -> Texel {
  var result = trees;
  var best = vec2u();
  var dropped = vec2u();
  var kinds = 0u;
  for (var index = page.firstLink; index != END; index = links[index].next) {
    if (!holds(links[index].columns, links[index].rows, texel)) {
      continue;
    }
    let piece = pieces[links[index].piece];
    let inPiece = vec2f(page.corner + texel) - piece.first;
    kinds |= 1u << piece.kind;
    if (piece.kind == HEIGHTS && outranks(piece.rank, best)) {
      let code = resample(piece, inPiece);
      if (code > 0.0) {
        result.code = code;
        best = piece.rank;
      }
    } else if (piece.kind == CANOPY_GRID) {
      let canopy = resampleCanopy(piece, inPiece);
      result.cover = max(result.cover, piece.strength * canopy.x);
      result.crown = max(result.crown, select(0u, crownWord(canopy.y * min(1.0, 2.0 * canopy.x), piece.strength), canopy.x > 0.0));
    } else if (piece.kind == DROPPED && outranks(piece.rank, dropped)) {
      dropped = piece.rank;
    }
  }
  let keepsHeight = outranks(dropped, best);
  let keepsTrees = (kinds & ((1u << DROPPED_TREES) | (1u << ERASED_TREES))) == 1u << DROPPED_TREES;
  if (keepsHeight || keepsTrees) {
    let old = remembered(page, texel);
    result.code = select(result.code, old.code, keepsHeight && old.code > 0.0);
    if (keepsTrees) {
      result.cover = max(result.cover, old.cover);
      result.crown = select(result.crown, old.crown, (old.crown >> 8u) > (result.crown >> 8u));
    }
  }
  return result;
}

// The crowns' opacities of each 2 × 2 block of a workgroup, which share a texel of `light`.
var<workgroup> opacities: array<atomic<u32>, FAR_SHADE_PAGE>;

@compute @workgroup_size(FAR_SHADE_PAGE, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let page = pages[job.firstPage + id.z];
  let texel = id.xy;
  var trees = Texel();
  if (page.slot != NO_SLOT) {
    let word = scratchIndex(page.slot, texel);
    trees = Texel(0.0, f32(scratch[word]) / FULL_COVER, scratch[word + 1u]);
    if (trees.cover > 0.0 || trees.crown > 0u) {
      scratch[word] = 0u;
      scratch[word + 1u] = 0u;
    }
  }
  // Dirty bits come in pairs, so a block is dirty as a whole.
  let dirty = holds(page.columns, page.rows, texel);
  let wrapped = (farShadeSpot(params, page.level, vec2f()).corner + vec2i(page.corner + texel)) & vec2i(i32(params.cells) - 1);
  let block = (texel.x & 30u) | ((texel.y >> 1u) & 1u);
  let quarter = (texel.x & 1u) + 2u * (texel.y & 1u);
  if (dirty) {
    let result = rebuild(page, texel, trees);
    textureStore(atlas, wrapped, page.level, vec4u((u32(round(result.code)) << 13u) | (result.crown & 0x1f00u) | u32(round(255.0 * saturate(result.cover)))));
    atomicOr(&opacities[block], (result.crown & 255u) << (8u * quarter));
  }
  workgroupBarrier();
  if (dirty && quarter == 0u && params.sweeps > 0.0) {
    if (page.level == 0) {
      let place = farShadeQuarter(params, 0, wrapped);
      textureStore(light, place.xy, place.z, vec4u(atomicLoad(&opacities[block])));
    }
    if (page.exposed == 1u) {
      let place = farShadeQuarter(params, page.level + 1, wrapped);
      textureStore(light, place.xy, place.z, vec4u());
    }
  }
}
