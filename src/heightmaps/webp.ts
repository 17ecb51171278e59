import { decoding, loadWebp } from './decoders.js';
import { readPixels } from './pixels.js';
import { type Raster, textAt, truncated, viewOf } from './raster.js';
import type { ReadOptions } from './types.js';

/** Lossless WebP holds at most 16384 pixels a side, so its size needs no check. */
function checkLossless(bytes: Uint8Array): void {
  const view = viewOf(bytes);
  const length = view.getUint32(4, true) + 8;
  if (length > bytes.length) throw truncated(`expected ${length} bytes of WebP, got ${bytes.length}`);
  for (let at = 12; at + 8 <= length; at += 8 + 2 * Math.ceil(view.getUint32(at + 4, true) / 2)) {
    const type = textAt(bytes, at, 4);
    if (type === 'VP8L') return;
    if (type === 'VP8 ') throw new Error('expected a lossless WebP, got a lossy one, whose colours are not heights');
  }
  throw new Error('expected a WebP with one still, lossless image, got none');
}

/** A browser's own decoder will not do: a canvas multiplies colours by alpha, and some add noise against tracking. */
export async function readWebp(bytes: Uint8Array, options: ReadOptions): Promise<Raster> {
  checkLossless(bytes);
  const decode = await loadWebp();
  const { width, height, data } = await decoding(() => decode(bytes.slice().buffer));
  return readPixels({ width, height, data, channels: 4, max: 255 }, options);
}
