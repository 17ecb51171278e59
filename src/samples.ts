import { type Check, refuse, whole } from './checks.js';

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

/** The index of the first float outside a range, or −1. NaN is inside. */
function firstOutside(floats: Float32Array, from: number, to: number, low: number, high: number): number {
  for (let index = from; index < to; index++) {
    if (floats[index] < low || floats[index] > high) return index;
  }
  return -1;
}

/** Copies samples to `chunk` as floats, and checks that each is NaN or in a range. */
export function stageGrid(
  field: string,
  samples: ArrayLike<number>,
  chunk: Float32Array,
  at: number,
  low: number,
  high: number,
): void {
  // Copying would turn the null that JSON has for NaN into 0.
  let bad =
    ArrayBuffer.isView(samples) && typeof samples[0] === 'number'
      ? -1
      : Array.prototype.findIndex.call(samples, (sample) => typeof sample !== 'number');
  if (bad < 0) {
    chunk.set(samples, at);
    bad = firstOutside(chunk, at, at + samples.length, Math.fround(low), Math.fround(high));
    if (bad < 0) return;
    bad -= at;
  }
  refuse(`${field}[${bad}]`, `metres from ${low} to ${+high.toFixed(2)}, or NaN for no data`, samples[bad]);
}
