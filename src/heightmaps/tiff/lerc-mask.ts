import { viewOf } from '../raster.js';

/**
 * A LERC2 blob's valid pixels, one bit each from the high end, or nothing if all are valid. LERC stores NaN in this
 * mask, and geotiff drops it, which would leave such ground at 0 m.
 */
export function readLercMask(blob: Uint8Array): Uint8Array | undefined {
  const view = viewOf(blob);
  const version = view.getInt32(6, true);
  const sizeAt = version >= 3 ? 14 : 10;
  const pixels = view.getInt32(sizeAt, true) * view.getInt32(sizeAt + 4, true);
  const validCountAt = sizeAt + (version >= 4 ? 12 : 8);
  if (view.getInt32(validCountAt, true) >= pixels) return undefined;
  const mask = new Uint8Array(Math.ceil(pixels / 8));
  const start = validCountAt + 44;
  const end = start + view.getInt32(start - 4, true);
  // Runs: a positive count of literal bytes, or a negative count of one byte. The last two bytes close the list.
  for (let at = start, filled = 0; at + 2 < end; ) {
    const count = view.getInt16(at, true);
    if (count > 0) mask.set(blob.subarray(at + 2, at + 2 + count), filled);
    else mask.fill(blob[at + 2], filled, filled - count);
    at += 2 + Math.max(count, 1);
    filled += Math.abs(count);
  }
  return mask;
}
