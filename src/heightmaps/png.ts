import { decoding, loadPng } from './decoders.js';
import { readPixels } from './pixels.js';
import { checkSize, type Raster, textAt, truncated, viewOf } from './raster.js';
import type { ReadOptions } from './types.js';

const SIGNATURE_BYTES = 8;
/** A chunk's length, type and checksum. */
const FRAME_BYTES = 12;

/** The file without profiles, transparency or text, so that none of them can alter a height or stop the read. */
function criticalChunks(bytes: Uint8Array): Uint8Array {
  const view = viewOf(bytes);
  const kept = bytes.slice();
  let length = SIGNATURE_BYTES;
  for (let at = SIGNATURE_BYTES; at + FRAME_BYTES <= bytes.length; ) {
    const type = textAt(bytes, at + 4, 4);
    const end = at + FRAME_BYTES + view.getUint32(at);
    if (end > bytes.length) break;
    if (type === 'IHDR' && end - at > 20) checkSize(view.getUint32(at + 8), view.getUint32(at + 12));
    if (['IHDR', 'PLTE', 'IDAT', 'IEND'].includes(type)) {
      kept.copyWithin(length, at, end);
      length += end - at;
    }
    if (type === 'IEND') return kept.subarray(0, length);
    at = end;
  }
  throw truncated(`expected a PNG that closes with an IEND chunk, got none in ${bytes.length} bytes`);
}

export async function readPng(bytes: Uint8Array, options: ReadOptions): Promise<Raster> {
  const file = criticalChunks(bytes);
  const [depth, colourType, , , interlaced] = file.subarray(24, 29);
  // fast-png takes such a file's packed samples for whole bytes.
  if (interlaced && depth < 8) {
    throw new Error(`expected 8 or 16 bits in an interlaced PNG, got ${depth}. Save it without interlacing`);
  }
  const { decode, convertIndexedToRgb } = await loadPng();
  const pixels = await decoding(() => {
    const image = decode(file, { checkCrc: true });
    const { width, height } = image;
    if (colourType !== 3 && depth >= 8) return { ...image, max: 2 ** depth - 1 };
    const greys = Array.from({ length: 2 ** depth }, (_, i) => [(i * 255) / (2 ** depth - 1)]);
    const palette = colourType === 3 ? image.palette : greys;
    const data = convertIndexedToRgb({ ...image, palette });
    return { width, height, data, channels: data.length / (width * height), max: 255 };
  });
  return readPixels(pixels, options);
}
