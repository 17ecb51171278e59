import type { Area, FarShade, LevelWindow } from '../index.js';
import { type Axis, axisForTexels, clearInside, cut, resample, type Span, spanOf } from './lattice.js';
import { check, checkOptions, LENGTH, METRES, type Rule } from './options.js';
import type { Heightmap } from './types.js';

/** Where a heightmap lies. */
export interface HeightmapOrigin {
  /** The x of the first column, in terrain metres. Default 0. */
  originX?: number;
  /** The z of the first, northernmost row, in terrain metres. Default 0. */
  originZ?: number;
}

/** A heightmap that is being shaded. */
export interface ShadedHeightmap {
  /** From the first sample to the last, in terrain metres. */
  readonly area: Area;
  /** Takes the map out of the far shade. The host's own tiles stay. */
  stop(): void;
}

/** A tile to be: its nodes in x and z, and a rectangle that finer tiles serve. */
interface Block {
  nodes: Axis[];
  hole?: Span[];
  /** The block is written again when the part of it that any of these covers has changed. */
  watched: Span[][];
}

/** Cells a side of a tile: large for a map that is written once, small to keep a window's move cheap. */
const [WHOLE_CELLS, FED_CELLS] = [256, 64];
/** Share of the free budget that a map may take whole. The rest is for shared edges and the host's trees. */
const WHOLE_SHARE = 0.9;
const SIDE: Rule = ['a whole number of samples, at least 2', (value) => Number.isInteger(value) && Number(value) >= 2];

function areaOf(nodes: Axis[]): Area {
  const [[west, east], [north, south]] = nodes.map(spanOf);
  return { originX: west, originZ: north, size: [east - west, south - north] };
}

function blocksOf(axes: Axis[], cells: number, rectangle: Span[]): Axis[][] {
  const [columns, rows] = axes.map((axis, i) => cut(axis, cells, rectangle[i]));
  return rows.flatMap((row) => columns.map((column) => [column, row]));
}

/** A block's resolution and what it holds of each watched rectangle, as text to compare. */
function stateOf({ nodes, watched }: Block): string {
  const [[west, east], [north, south]] = nodes.map(spanOf);
  let state = `${nodes[0].step} ${nodes[1].step};`;
  for (const [[left, right], [top, bottom]] of watched) {
    if (left > east || right < west || top > south || bottom < north) continue;
    state += `${Math.max(left, west)} ${Math.min(right, east)} ${Math.max(top, north)} ${Math.min(bottom, south)};`;
  }
  return state;
}

/**
 * The blocks that give every texel of every window what the whole map would. Each level leaves a hole for the next
 * finer one, or it would fill that one's no-data with coarse ground.
 *
 * A store that is dropping tiles cannot refill a texel by itself. Then a block is also written again whenever a window,
 * or the edge of a finer level's blocks, has moved over it.
 */
function blocksForWindows(samples: Axis[], windows: LevelWindow[], dropping: boolean): Block[] {
  const rectangles = windows.map(({ originX, originZ, size }) => [originX, originZ].map((at): Span => [at, at + size]));
  const blocks: Block[] = [];
  const moving = [...rectangles];
  let hole: Span[] | undefined;
  for (const [level, { cellSize }] of windows.entries()) {
    // The next window holds this one. If it takes the samples as they are, it serves both.
    if (level + 1 < windows.length && samples.every(({ step }) => step >= windows[level + 1].cellSize)) continue;
    const axes = samples.map((axis) => axisForTexels(axis, cellSize));
    const found = blocksOf(axes, FED_CELLS, rectangles[level]);
    const watched = dropping ? [...moving] : hole ? [hole] : [];
    for (const nodes of found) blocks.push({ nodes, hole, watched });
    if (found.length) moving.push([0, 1].map((i) => [spanOf(found[0][i])[0], spanOf(found[found.length - 1][i])[1]]));
    hole = rectangles[level];
  }
  return blocks;
}

