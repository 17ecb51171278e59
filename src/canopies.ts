import type { Box } from './box.js';
import { axis, between, FARTHEST, finite, isList, object, positive, refuse, share } from './checks.js';
import type { Settings } from './options.js';
import { cellCount, checkGrid } from './samples.js';
import { TREE_WORDS } from './shaders.generated.js';
import type { TileRecord } from './tile.js';
import type { Canopy, CanopyGrid } from './types.js';

export const MAX_TREES = 1_000_000;

/** One thread draws a whole crown, so a crown's size is bounded. */
export const widestCrown = ({ cellSize, canopySpread }: Settings): number =>
  Math.floor((256 * cellSize) / Math.sqrt(canopySpread) + 1);

export function treeCountOf(trees: ArrayLike<unknown>): number {
  const count = ArrayBuffer.isView(trees) ? trees.length / TREE_WORDS : trees.length;
  if (!Number.isInteger(count)) refuse('canopies', 'five numbers a tree: x, z, r, strength, height', trees);
  return count <= MAX_TREES ? count : refuse('canopies', `at most ${MAX_TREES} trees in a tile`, count);
}

export function readCanopyGrid({ heights, cells, strength = 1 }: CanopyGrid, record: TileRecord): ArrayLike<number> {
  if (!isList(heights)) refuse('canopies', 'a list of trees, { heights } or { buffer }', heights);
  const cellsX = axis('canopies.cells', cells ?? record.cellsX, 0, cellCount);
  const cellsZ = axis('canopies.cells', cells ?? record.cellsZ, 1, cellCount);
  checkGrid('canopies.heights', heights, cellsX, cellsZ);
  record.grid = { cellsX, cellsZ, strength: share('canopies.strength', strength) };
  return heights;
}

const isCrown = (r: number, strength: number, height: number): boolean =>
  r > 0 && strength >= 0 && strength <= 1 && height > 0 && height <= 1e12;

/** Of the trees staged so far: the least and greatest x and z from the tile's origin, and the greatest radius. */
const seen = new Float64Array(5);

/** The rare, slow way through `stageTree`. */
function widen(x: number, z: number, r: number, widest: number): boolean {
  seen[0] = Math.min(seen[0], x);
  seen[1] = Math.min(seen[1], z);
  seen[2] = Math.max(seen[2], x);
  seen[3] = Math.max(seen[3], z);
  seen[4] = Math.max(seen[4], r);
  return Math.abs(x) + Math.abs(z) <= FARTHEST && r <= widest;
}

/** Returns whether the tree is valid. Small enough to be inlined, so that its numbers are never boxed. */
function stageTree(
  chunk: Float32Array,
  at: number,
  x: number,
  z: number,
  r: number,
  strength: number,
  height: number,
  widest: number,
): boolean {
  chunk[at] = x;
  chunk[at + 1] = z;
  chunk[at + 2] = r;
  chunk[at + 3] = strength;
  chunk[at + 4] = height;
  return (
    isCrown(r, strength, height) &&
    ((x >= seen[0] && z >= seen[1] && x <= seen[2] && z <= seen[3] && r <= seen[4]) || widen(x, z, r, widest))
  );
}

/** The greatest radius, if all trees are valid and inside the tile, as they usually are; otherwise `Infinity`. */
function widestInside(trees: Float32Array, { minX, minZ, maxX, maxZ }: Box): number {
  let widest = 0;
  for (let word = 0; word < trees.length; word += 5) {
    const x = trees[word];
    const z = trees[word + 1];
    const r = trees[word + 2];
    const strength = trees[word + 3];
    const height = trees[word + 4];
    if (!(x >= minX && x <= maxX && z >= minZ && z <= maxZ && isCrown(r, strength, height))) return Infinity;
    if (r > widest) widest = r;
  }
  return widest;
}

/** These two return the index of the first bad tree, or −1. */
function stagePacked(
  trees: Float32Array,
  chunk: Float32Array,
  at: number,
  { minX, minZ }: Box,
  widest: number,
): number {
  for (let word = 0; word < trees.length; word += 5) {
    if (
      !stageTree(
        chunk,
        at + word,
        trees[word] - minX,
        trees[word + 1] - minZ,
        trees[word + 2],
        trees[word + 3],
        trees[word + 4],
        widest,
      )
    )
      return word / 5;
  }
  return -1;
}

function stageObjects(
  trees: Canopy[],
  chunk: Float32Array,
  at: number,
  { minX, minZ }: Box,
  widest: number,
  usualHeight: number,
): number {
  for (let index = 0; index < trees.length; index++) {
    if (!trees[index]) return index;
    const { x, z, r, strength = 1, height = usualHeight } = trees[index];
    if (
      typeof x !== 'number' ||
      typeof z !== 'number' ||
      typeof r !== 'number' ||
      typeof strength !== 'number' ||
      typeof height !== 'number'
    )
      return index;
    if (!stageTree(chunk, at + 5 * index, x - minX, z - minZ, r, strength, height, widest)) return index;
  }
  return -1;
}

function refuseTree(trees: ArrayLike<unknown>, index: number, widest: number): never {
  const field = `canopies[${index}]`;
  const tree = trees[index] as Canopy;
  const [x, z, r, strength = 1, height = 1] = ArrayBuffer.isView(trees)
    ? (trees as unknown as Float32Array).subarray(5 * index)
    : [object(field, tree).x, tree.z, tree.r, tree.strength, tree.height];
  finite(`${field}.x`, x);
  finite(`${field}.z`, z);
  between(`${field}.r`, positive(`${field}.r`, r), 0, widest);
  share(`${field}.strength`, strength);
  positive(`${field}.height`, height);
  return refuse(field, 'a tree within 1e12 m of its tile', [x, z]);
}

/** Copies trees to `chunk`, and widens the tile's bounds to their crowns. */
export function stageTrees(
  trees: ArrayLike<unknown>,
  record: TileRecord,
  settings: Settings,
  chunk: Float32Array,
  at: number,
): void {
  const { area } = record;
  const widest = widestCrown(settings);
  seen.fill(0);
  seen[2] = area.maxX - area.minX;
  seen[3] = area.maxZ - area.minZ;
  const plain = trees instanceof Float32Array ? widestInside(trees, area) : Infinity;
  if (plain <= widest) {
    chunk.set(trees as Float32Array, at);
    record.treesInWorld = true;
    seen[4] = plain;
  } else {
    const bad = ArrayBuffer.isView(trees)
      ? stagePacked(trees as unknown as Float32Array, chunk, at, area, widest)
      : stageObjects(trees as Canopy[], chunk, at, area, widest, settings.canopyHeight);
    if (bad >= 0) refuseTree(trees, bad, widest);
  }
  const reach = seen[4] * Math.sqrt(settings.canopySpread);
  record.bounds = {
    minX: area.minX + seen[0] - reach,
    minZ: area.minZ + seen[1] - reach,
    maxX: area.minX + seen[2] + reach,
    maxZ: area.minZ + seen[3] + reach,
  };
}
