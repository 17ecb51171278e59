import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Tile } from 'far-shade';
import { mountainHeight } from '../../demo/land/mountains.js';

const DAVOS = '../shared/data/dem/davos-30m.f32';

/** Heights in metres, in rows of constant z. Sample (0, 0) stands at the origin. */
export interface Grid {
  name: string;
  width: number;
  height: number;
  cellSize: number;
  heights: Float32Array;
}

/** Little-endian floats, with their `width`, `height` and `cellSize` in a .json of the same name. */
export function readGrid(path: string): Grid {
  const { width, height, cellSize } = JSON.parse(readFileSync(path.replace(/\.f32$/, '.json'), 'utf8'));
  const heights = new Float32Array(new Uint8Array(readFileSync(path)).buffer);
  if (heights.length !== width * height) {
    throw new Error(`${path}: expected ${width} × ${height} heights, got ${heights.length}.`);
  }
  return { name: basename(path, '.f32'), width, height, cellSize, heights };
}

function sampled(name: string, side: number, cellSize: number, at: (i: number, j: number) => number): Grid {
  const heights = Float32Array.from({ length: side ** 2 }, (_, k) => at(k % side, Math.floor(k / side)));
  return { name, width: side, height: side, cellSize, heights };
}

/** The named grid, or Davos, or 40 km of the demo's mountains. `quick` keeps the extent and thins the samples. */
export function loadTerrain(path: string | undefined, quick: boolean): Grid {
  const thin = quick ? 14 : 1;
  if (!path && !existsSync(DAVOS)) {
    const cell = 30 * thin;
    return sampled('generated mountains', 1344 / thin, cell, (i, j) => mountainHeight(i * cell, j * cell, cell));
  }
  const grid = readGrid(path ?? DAVOS);
  if (!quick) return grid;
  const side = Math.floor(Math.min(grid.width, grid.height) / thin);
  return sampled(grid.name, side, grid.cellSize * thin, (i, j) => grid.heights[thin * (j * grid.width + i)]);
}

/** The grid cut into tiles for `write`. Those at the far edges are smaller. */
export function tilesOf(grid: Grid, cells = 64): (Tile & { heights: Float32Array; cells: number[] })[] {
  const { width, height, cellSize } = grid;
  const tiles = [];
  for (let j = 0; j < height - 1; j += cells) {
    for (let i = 0; i < width - 1; i += cells) {
      const [across, down] = [Math.min(cells, width - 1 - i), Math.min(cells, height - 1 - j)];
      const heights = new Float32Array((across + 1) * (down + 1));
      for (let row = 0; row <= down; row++) {
        const start = (j + row) * width + i;
        heights.set(grid.heights.subarray(start, start + across + 1), row * (across + 1));
      }
      const size = [across * cellSize, down * cellSize];
      tiles.push({ originX: i * cellSize, originZ: j * cellSize, size, cells: [across, down], heights });
    }
  }
  return tiles;
}

/** The unit vector toward the sun. Degrees; the azimuth runs clockwise from north, which is −z. */
export function sunVector(azimuth: number, elevation: number): [number, number, number] {
  const [a, e] = [(azimuth * Math.PI) / 180, (elevation * Math.PI) / 180];
  return [Math.sin(a) * Math.cos(e), Math.sin(e), -Math.cos(a) * Math.cos(e)];
}
