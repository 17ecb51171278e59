import { type Dab, deriveSurface, forEachSample, HIGHEST, type Plot, type Square, surveyed } from './plot.js';

export function touches({ x, z, radius }: Dab, square: Square): boolean {
  const { originX, originZ, size } = surveyed(square);
  return Math.max(Math.abs(x - originX - size / 2), Math.abs(z - originZ - size / 2)) < size / 2 + radius;
}

/** Changes the plot as the dabs say. */
export function applyDabs(plot: Plot, dabs: readonly Dab[]): void {
  for (const dab of dabs) (dab.tool === 'raise' ? raise : fell)(plot, dab);
  if (dabs.length > 0) deriveSurface(plot);
}

/** 1 at the dab's centre, falling to 0 at its rim. */
function nearness(dab: Dab, x: number, z: number): number {
  return Math.max(0, 1 - ((x - dab.x) ** 2 + (z - dab.z) ** 2) / dab.radius ** 2);
}

function raise(plot: Plot, dab: Dab): void {
  forEachSample(surveyed(plot), (at, x, z) => {
    plot.heights[at] = Math.min(plot.heights[at] + dab.rise * nearness(dab, x, z) ** 3, HIGHEST);
  });
}

function fell(plot: Plot, dab: Dab): void {
  forEachSample({ ...plot, cells: 2 * plot.cells }, (at, x, z) => {
    if (nearness(dab, x, z) > 0) plot.surface[4 * at + 2] = 0;
  });
  plot.trees &&= plot.trees.filter((_, at, trees) => {
    const tree = at - (at % 3);
    return nearness(dab, trees[tree], trees[tree + 1]) === 0;
  });
}
