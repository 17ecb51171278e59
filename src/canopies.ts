import { extend } from './box.js';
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

function refuseTree(index: number, tree: Required<Canopy>, widest: number): never {
  const field = `canopies[${index}]`;
  finite(`${field}.x`, tree.x);
  finite(`${field}.z`, tree.z);
  between(`${field}.r`, positive(`${field}.r`, tree.r), 0, widest);
  share(`${field}.strength`, tree.strength);
  positive(`${field}.height`, tree.height);
  return refuse(field, 'a tree within 1e12 m of its tile', [tree.x, tree.z]);
}

/** Copies trees to `chunk`, measured from the tile's origin, and widens the tile's bounds to their crowns. */
export function stageTrees(
  trees: ArrayLike<unknown>,
  record: TileRecord,
  settings: Settings,
  chunk: Float32Array,
  at: number,
): void {
  const { area, treeCount } = record;
  const { canopyHeight } = settings;
  const widest = widestCrown(settings);
  const packed = ArrayBuffer.isView(trees) ? (trees as unknown as Float32Array) : null;
  const originX = area.minX;
  const originZ = area.minZ;
  let minX = 0;
  let minZ = 0;
  let maxX = 0;
  let maxZ = 0;
  let maxR = 0;
  for (let index = 0, word = 0; index < treeCount; index++, word += 5) {
    let x: number;
    let z: number;
    let r: number;
    let strength: number;
    let height: number;
    if (packed) {
      x = packed[word];
      z = packed[word + 1];
      r = packed[word + 2];
      strength = packed[word + 3];
      height = packed[word + 4];
    } else {
      const tree = trees[index] as Canopy;
      if (typeof tree !== 'object' || !tree) object(`canopies[${index}]`, tree);
      ({ x, z, r, strength = 1, height = canopyHeight } = tree);
    }
    const numbers =
      typeof x === 'number' &&
      typeof z === 'number' &&
      typeof r === 'number' &&
      typeof strength === 'number' &&
      typeof height === 'number';
    if (!(numbers && r > 0 && r <= widest && strength >= 0 && strength <= 1 && height > 0 && height <= FARTHEST)) {
      refuseTree(index, { x, z, r, strength, height }, widest);
    }
    const dx = x - originX;
    const dz = z - originZ;
    if (!(dx >= minX && dx <= maxX && dz >= minZ && dz <= maxZ && r <= maxR)) {
      if (!(Math.abs(dx) + Math.abs(dz) <= FARTHEST)) refuseTree(index, { x, z, r, strength, height }, widest);
      minX = Math.min(minX, dx);
      minZ = Math.min(minZ, dz);
      maxX = Math.max(maxX, dx);
      maxZ = Math.max(maxZ, dz);
      maxR = Math.max(maxR, r);
    }
    chunk[at + word] = dx;
    chunk[at + word + 1] = dz;
    chunk[at + word + 2] = r;
    chunk[at + word + 3] = strength;
    chunk[at + word + 4] = height;
  }
  const reach = maxR * Math.sqrt(settings.canopySpread);
  record.bounds = extend(
    {
      minX: originX + minX - reach,
      minZ: originZ + minZ - reach,
      maxX: originX + maxX + reach,
      maxZ: originZ + maxZ + reach,
    },
    area,
  );
}
