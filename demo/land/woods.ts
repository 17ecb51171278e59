import { smoothstep } from 'three/src/math/MathUtils.js';
import { chance, noise } from './chance.js';
import { LAKE_LEVEL } from './mountains.js';
import { forEachSample, type Plot, valueAt, vertexHeight, vertexWoods } from './plot.js';

/** Metres from the ground to the roof of a closed forest. */
export const CANOPY_HEIGHT = 18;
/** A crown's radius as a share of its tree's height. */
export const CROWN_RADIUS = 0.21;
/** Metres between the trees of a closed forest. */
const TREE_SPACING = 9;
const TREE_LINE = 2150;

/** How thickly trees stand, 0..1. `tilt` is the sine of the ground's slope. */
function density(x: number, z: number, height: number, tilt: number): number {
  if (height < LAKE_LEVEL + 1.5 || height > TREE_LINE) return 0;
  const patches = noise(x / 1300 - 40, z / 1300) + 0.6 * noise(x / 370, z / 370 + 80) + 0.35 * noise(x / 110, z / 110);
  // Level ground is grazed, and woods thin out toward the tree line.
  const liking = patches + smoothstep(tilt, 0.1, 0.45) - 0.45 - 2.8 * smoothstep(height, TREE_LINE - 550, TREE_LINE);
  const loners = 0.012 * (1 - smoothstep(height, TREE_LINE - 400, TREE_LINE));
  return Math.max(smoothstep(liking, -0.2, 0.4) ** 2, loners) * (1 - smoothstep(tilt, 0.68, 0.8));
}

/** Fills in the woods' density over a bare plot. */
export function growWoods(plot: Plot): void {
  const { surface, heights } = plot;
  const side = 2 * plot.cells + 1;
  forEachSample({ ...plot, cells: side - 1 }, (at, x, z) => {
    const height = heights[(Math.floor(at / side) + 1) * (side + 2) + (at % side) + 1];
    const tilt = Math.sqrt((surface[4 * at] - 127.5) ** 2 + (surface[4 * at + 1] - 127.5) ** 2) / 127.5;
    surface[4 * at + 2] = 255 * density(x, z, height, tilt);
  });
}

/** The plot's trees. They stand on one jittered grid, so a finer plot finds the same trees in the same places. */
export function plantTrees(plot: Plot): Float32Array {
  const { originX, originZ, size } = plot;
  const trees: number[] = [];
  for (let j = Math.floor(originZ / TREE_SPACING); j * TREE_SPACING < originZ + size; j++) {
    for (let i = Math.floor(originX / TREE_SPACING); i * TREE_SPACING < originX + size; i++) {
      const x = (i + chance(i, j, 101)) * TREE_SPACING;
      const z = (j + chance(i, j, 102)) * TREE_SPACING;
      if (x < originX || z < originZ || x >= originX + size || z >= originZ + size) continue;
      if (chance(i, j, 103) >= valueAt(plot, vertexWoods, x, z)) continue;
      const ground = valueAt(plot, vertexHeight, x, z);
      if (ground < LAKE_LEVEL + 1) continue;
      const vigour = 1 - 0.45 * smoothstep(ground, TREE_LINE - 500, TREE_LINE);
      trees.push(x, z, CANOPY_HEIGHT * vigour * (0.7 + 0.9 * chance(i, j, 104)));
    }
  }
  return new Float32Array(trees);
}
