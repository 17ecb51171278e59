import { ENCODINGS, HIGHEST, LOWEST } from '../encodings.js';
import type { RgbEncoding } from '../index.js';

/** An error that trying again would not mend. */
export function permanentError(message: string): Error {
  return Object.assign(new Error(`far-shade: ${message}`), { permanent: true });
}

/** One map tile's heights in metres, north row first, or `null` if the server has no such tile. */
export async function fetchHeights(
  url: string,
  encoding: RgbEncoding,
  init: RequestInit,
): Promise<Float32Array | null> {
  // Errors end up in logs, and a query often holds a key.
  const name = url.split('?')[0];
  const failed = (cause: Error): never => {
    throw new Error(`far-shade: ${name} did not load: ${cause.message}`, { cause });
  };
  const response = await fetch(url, init).catch(failed);
  const body = await response.blob().catch(failed);
  const { ok, status } = response;
  if (status === 404 || (ok && body.size === 0)) return null;
  if (status >= 500 || status === 408 || status === 429) failed(new Error(`HTTP ${status}`));
  if (!ok) throw permanentError(`${name} was refused: HTTP ${status}`);

  const bitmap = await createImageBitmap(body, { colorSpaceConversion: 'none', premultiplyAlpha: 'none' }).catch(() =>
    failed(new Error(`expected a PNG or WebP image, got ${body.size} bytes of ${body.type || 'unknown type'}`)),
  );
  try {
    const { width, height } = bitmap;
    if (width !== height || !Number.isInteger(Math.log2(width)) || width > 1024) {
      throw permanentError(`${name}: expected a square of 256, 512 or 1024 pixels, got ${width} × ${height}`);
    }
    return toHeights(await readPixels(bitmap), encoding, name);
  } finally {
    bitmap.close();
  }
}

interface Pixels {
  bytes: Uint8Array;
  /** Red's place among a pixel's four bytes. */
  red: number;
}

/** A video frame gives the bytes as they are. A canvas would multiply them by alpha. */
async function readPixels(bitmap: ImageBitmap): Promise<Pixels> {
  const frame = new VideoFrame(bitmap, { timestamp: 0 });
  try {
    const bytes = new Uint8Array(frame.allocationSize());
    await frame.copyTo(bytes);
    return { bytes, red: frame.format?.startsWith('BGR') ? 2 : 0 };
  } finally {
    frame.close();
  }
}

/** Black and impossible heights are no data. Impossible heights that vary like terrain mean another encoding. */
function toHeights({ bytes, red }: Pixels, encoding: RgbEncoding, name: string): Float32Array {
  const { scale, base } = ENCODINGS[encoding];
  const heights = new Float32Array(bytes.length / 4);
  let [possible, impossibleRuns, lastImpossible] = [0, 0, 0];
  for (let i = 0; i < heights.length; i++) {
    const colour = (bytes[4 * i + red] << 16) | (bytes[4 * i + 1] << 8) | bytes[4 * i + 2 - red];
    const height = colour * scale + base;
    const isGround = colour !== 0 && height >= LOWEST && height <= HIGHEST;
    heights[i] = isGround ? height : Number.NaN;
    if (isGround) possible++;
    else if (height !== lastImpossible) {
      impossibleRuns++;
      lastImpossible = height;
    }
  }
  if (impossibleRuns > Math.max(possible, Math.sqrt(heights.length))) {
    throw permanentError(
      `encoding: read as '${encoding}', ${name} has heights such as ${Math.round(lastImpossible)} m`,
    );
  }
  return heights;
}