function checkHeightmap(map: Heightmap): void {
  check('heightmap', map, ['the awaited result of readHeightmap', (value) => !!(value as Heightmap)?.heights]);
  for (const field of ['width', 'height'] as const) check(`heightmap.${field}`, map[field], SIDE);
  for (const field of ['cellSizeX', 'cellSizeZ'] as const) check(`heightmap.${field}`, map[field], LENGTH);
  const count = map.width * map.height;
  check('heightmap.heights.length', map.heights.length, [`width × height = ${count}`, (value) => value === count]);
}

/** Has `write` judge the extremes now, so that it cannot throw half way through the map, or later inside `upload`. */
function checkHeights(shade: FarShade, { heights }: Heightmap, { originX, originZ }: Area): void {
  let [low, high] = [Number.NaN, Number.NaN];
  for (let i = 0; i < heights.length; i++) {
    const value = heights[i];
    if (value < low || Number.isNaN(low)) low = value;
    if (value > high || Number.isNaN(high)) high = value;
  }
  // A rectangle that no tile of the host's is likely to have.
  const trial = { originX, originZ, size: [Math.E, Math.PI] };
  try {
    shade.write({ ...trial, cells: 1, heights: [low, high, low, high] });
  } catch (error) {
    // An index into the trial tile would mislead.
    throw error instanceof RangeError
      ? new RangeError(error.message.replace(/heights\[\d\]/, 'heightmap.heights'))
      : error;
  }
  shade.remove(trial);
}

/**
 * Shades a heightmap of any size, at full resolution wherever the camera goes. One that fits `tileBudget` is written
 * at once, and a larger one is read as the windows move. `heights` is not copied, and must stay as it is until `stop`.
 */
export function shadeHeightmap(shade: FarShade, map: Heightmap, origin: HeightmapOrigin = {}): ShadedHeightmap {
  checkHeightmap(map);
  checkOptions(origin, { originX: METRES, originZ: METRES });
  const samples: Axis[] = [
    { origin: origin.originX ?? 0, step: map.cellSizeX, first: 0, last: map.width - 1 },
    { origin: origin.originZ ?? 0, step: map.cellSizeZ, first: 0, last: map.height - 1 },
  ];
  const area = areaOf(samples);
  checkHeights(shade, map, area);

  const scratch = new Float32Array((WHOLE_CELLS + 1) ** 2);
  let written = new Map<string, { area: Area; state: string }>();
  const show = (blocks: Block[]): void => {
    const before = written;
    written = new Map();
    for (const block of blocks) {
      const { nodes, hole } = block;
      const key = nodes.map(spanOf).join();
      const entry = { area: areaOf(nodes), state: stateOf(block) };
      if (before.get(key)?.state !== entry.state) {
        const heights = resample(map, samples, nodes, scratch);
        if (hole) clearInside(heights, nodes, hole);
        shade.write({ ...entry.area, cells: nodes.map(({ first, last }) => last - first), heights });
      }
      before.delete(key);
      written.set(key, entry);
    }
    for (const left of before.values()) shade.remove(left.area);
  };

  const { bytes, tiles } = shade.stats;
  const fits = 4 * map.heights.length <= WHOLE_SHARE * (shade.options.tileBudget - bytes.tiles);
  if (fits) show(blocksOf(samples, WHOLE_CELLS, samples.map(spanOf)).map((nodes) => ({ nodes, watched: [] })));
  const unsubscribe = shade.onWindows((windows) => {
    // Other tiles may come later and crowd out a map that fitted.
    const dropping = shade.stats.tiles.dropped > tiles.dropped;
    if (dropping || !fits) show(blocksForWindows(samples, windows, dropping));
  });
  shade.centreOn(area);

  return {
    area,
    stop() {
      unsubscribe();
      if (!shade.signal.aborted) show([]);
    },
  };
}
