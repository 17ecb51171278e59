import { Box3, Vector3 } from 'three/webgpu';
import { type Plot, valueAt, vertexHeight } from '../land/plot.js';
import type { Patch } from './batch.js';

/** Groves a side in a plot. */
const GROVES = 4;

/** A plot's trees in small square patches. An instance is a tree's foot in the world, and its height. */
export function grovesOf(plot: Plot): Patch[] {
  const { trees, originX, originZ, size } = plot;
  if (!trees) return [];
  const groves = Array.from({ length: GROVES * GROVES }, () => ({ floats: [] as number[], box: new Box3() }));
  const part = (metres: number): number => Math.min(Math.floor((metres / size) * GROVES), GROVES - 1);
  const foot = new Vector3();
  for (let at = 0; at < trees.length; at += 3) {
    const x = trees[at];
    const z = trees[at + 1];
    const { floats, box } = groves[part(z - originZ) * GROVES + part(x - originX)];
    box.expandByPoint(foot.set(x, valueAt(plot, vertexHeight, x, z), z));
    floats.push(x, foot.y, z, trees[at + 2]);
  }
  return groves
    .filter(({ floats }) => floats.length > 0)
    .map(({ floats, box }) => ({ instances: new Float32Array(floats), box: roundCrowns(box) }));
}

/** Grows a box round trees' feet to hold the tallest and widest of trees. */
export function roundCrowns(feet: Box3): Box3 {
  const box = feet.clone().expandByScalar(10);
  box.max.y += 25;
  return box;
}
