import { type Box, contains, distanceTo } from '../box.js';
import { axis, finite, positive, readArea, refuse, whole } from '../checks.js';
import type { Area, LevelWindow, Pair } from '../index.js';

/** A square of ground in terrain metres, divided into `cells` a side. */
export interface Square extends Area {
  size: number;
  cells: number;
}

/** One tile of the quadtree. */
export interface TileRequest extends Square {
  /** 0 is the finest. Each level's tiles are twice as wide as the last's. */
  level: number;
  /** Tiles east of `origin`. */
  x: number;
  /** Tiles south of `origin`. */
  z: number;
}

/** The shape of the quadtree. By default it has the far shade's own cell sizes. */
export interface QuadtreeOptions {
  /** Metres a side of a tile of level 0. */
  tileSize?: number;
  /** Cells a side of every tile. */
  tileCells?: number;
  /** The coarsest level that there is. Default: as coarse as needed. */
  maxLevel?: number;
  /** The corner of tile (0, 0) of every level, in terrain metres. Default `[0, 0]`. */
  origin?: Pair;
  /** Tiles outside this area are never asked for. */
  bounds?: Area;
}

const MAX_TILES_IN_WINDOW = 16384;
/** Metres. Rounding must not ask for a tile just outside `bounds`. */
const SLIVER = 1e-6;
const EVERYWHERE: Box = { minX: -Infinity, minZ: -Infinity, maxX: Infinity, maxZ: Infinity };

function boxOf({ originX, originZ, size }: Square | LevelWindow, margin = 0): Box {
  return {
    minX: originX - margin,
    minZ: originZ - margin,
    maxX: originX + size + margin,
    maxZ: originZ + size + margin,
  };
}

/** Null if the two share no more than an edge. */
function shared(a: Box, b: Box): Box | null {
  const [minX, minZ] = [Math.max(a.minX, b.minX), Math.max(a.minZ, b.minZ)];
  const [maxX, maxZ] = [Math.min(a.maxX, b.maxX), Math.min(a.maxZ, b.maxZ)];
  return minX < maxX && minZ < maxZ ? { minX, minZ, maxX, maxZ } : null;
}

export interface Quadtree {
  /** The tiles that fill the windows: coarse ones first, then the nearest first. */
  tilesFor(windows: readonly LevelWindow[]): TileRequest[];
  /** Whether a tile is in or just outside a window that it serves, where a small step would need it again. */
  isNear(tile: TileRequest, windows: readonly LevelWindow[]): boolean;
  /** Whether a window that the tile serves has moved onto a part of it that it did not show before. */
  showsMore(tile: TileRequest, before: readonly LevelWindow[], after: readonly LevelWindow[]): boolean;
}

/** `sample` is any placing of the windows: only their sizes matter. */
export function createQuadtree(options: QuadtreeOptions, sample: readonly LevelWindow[]): Quadtree {
  const finest = sample[0];
  const givenSize = options.tileSize === undefined ? undefined : positive('tileSize', options.tileSize);
  const fittingCells = Math.ceil((givenSize ?? Math.min(finest.size / 4, 256 * finest.cellSize)) / finest.cellSize);
  const cells = whole('tileCells', options.tileCells ?? Math.min(fittingCells, 4096), 1, 4096);
  const tileSize = givenSize ?? cells * finest.cellSize;
  const maxLevel = whole('maxLevel', options.maxLevel ?? 40, 0, 40);
  const [rootX, rootZ] = ([0, 1] as const).map((index) => axis('origin', options.origin ?? 0, index, finite));
  const bounds = options.bounds ? readArea('bounds', options.bounds) : EVERYWHERE;

  function levelFor({ cellSize }: LevelWindow): number {
    return Math.min(maxLevel, Math.max(0, Math.round(Math.log2((cellSize * cells) / tileSize))));
  }

  for (const window of sample) {
    const spans = [bounds.maxX - bounds.minX, bounds.maxZ - bounds.minZ].map((span) => Math.min(span, window.size));
    const count = Math.ceil((spans[0] * spans[1]) / (tileSize * 2 ** levelFor(window)) ** 2);
    if (count > MAX_TILES_IN_WINDOW) {
      const expected = `at most ${MAX_TILES_IN_WINDOW} tiles in the window of ${window.size} m`;
      refuse('tileCells, maxLevel and bounds', expected, count);
    }
  }

  function tilesIn(window: LevelWindow): TileRequest[] {
    const box = shared(boxOf(window), bounds);
    if (!box) return [];
    const level = levelFor(window);
    const size = tileSize * 2 ** level;
    const tiles: TileRequest[] = [];
    for (let z = Math.floor((box.minZ + SLIVER - rootZ) / size); rootZ + z * size < box.maxZ - SLIVER; z++) {
      for (let x = Math.floor((box.minX + SLIVER - rootX) / size); rootX + x * size < box.maxX - SLIVER; x++) {
        tiles.push({ originX: rootX + x * size, originZ: rootZ + z * size, size, cells, level, x, z });
      }
    }
    return tiles;
  }

  return {
    tilesFor(windows) {
      // Windows are nested, so of those that share a level the widest has all the tiles.
      const tiles = [...new Map(windows.map((window) => [levelFor(window), window])).values()].flatMap(tilesIn);
      const { originX, originZ, size } = windows[0];
      const distance = (tile: TileRequest): number => distanceTo(boxOf(tile), originX + size / 2, originZ + size / 2);
      return tiles.sort((a, b) => b.level - a.level || distance(a) - distance(b));
    },
    isNear: (tile, windows) =>
      windows.some((window) => levelFor(window) === tile.level && shared(boxOf(tile), boxOf(window, window.size / 16))),
    showsMore: (tile, before, after) =>
      after.some((window, index) => {
        const shown = levelFor(window) === tile.level && shared(boxOf(tile), boxOf(window));
        return shown && !contains(boxOf(before[index]), shown);
      }),
  };
}
