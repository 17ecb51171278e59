import type { Tile } from 'far-shade';
import { type BufferGeometry, Vector3 } from 'three/webgpu';
import { type Grid, tilesOf } from '../harness/index.js';
import { coarseConifer, conifer, plant, stands, type Tree } from './forest.js';
import { groundChunks } from './ground.js';

/** Cells a side of a drawn mesh. */
export const CHUNK = 96;
/** Samples from one vertex of the coarser caster to the next. */
export const COARSE_STEP = 4;

export interface View {
  eye: Vector3;
  /** Degrees, clockwise from north, and above level. */
  heading: number;
  pitch: number;
}

export interface Geometries {
  ground: BufferGeometry[];
  trees: BufferGeometry[];
}

/** What every contender is given. */
export interface Landscape {
  drawn: Geometries;
  coarse: Geometries;
  tiles: Tile[];
}

/** Over the highest and the lowest ground in the middle sixth of the grid, so that 20 km of it lie ahead. */
export function viewsOf({ width, height, cellSize, heights }: Grid): Record<'ridge' | 'valley' | 'air', View> {
  const [top, floor] = [new Vector3(0, -Infinity, 0), new Vector3(0, Infinity, 0)];
  for (let j = Math.floor((5 * height) / 12); j < (7 * height) / 12; j++) {
    for (let i = Math.floor((5 * width) / 12); i < (7 * width) / 12; i++) {
      const y = heights[j * width + i];
      if (y > top.y) top.set(i * cellSize, y, j * cellSize);
      if (y < floor.y) floor.set(i * cellSize, y, j * cellSize);
    }
  }
  const above = (ground: Vector3, metres: number): Vector3 => ground.clone().setY(ground.y + metres);
  return {
    ridge: { eye: above(top, 100), heading: 320, pitch: -12 },
    valley: { eye: above(floor, 40), heading: 45, pitch: 0 },
    air: { eye: above(top, 1500), heading: 200, pitch: -25 },
  };
}

export function bareLandscape(grid: Grid): Landscape {
  return {
    drawn: { ground: groundChunks(grid, CHUNK), trees: [] },
    coarse: { ground: groundChunks(grid, CHUNK / 2, COARSE_STEP), trees: [] },
    tiles: tilesOf(grid),
  };
}

/** To add to the bare landscape: its tiles replace those. */
export function forestOn(grid: Grid, around: Vector3, count: number): Landscape {
  const trees = plant(grid, around, count);
  return {
    drawn: { ground: [], trees: stands(trees, conifer()) },
    coarse: { ground: [], trees: stands(trees, coarseConifer()) },
    tiles: tilesOf(grid).map((tile) => {
      const [across, down] = tile.size as number[];
      const isInside = ({ x, z }: Tree): boolean =>
        x >= tile.originX && x < tile.originX + across && z >= tile.originZ && z < tile.originZ + down;
      return { ...tile, canopies: trees.filter(isInside) };
    }),
  };
}
