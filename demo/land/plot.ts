import { clamp, lerp } from 'three/src/math/MathUtils.js';

/** Metres. No ground on Earth lies outside these, and far-shade refuses heights that do. */
export const [DEEPEST, HIGHEST] = [-11_000, 9000];

/** A square of ground in metres, and the cells a side that it is cut into. */
export interface Square {
  originX: number;
  originZ: number;
  size: number;
  cells: number;
}

/** Everything known about one square of the quadtree. Plain data, so that a worker can send it. */
export interface Plot extends Square {
  /** Metres, over `surveyed(plot)`. NaN is no data. */
  heights: Float32Array;
  /** Four bytes at twice the mesh's resolution: the normal's x and z, the woods' density, and convexity. */
  surface: Uint8Array;
  /** `x, z, height` of each tree, or `null` where the plot is too coarse to tell trees apart. */
  trees: Float32Array | null;
}

/** One touch of the brush, in metres. */
export interface Dab {
  tool: 'raise' | 'fell';
  x: number;
  z: number;
  radius: number;
  /** How far `raise` lifts the centre. */
  rise: number;
}

/** Where plots come from. */
export interface Land {
  load(square: Square): Promise<Plot>;
  /** Metres a cell below which the land has no more to show. */
  finestCell: number;
  /** The altitude of its lakes in metres. Water also lies wherever there is no data. */
  lakeLevel: number;
  /** Degrees north, for the sun's path. Default: that of the Alps. */
  latitude?: number;
  /** Whether any of it lies in a square. Default: it is endless. */
  covers?(square: Square): boolean;
  /** What the brush has done to it. A dab pushed here shows in the next frame. */
  dabs: Dab[];
}

/** Where a plot's heights are sampled: twice as finely as its mesh, with a border so that normals agree across edges. */
export function surveyed({ originX, originZ, size, cells }: Square): Square {
  const spacing = size / cells / 2;
  return { originX: originX - spacing, originZ: originZ - spacing, size: size + 2 * spacing, cells: 2 * cells + 2 };
}

/** Calls `visit` for each of a square's `(cells + 1)²` samples, in rows of constant z. */
export function forEachSample(square: Square, visit: (index: number, x: number, z: number) => void): void {
  const { originX, originZ, size, cells } = square;
  for (let row = 0, index = 0; row <= cells; row++) {
    for (let column = 0; column <= cells; column++) {
      visit(index++, originX + (column * size) / cells, originZ + (row * size) / cells);
    }
  }
}

/** A plot with no trees on it. */
export function barePlot(square: Square, heights: Float32Array): Plot {
  const plot = { ...square, heights, surface: new Uint8Array(4 * (2 * square.cells + 1) ** 2), trees: null };
  deriveSurface(plot);
  return plot;
}

/** Brings the surface's normals and convexity into line with the heights. */
export function deriveSurface({ heights, surface, size, cells }: Plot): void {
  const side = 2 * cells + 3;
  const span = size / cells;
  const toByte = (signed: number): number => Math.round(127.5 + 127.5 * clamp(signed || 0, -1, 1));
  for (let row = 1, texel = 0; row < side - 1; row++) {
    for (let at = row * side + 1; at < (row + 1) * side - 1; at++, texel += 4) {
      const x = (heights[at - 1] - heights[at + 1]) / span;
      const z = (heights[at - side] - heights[at + side]) / span;
      const around = heights[at - 1] + heights[at + 1] + heights[at - side] + heights[at + side];
      const length = Math.sqrt(x * x + z * z + 1);
      surface[texel] = toByte(x / length);
      surface[texel + 1] = toByte(z / length);
      surface[texel + 3] = toByte((2 * (4 * heights[at] - around)) / span / length);
    }
  }
}

/** The height of one of the mesh's vertices. */
export function vertexHeight({ heights, cells }: Plot, column: number, row: number): number {
  return heights[(2 * row + 1) * (2 * cells + 3) + 2 * column + 1];
}

/** The woods' density at one of the mesh's vertices, 0..1. */
export function vertexWoods({ surface, cells }: Plot, column: number, row: number): number {
  return surface[8 * (row * (2 * cells + 1) + column) + 2] / 255;
}

/** Interpolates a value that the mesh's vertices hold, at a point inside the plot. */
export function valueAt(plot: Plot, vertexValue: typeof vertexHeight, x: number, z: number): number {
  const u = ((x - plot.originX) / plot.size) * plot.cells;
  const v = ((z - plot.originZ) / plot.size) * plot.cells;
  const column = clamp(Math.floor(u), 0, plot.cells - 1);
  const row = clamp(Math.floor(v), 0, plot.cells - 1);
  const along = (at: number): number =>
    lerp(vertexValue(plot, column, at), vertexValue(plot, column + 1, at), u - column);
  return lerp(along(row), along(row + 1), v - row);
}

/** A value for each of the mesh's vertices, in rows of constant z. */
export function vertexGrid(plot: Plot, vertexValue: typeof vertexHeight): Float32Array {
  const side = plot.cells + 1;
  const grid = new Float32Array(side * side);
  for (let row = 0; row < side; row++) {
    for (let column = 0; column < side; column++) grid[row * side + column] = vertexValue(plot, column, row);
  }
  return grid;
}

/** The least and the greatest of some heights, leaving out no-data. Without any, the first exceeds the second. */
export function heightRange(heights: Float32Array): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (const height of heights) {
    if (height < low) low = height;
    if (height > high) high = height;
  }
  return [low, high];
}
