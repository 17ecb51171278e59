// The exact answer, on the very triangles that are drawn. It shares no code with far-shade.
import type { Grid } from '../harness/index.js';

const SUN_RADIUS = (0.267 * Math.PI) / 180;

/** Metres. Each cell is two triangles, split from its north-east corner to its south-west. */
export function meshHeight({ width, height, cellSize, heights }: Grid, x: number, z: number): number {
  const [u, v] = [x / cellSize, z / cellSize];
  const i = Math.max(0, Math.min(Math.floor(u), width - 2));
  const j = Math.max(0, Math.min(Math.floor(v), height - 2));
  const a = u - i;
  const b = v - j;
  const at = j * width + i;
  const east = heights[at + 1];
  const south = heights[at + width];
  if (a + b <= 1) return heights[at] * (1 - a - b) + east * a + south * b;
  return heights[at + width + 1] * (a + b - 1) + east * (1 - b) + south * (1 - a);
}

/**
 * The skyline's angle in radians, from the ground at (x, z) toward the level unit vector (dx, dz). Along a ray the ground
 * is straight between edges, so the skyline is at one of them, and every edge is tried until `summit`, the grid's greatest height, could not rise above it.
 */
export function skyline(grid: Grid, summit: number, x: number, z: number, dx: number, dz: number): number {
  const { width, height, cellSize } = grid;
  const y = meshHeight(grid, x, z);
  const toBorder = (from: number, rate: number, samples: number): number =>
    rate ? ((rate > 0 ? (samples - 1) * cellSize : 0) - from) / rate : Infinity;
  const end = Math.min(toBorder(x, dx, width), toBorder(z, dz, height));
  let steepest = -Infinity;
  // Edges lie where x, z or x + z is a multiple of the cell.
  for (const [from, rate] of [
    [x, dx],
    [z, dz],
    [x + z, dx + dz],
  ]) {
    if (!rate) continue;
    const step = cellSize / Math.abs(rate);
    const first = ((Math.floor(from / cellSize) + +(rate > 0)) * cellSize - from) / rate;
    for (let t = first < 1e-6 ? first + step : first; t <= end && y + steepest * t <= summit; t += step) {
      const slope = (meshHeight(grid, x + dx * t, z + dz * t) - y) / t;
      if (slope > steepest) steepest = slope;
    }
  }
  return Math.atan(steepest);
}

/** Share of the sun's disc above a skyline, with the sun's elevation in degrees. */
export function sunShare(skylineAngle: number, elevation: number): number {
  const s = Math.max(-1, Math.min(1, ((elevation * Math.PI) / 180 - skylineAngle) / SUN_RADIUS));
  return 0.5 + (s * Math.sqrt(1 - s * s) + Math.asin(s)) / Math.PI;
}
