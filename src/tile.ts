import type { Box } from './box.js';
import { readCanopyGrid, stageTrees, treeCountOf } from './canopies.js';
import { axis, isList, object, readArea, refuse } from './checks.js';
import type { Gpu } from './gpu.js';
import type { Settings } from './options.js';
import { cellCount, checkGrid, stageGrid } from './samples.js';
import { FAR_SHADE_TOP_CODE, TREE_WORDS } from './shaders.generated.js';
import { heightSource, type Source, treeSource } from './sources.js';
import type { Staging } from './staging.js';
import type { Tile } from './types.js';

/** A dropped tile leaves only this record behind, so that the atlas keeps what it gave. */
export type TileState = 'waiting' | 'stored' | 'dropped' | 'erased';

/** What the CPU knows of a tile. In the store its heights come first, then its trees or canopy grid. */
export class TileRecord {
  state: TileState = 'waiting';
  /** The rectangle, and the rectangle with all that its crowns reach. */
  bounds: Box;
  /** Metres a cell. */
  readonly cellSize: number;
  /** The greater wins. Rounded, so that cell sizes a rounding error apart tie, and the order of writing decides. */
  readonly fineness: number;
  order = 0;
  /** The key by which tiles are sorted for dropping. */
  remoteness = 0;
  readonly heightWords: number;
  words: number;
  treeCount = 0;
  /** Trees that came as 32-bit floats stay as they are. Others are measured from the tile's origin, to stay exact. */
  treesInWorld = false;
  grid: { cellsX: number; cellsZ: number; strength: number } | null = null;
  /** Words into the store. */
  address = 0;
  /** While it waits: `stagedWords` of it, from word `stagedFrom` on, are in `staged` at `stagedAt`. */
  staged: Float32Array<ArrayBuffer> | null = null;
  stagedAt = 0;
  stagedFrom = 0;
  stagedWords = 0;
  /** While it waits: the parts that are on the GPU. */
  sources: Source[] | null = null;

  constructor(
    readonly area: Box,
    readonly cellsX: number,
    readonly cellsZ: number,
  ) {
    this.bounds = area;
    this.cellSize = Math.sqrt(((area.maxX - area.minX) * (area.maxZ - area.minZ)) / (cellsX * cellsZ));
    this.fineness = Math.round(1024 * (1100 - Math.log2(Math.max(this.cellSize, 1e-9))));
    this.words = this.heightWords = (cellsX + 1) * (cellsZ + 1);
  }

  get hasCanopy(): boolean {
    return this.words > this.heightWords;
  }
}

/** Checks a tile and copies its arrays to staging. If it throws, nothing has changed. */
export function readTile(
  tile: Tile,
  settings: Settings,
  staging: Staging,
  gpu: Gpu,
  otherSourceWords: (area: Box) => number,
): TileRecord {
  const record = new TileRecord(
    readArea('tile', tile),
    axis('cells', tile.cells, 0, cellCount),
    axis('cells', tile.cells, 1, cellCount),
  );
  const { heights, canopies } = tile;
  const listed = isList(heights);
  if (listed) checkGrid('heights', heights, record.cellsX, record.cellsZ);
  else record.sources = [heightSource(heights, record, gpu)];

  let trees: ArrayLike<unknown> | undefined;
  let tops: ArrayLike<number> | undefined;
  if (isList(canopies)) {
    trees = canopies;
    record.treeCount = treeCountOf(trees);
  } else if (canopies != null && 'buffer' in object('canopies', canopies)) {
    record.sources = [...(record.sources ?? []), treeSource(canopies as never, record, settings, gpu)];
  } else if (canopies != null) {
    tops = readCanopyGrid(canopies as never, record);
  }
  record.words += tops?.length ?? record.treeCount * TREE_WORDS;
  const bytes = 4 * (record.words + (record.sources ? otherSourceWords(record.area) : 0));
  if (bytes > gpu.largestBuffer) {
    refuse('tile', `at most ${gpu.largestBuffer} bytes, in one tile or in all GPU sources of one upload`, bytes);
  }

  record.stagedFrom = listed ? 0 : record.heightWords;
  record.stagedWords = (trees || tops ? record.words : record.heightWords) - record.stagedFrom;
  staging.reserve(record.stagedWords);
  const { chunk, at } = staging;
  const canopyAt = at + record.heightWords - record.stagedFrom;
  const { heightFloor, heightStep } = settings;
  if (listed)
    stageGrid('heights', heights, chunk, at, heightFloor, heightFloor + (FAR_SHADE_TOP_CODE - 1) * heightStep);
  if (tops) stageGrid('canopies.heights', tops, chunk, canopyAt, -1000, 1000);
  if (trees) stageTrees(trees, record, settings, chunk.floats, canopyAt);
  if (record.sources && !gpu.fault) for (const source of record.sources) source.take?.();
  record.staged = chunk.floats;
  record.stagedAt = at;
  staging.at += record.stagedWords;
  return record;
}
