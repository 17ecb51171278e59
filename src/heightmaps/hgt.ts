import { degreesToMetres } from './cell-size.js';
import { checkSize, clearNoData, IN_METRES, type Raster, truncated, viewOf } from './raster.js';
import { readSamples, SAMPLE_READERS } from './samples.js';
import type { ReadOptions } from './types.js';

const VOID = -32768;

/** A tile spans one degree, edges included, in whole arc seconds or whole parts of one. */
function findSize(length: number): [number, number] {
  // Beyond 50° of latitude, some one-second tiles keep every second column.
  if (length === 2 * 1801 * 3601) return [1801, 3601];
  const cells = Math.sqrt(length / 2) - 1;
  if (Number.isInteger(cells) && cells > 0 && (3600 % cells === 0 || cells % 3600 === 0)) return [cells + 1, cells + 1];
  throw truncated(`expected 2884802 bytes (1201 × 1201) or 25934402 (3601 × 3601) in an .hgt file, got ${length}`);
}

export function readHgt(bytes: Uint8Array, { name = '' }: ReadOptions): Raster {
  const [width, height] = findSize(bytes.length);
  checkSize(width, height);
  const values = readSamples(new Float32Array(width * height), SAMPLE_READERS.int16, viewOf(bytes), 0, 2, false);
  clearNoData(values, VOID);
  // The name gives the south-west corner.
  const corner = [...name.matchAll(/([NS])(\d\d)_?[EW]\d{3}/gi)].at(-1);
  const cellSize = corner
    ? degreesToMetres(1 / (width - 1), 1 / (height - 1), (/S/i.test(corner[1]) ? -1 : 1) * Number(corner[2]) + 0.5)
    : 'its `name` does not state its latitude, as N42E001.hgt does';
  return { width, height, values, cellSize, toMetres: IN_METRES };
}
