import { createNoise2D, type NoiseFunction2D } from 'simplex-noise';
import { seededRandom } from 'three/src/math/MathUtils.js';

/** A number in 0..1 that depends only on three integers, so that every tile and worker agrees on it. */
export function chance(i: number, j: number, salt: number): number {
  let bits = Math.imul(i, 0x27d4eb2d) ^ Math.imul(j, 0x165667b1) ^ Math.imul(salt, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

seededRandom(11);
/** Simplex noise in −1..1, the same on every visit. */
export const noise: NoiseFunction2D = createNoise2D(() => seededRandom());
