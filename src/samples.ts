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
  const size = 0x7fffffff;
  // The masks change nothing, but tell the compiler that no sum can overflow.
  const most = floatBits[0] & size;
  const end = to & 0x3fffffff;
  let signs = floatBits[0];
  for (let i = from & 0x3fffffff; i < end; i += 8) {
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

/** Copies a list up to the first thing that is no number, such as the null that JSON has for NaN. Returns its index. */
function copyNumbers(list: ArrayLike<number>, floats: Float32Array, at: number): number {
  for (let index = 0; index < list.length; index++) {
    const value = list[index];
    if (typeof value !== 'number') return index;
    floats[at + index] = value;
  }
  return list.length;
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
  let bad = length;
  if (ArrayBuffer.isView(samples) && typeof samples[0] === 'number') floats.set(samples, at);
  else bad = copyNumbers(samples, floats, at);
  if (bad === length) {
    const quick = at + (length & ~7);
    const from = allWithin(bits, at, quick, Math.min(-low, high)) ? quick : at;
    bad = firstOutside(floats, from, at + length, Math.fround(low), Math.fround(high)) - at;
    if (bad < 0) return;
  }
  refuse(`${field}[${bad}]`, `metres from ${low} to ${+high.toFixed(2)}, or NaN for no data`, samples[bad]);
}
