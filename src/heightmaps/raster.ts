import type { HeightUnit } from './types.js';

/** What each format's reader finds. `readHeightmap` completes it from the options. */
export interface Raster {
  width: number;
  height: number;
  /** As stored, with NaN for no data. */
  values: Float32Array;
  /** Metres `[x, z]`, or a clause that says why the file gives none. */
  cellSize: [number, number] | string;
  /** A value `v` is `v × scale + base` metres. Absent where the file does not say. */
  toMetres?: { scale: number; base: number };
  /** The value that the top of `heightRange` stands for. Absent where that option has no meaning. */
  fullScale?: number;
}

export const IN_METRES = { scale: 1, base: 0 };
export const NO_CELL_SIZE = 'it does not state its cell size';
export const METRES_PER: Record<HeightUnit, number> = { m: 1, ft: 0.3048, 'us-ft': 1200 / 3937 };

/** 1 GiB of heights. */
export const MAX_SAMPLES = 16384 ** 2;

/** Call it with a header's figures, before anything of that size is made. */
export function checkSize(width: number, height: number): void {
  if (![width, height].every((side) => Number.isInteger(side) && side > 0)) {
    throw new Error(`expected a width and a height that are whole and positive, got ${width} × ${height}`);
  }
  if (width * height > MAX_SAMPLES) {
    throw new Error(
      `too large: expected at most ${MAX_SAMPLES} samples (16384 × 16384), got ${width} × ${height}. Crop or resample it`,
    );
  }
}

export function truncated(detail: string): Error {
  return new Error(`the file is truncated or damaged: ${detail}`);
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** One character for each byte, for signatures and messages. */
export function textAt(bytes: Uint8Array, start: number, length: number): string {
  return Reflect.apply(String.fromCharCode, null, bytes.subarray(start, start + length));
}

/** Files that have lost their no-data value on the way through some tool still hold one of these. */
const USUAL_MARKS = [-9999, -32767, -32768, -99999];

/** Turns into NaN the declared no-data value, or else the usual ones, and floats near the end of their range. */
export function clearNoData(values: Float32Array, declared?: number): void {
  const mark = Math.fround(declared ?? Number.NaN);
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    const usual = declared === undefined && value <= -9999 && USUAL_MARKS.includes(value);
    if (value === mark || usual || Math.abs(value) > 1e30) values[i] = Number.NaN;
  }
}

/** Terrain editors export floats from 0 to 1, which are shares of a range and not metres. */
export function floatScale(values: Float32Array): Pick<Raster, 'toMetres' | 'fullScale'> {
  return values.some((value) => value < -0.01 || value > 1.01) ? { toMetres: IN_METRES } : { fullScale: 1 };
}
