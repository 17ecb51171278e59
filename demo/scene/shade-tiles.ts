import type { Tile } from 'far-shade';
import { type Plot, vertexGrid, vertexHeight, vertexWoods } from '../land/plot.js';
import { CANOPY_HEIGHT, CROWN_RADIUS } from '../land/woods.js';

/** Share of sunlight that a crown stops. */
const CROWN_STRENGTH = 0.9;

/** A plot as far-shade takes it: the heights of its mesh, and its trees one by one or as a canopy. */
export function shadeTile(plot: Plot, lakeLevel: number): Tile {
  const { originX, originZ, size, cells, trees } = plot;
  // Shadows fall on a lake's surface, not on its bed.
  const heights = vertexGrid(plot, vertexHeight).map((height) => Math.max(height, lakeLevel));
  return { originX, originZ, size, cells, heights, canopies: trees ? crowns(trees) : canopy(plot) };
}

function crowns(trees: Float32Array): Float32Array {
  const packed = new Float32Array((trees.length / 3) * 5);
  for (let from = 0, to = 0; from < trees.length; from += 3, to += 5) {
    packed[to] = trees[from];
    packed[to + 1] = trees[from + 1];
    packed[to + 2] = CROWN_RADIUS * trees[from + 2];
    packed[to + 3] = CROWN_STRENGTH;
    packed[to + 4] = trees[from + 2];
  }
  return packed;
}

function canopy(plot: Plot): Tile['canopies'] {
  const heights = vertexGrid(plot, vertexWoods).map((density) => (density > 0.2 ? density * CANOPY_HEIGHT : 0));
  return heights.some((height) => height > 0) ? { heights, strength: 0.6 } : undefined;
}
