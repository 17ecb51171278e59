import type { Area, Pair } from '../types.js';
import { checkInteger, checkNumber, checkPositive, refuse } from './checks.js';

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

export interface Window extends Area {
  size: number;
  cellSize: number;
}

/** The ends of an area along x and along z. */
type Box = [from: number, to: number][];

const MAX_TILES_IN_WINDOW = 16384;

const both = (pair: Pair): readonly number[] => (typeof pair === 'number' ? [pair, pair] : pair);

function boxOf({ originX, originZ, size }: Area, margin = 0): Box {
  return [originX, originZ].map((from, axis) => [from - margin, from + both(size)[axis] + margin]);
}

function overlap(a: Box, b: Box): Box {
  return a.map(([from, to], axis) => [Math.max(from, b[axis][0]), Math.min(to, b[axis][1])]);
}

const isEmpty = (box: Box): boolean => box.some(([from, to]) => from >= to);

export interface Quadtree {
  /** The tiles that fill the windows: coarse ones first, then the nearest first. */
  tilesFor(windows: readonly Window[]): TileRequest[];
  /** Whether a tile is in or just outside a window that it serves, where a small step would need it again. */
  isNear(tile: TileRequest, windows: readonly Window[]): boolean;
  /** Whether a window that the tile serves has moved onto a part of it that it did not show before. */
  showsMore(tile: TileRequest, before: readonly Window[], after: readonly Window[]): boolean;
}

/** `sample` is any placing of the windows: only their sizes matter. */
export function createQuadtree(options: QuadtreeOptions, sample: readonly Window[]): Quadtree {
  const finest = sample[0];
  const givenSize = options.tileSize === undefined ? undefined : checkPositive('tileSize', options.tileSize);
  const fittingCells = Math.ceil((givenSize ?? Math.min(finest.size / 4, 256 * finest.cellSize)) / finest.cellSize);
  const cells = checkInteger('tileCells', options.tileCells ?? Math.min(fittingCells, 4096), 1, 4096);
  const tileSize = givenSize ?? cells * finest.cellSize;
  const maxLevel = checkInteger('maxLevel', options.maxLevel ?? 40, 0, 40);
  const origin = [0, 1].map((axis) => checkNumber('origin', both(options.origin ?? 0)[axis]));
  const { bounds } = options;
  if (bounds) {
    checkNumber('bounds.originX', bounds.originX);
    checkNumber('bounds.originZ', bounds.originZ);
    for (const axis of [0, 1]) checkPositive('bounds.size', both(bounds.size)?.[axis]);
  }
  const limits = bounds && boxOf(bounds);

  function levelFor({ cellSize }: Window): number {
    return Math.min(maxLevel, Math.max(0, Math.round(Math.log2((cellSize * cells) / tileSize))));
  }

  for (const window of sample) {
    const spans = both(bounds?.size ?? Infinity).map((span) => Math.min(span, window.size));
    const count = Math.ceil((spans[0] * spans[1]) / (tileSize * 2 ** levelFor(window)) ** 2);
    if (count > MAX_TILES_IN_WINDOW) {
      const expected = `at most ${MAX_TILES_IN_WINDOW} tiles in the window of ${window.size} m`;
      refuse('tileCells, maxLevel and bounds', expected, count);
    }
  }

  function tilesIn(window: Window): TileRequest[] {
    const box = limits ? overlap(boxOf(window), limits) : boxOf(window);
    if (isEmpty(box)) return [];
    const level = levelFor(window);
    const size = tileSize * 2 ** level;
    const [[west, east], [north, south]] = box.map((ends, axis) => ends.map((end) => (end - origin[axis]) / size));
    const tiles: TileRequest[] = [];
    for (let z = Math.floor(north); z < south; z++) {
      for (let x = Math.floor(west); x < east; x++) {
        tiles.push({ originX: origin[0] + x * size, originZ: origin[1] + z * size, size, cells, level, x, z });
      }
    }
    return tiles;
  }

  return {
    tilesFor(windows) {
      // Windows are nested, so of those that share a level the widest has all the tiles.
      const tiles = [...new Map(windows.map((window) => [levelFor(window), window])).values()].flatMap(tilesIn);
      const [centreX, centreZ] = boxOf(windows[0]).map(([from, to]) => (from + to) / 2);
      const distance = ({ originX, originZ, size }: TileRequest): number =>
        (originX + size / 2 - centreX) ** 2 + (originZ + size / 2 - centreZ) ** 2;
      return tiles.sort((a, b) => b.level - a.level || distance(a) - distance(b));
    },
    isNear: (tile, windows) =>
      windows.some(
        (window) => levelFor(window) === tile.level && !isEmpty(overlap(boxOf(tile), boxOf(window, window.size / 16))),
      ),
    showsMore: (tile, before, after) =>
      after.some((window, index) => {
        if (levelFor(window) !== tile.level) return false;
        const [shown, old] = [overlap(boxOf(tile), boxOf(window)), boxOf(before[index])];
        return !isEmpty(shown) && shown.some(([from, to], axis) => from < old[axis][0] || to > old[axis][1]);
      }),
  };
}
