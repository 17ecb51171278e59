import type { RgbEncoding } from './types.js';

/** Red, green and blue are one 24-bit number `c`, which a float holds exactly. It means `c × scale + base` metres. */
export const ENCODINGS: Record<RgbEncoding, { scale: number; base: number }> = {
  terrarium: { scale: 1 / 256, base: -32768 },
  'terrain-rgb': { scale: 0.1, base: -10000 },
};

/** Metres. No ground on Earth lies outside these, and no colour lies between them in both encodings. */
export const LOWEST = -11000;
export const HIGHEST = 9000;
