import { between, checkNames, finite, positive, refuse, whole } from '../checks.js';
import { ENCODINGS } from '../encodings.js';
import type { RgbEncoding } from '../index.js';
import { fetchHeights, permanentError } from './elevation-image.js';
import { createImageCache } from './image-cache.js';
import { footprintOf, type Mosaic, mosaicAround, paste, resample } from './mercator.js';
import type { Place } from './place.js';
import type { Square } from './quadtree.js';

export interface ElevationTilesOptions {
  /** An address with `{z}`, `{x}` and `{y}` in it, or a function that makes one. `y` counts from the north. */
  url: string | ((z: number, x: number, y: number) => string);
  /** How the images' colours spell heights. */
  encoding: RgbEncoding;
  /** Where terrain (0, 0) is: from `createPlace`. */
  place: Place;
  /** The coarsest zoom that the server has. Default 0. */
  minZoom?: number;
  /** The finest zoom that the server has. Default 15. */
  maxZoom?: number;
  /** Milliseconds that one image may take. Default 30,000. */
  timeout?: number;
  /** Passed to `fetch`: headers, credentials. */
  fetchOptions?: Omit<RequestInit, 'signal'>;
}

/** Gives `cells + 1` heights a side in metres for any square, NaN for no data, or `null` if it has none at all. */
export type ElevationLoader = (square: Square, signal?: AbortSignal) => Promise<{ heights: Float32Array } | null>;

const OPTION_NAMES: (keyof ElevationTilesOptions)[] = [
  'url',
  'encoding',
  'place',
  'minZoom',
  'maxZoom',
  'timeout',
  'fetchOptions',
];
/** A square is never made of more pixels a side than this, or than twice its cells. */
const WIDEST_MOSAIC = 2048;

/** A loader for `streamTerrain` that reads a server's Web Mercator elevation images and lays them out in true metres. */
export function elevationTiles(options: ElevationTilesOptions): ElevationLoader {
  checkNames('elevationTiles options', options, OPTION_NAMES);
  const { encoding, place, fetchOptions } = options;
  const urlOf = addressMaker(options.url);
  if (!Object.hasOwn(ENCODINGS, encoding)) refuse('encoding', "'terrarium' or 'terrain-rgb'", encoding);
  if (!place?.toGeographic) refuse('place', 'the result of createPlace', place);
  const minZoom = whole('minZoom', options.minZoom ?? 0, 0, 24);
  const maxZoom = whole('maxZoom', options.maxZoom ?? Math.max(15, minZoom), minZoom, 24);
  const timeout = between('timeout', options.timeout ?? 30_000, 1, 2 ** 31 - 1);
  const cache = createImageCache((url, signal) =>
    fetchHeights(url, encoding, { ...fetchOptions, signal: AbortSignal.any([signal, AbortSignal.timeout(timeout)]) }),
  );
  /** Pixels a side of the server's images, which the first one tells. */
  let serverSide: number | undefined;

  function imagesIn({ left, top, width, height }: Mosaic, zoom: number, side: number) {
    const count = 2 ** zoom;
    const images: { url: string; column: number; row: number }[] = [];
    for (let row = Math.max(0, Math.floor(top / side)); row < count && row * side < top + height; row++) {
      for (let column = Math.floor(left / side); column * side < left + width; column++) {
        images.push({ url: urlOf(zoom, ((column % count) + count) % count, row), column, row });
      }
    }
    return images;
  }

  return async function loadSquare(square, signal = new AbortController().signal) {
    finite('originX', square?.originX);
    finite('originZ', square.originZ);
    const cells = whole('cells', square.cells, 1, 4096);
    const cellSize = positive('size', square.size) / cells;
    const footprint = footprintOf(place, square);
    const side = serverSide ?? 256;
    const fitting = Math.round(Math.log2(footprint.worldSize / (side * cellSize)));
    const zoom = Math.max(minZoom, Math.min(maxZoom, fitting));
    const mosaic = mosaicAround(footprint, side * 2 ** zoom);
    const widest = Math.max(WIDEST_MOSAIC, 2 * cells);
    if (zoom > fitting && mosaic.width > widest) {
      const got = `${mosaic.width} at zoom ${zoom}`;
      throw permanentError(`minZoom: expected at most ${widest} pixels across ${square.size} m of ground, got ${got}`);
    }

    let pixels: Float32Array | undefined;
    // One image at a time, so that a bound on tiles in flight is a bound on requests. Those that no other tile is
    // fetching go first, or tiles would all wait for the same one.
    for (const images = imagesIn(mosaic, zoom, side); images.length > 0; ) {
      const unclaimed = images.findIndex(({ url }) => !cache.has(url));
      const [{ url, column, row }] = images.splice(Math.max(0, unclaimed), 1);
      const image = await cache.get(url, signal);
      if (!image) continue;
      const imageSide = Math.sqrt(image.length);
      serverSide ??= imageSide;
      if (imageSide !== serverSide) {
        throw permanentError(`zoom ${zoom}: expected images of ${serverSide} pixels like the first, got ${imageSide}`);
      }
      if (side !== serverSide) break;
      pixels ??= new Float32Array(mosaic.width * mosaic.height).fill(Number.NaN);
      paste(mosaic, pixels, image, column, row);
    }
    if (side !== (serverSide ?? side)) return loadSquare(square, signal);
    return pixels ? { heights: resample(footprint, mosaic, pixels, cells) } : null;
  };
}

function addressMaker(url: ElevationTilesOptions['url']): (z: number, x: number, y: number) => string {
  if (typeof url === 'function') return url;
  if (typeof url !== 'string' || !['{z}', '{x}', '{y}'].every((part) => url.includes(part))) {
    refuse('url', 'an address with {z}, {x} and {y} in it, or a function', url);
  }
  return (z, x, y) => url.replaceAll('{z}', `${z}`).replaceAll('{x}', `${x}`).replaceAll('{y}', `${y}`);
}
