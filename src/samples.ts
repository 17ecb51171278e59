import { type Check, refuse, whole } from './checks.js';
import type { Chunk } from './staging.js';

export const cellCount: Check = (field, value) => whole(field, value, 1, 4096);

export function checkGrid(field: string, samples: ArrayLike<number>, cellsX: number, cellsZ: number): void {
  if (samples?.length !== (cellsX + 1) * (cellsZ + 1)) {
    refuse(
      field,
      `${cellsX + 1} × ${cellsZ + 1} = ${(cellsX + 1) * (cellsZ + 1)} samples, which is cells + 1 a side`,
      samples,
    );
  }
}

const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

/**
 * Whether no float's magnitude passes a limit, and none is NaN. Floats order as their bits do, and eight at a time with
 * no branch takes half the time of comparing them. `from` to `to` is a multiple of 8 long.
 */
function allWithin(bits: Int32Array, from: number, to: number, limit: number): boolean {
  float[0] = limit;
  const most = floatBits[0];
  const size = 0x7fffffff;
  let signs = most;
  for (let i = from; i < to; i += 8) {
    signs |=
      (most - (bits[i] & size)) |
      (most - (bits[i + 1] & size)) |
      (most - (bits[i + 2] & size)) |
      (most - (bits[i + 3] & size)) |
      (most - (bits[i + 4] & size)) |
      (most - (bits[i + 5] & size)) |
      (most - (bits[i + 6] & size)) |
      (most - (bits[i + 7] & size));
  }
  return signs >= 0;
}

/** The index of the first float outside a range, or −1. NaN is inside. */
function firstOutside(floats: Float32Array, from: number, to: number, low: number, high: number): number {
  for (let index = from; index < to; index++) {
    if (floats[index] < low || floats[index] > high) return index;
  }
  return -1;
}

/** Copies samples to staging as floats, and checks that each is NaN or in a range. */
export function stageGrid(
  field: string,
  samples: ArrayLike<number>,
  { floats, bits }: Chunk,
  at: number,
  low: number,
  high: number,
): void {
  const { length } = samples;
  let bad = 0;
  // Copying would turn the null that JSON has for NaN into 0.
  if (ArrayBuffer.isView(samples) && typeof samples[0] === 'number') bad = length;
  while (bad < length && typeof samples[bad] === 'number') bad++;
  if (bad === length) {
    floats.set(samples, at);
    const quick = at + (length & ~7);
    const from = allWithin(bits, at, quick, Math.min(-low, high)) ? quick : at;
    bad = firstOutside(floats, from, at + length, Math.fround(low), Math.fround(high)) - at;
    if (bad < 0) return;
  }
  refuse(`${field}[${bad}]`, `metres from ${low} to ${+high.toFixed(2)}, or NaN for no data`, samples[bad]);
}
