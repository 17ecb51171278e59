import { ENCODINGS, HIGHEST, LOWEST } from '../encodings.js';
import type { RgbEncoding } from '../index.js';
import { MissingOptionError } from './options.js';
import { NO_CELL_SIZE, type Raster } from './raster.js';
import type { ReadOptions } from './types.js';

/** A decoded image: grey or red, green and blue, then perhaps alpha, which is never read. */
export interface Pixels {
  width: number;
  height: number;
  channels: number;
  /** The value of a full channel: 255 or 65535. */
  max: number;
  data: ArrayLike<number>;
}

/** Public tile sets have the odd wild pixel. */
const MOST_WILD = 0.01;

function isGrey({ channels, data }: Pixels): boolean {
  for (let at = 0; at < data.length; at += channels) {
    if (data[at] !== data[at + 1] || data[at] !== data[at + 2]) return false;
  }
  return true;
}

/** Picks the encoding that gives heights found on Earth, and clears the few that are not. */
function inferEncoding(colours: Float32Array): RgbEncoding {
  for (const [name, { scale, base }] of Object.entries(ENCODINGS)) {
    const [low, high] = [(LOWEST - base) / scale, (HIGHEST - base) / scale];
    let [tame, wild] = [0, 0];
    for (let i = 0; i < colours.length; i++) {
      if (colours[i] < low || colours[i] > high) wild++;
      else if (colours[i] >= low) tame++;
    }
    if (wild > MOST_WILD * tame) continue;
    for (let i = 0; wild > 0 && i < colours.length; i++) {
      if (colours[i] < low || colours[i] > high) colours[i] = Number.NaN;
    }
    return name as RgbEncoding;
  }
  throw new MissingOptionError(
    ['encoding'],
    'its colours are not grey, and give no heights on Earth as Terrarium or as Terrain-RGB. If it is not just a picture, give `encoding`',
  );
}

export function readPixels(pixels: Pixels, options: ReadOptions): Raster {
  const { width, height, channels, max, data } = pixels;
  const values = new Float32Array(width * height);
  const raster = { width, height, values, cellSize: NO_CELL_SIZE };
  if (channels < 3 || (!options.encoding && isGrey(pixels))) {
    for (let i = 0; i < values.length; i++) values[i] = data[i * channels];
    return { ...raster, fullScale: max };
  }
  const shift = max > 255 ? 8 : 0;
  for (let i = 0, at = 0; i < values.length; i++, at += channels) {
    const colour = ((data[at] >> shift) << 16) | ((data[at + 1] >> shift) << 8) | (data[at + 2] >> shift);
    // Tilers leave black or white where they have no data.
    values[i] = colour === 0 || colour === 0xffffff ? Number.NaN : colour;
  }
  return { ...raster, toMetres: ENCODINGS[options.encoding ?? inferEncoding(values)] };
}
