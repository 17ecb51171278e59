import type { Place } from './place.js';
import type { Square } from './quadtree.js';
import { DEGREE, EQUATOR_RADIUS } from './wgs84.js';

/** Web Mercator ends at 85.05°. Beyond this its y is only kept finite. */
const LAST_LATITUDE = 85.1;
/** The projection is worked out this many times across a square, and is straight enough in between. */
const SPANS = 16;

/** Where a square of terrain lies on the Web Mercator map, which runs from 0 to 1 eastward and southward. */
export interface Footprint {
  /** `SPANS + 1` points a side. It runs on past 0 and 1 at the antimeridian. */
  u: Float64Array;
  v: Float64Array;
  /** Metres that the whole map would span at the square's scale. */
  worldSize: number;
}

/** A block of the map's pixels, as heights in metres. */
export interface Mosaic {
  /** Pixels across the whole map. */
  worldPixels: number;
  left: number;
  top: number;
  width: number;
  height: number;
}

export function footprintOf(place: Place, { originX, originZ, size }: Square): Footprint {
  const at = (column: number, row: number) => {
    const point = place.toGeographic({ x: originX + (size * column) / SPANS, z: originZ + (size * row) / SPANS });
    const latitude = Math.max(-LAST_LATITUDE, Math.min(LAST_LATITUDE, point.latitude)) * DEGREE;
    return { latitude, turns: point.longitude / 360 };
  };
  const centre = at(SPANS / 2, SPANS / 2);
  const u = new Float64Array((SPANS + 1) ** 2);
  const v = new Float64Array(u.length);
  for (let i = 0; i < u.length; i++) {
    const { latitude, turns } = at(i % (SPANS + 1), Math.floor(i / (SPANS + 1)));
    u[i] = 0.5 + turns - Math.round(turns - centre.turns);
    v[i] = 0.5 - Math.asinh(Math.tan(latitude)) / (2 * Math.PI);
  }
  return { u, v, worldSize: 2 * Math.PI * EQUATOR_RADIUS * Math.cos(centre.latitude) };
}

/** The block that has the four pixels around every point of a footprint. A pixel's height is that of its centre. */
export function mosaicAround({ u, v }: Footprint, worldPixels: number): Mosaic {
  const pixelBefore = (position: number): number => Math.floor(position * worldPixels - 0.5);
  // One more on each side, since rounding may carry a point across a pixel's centre.
  const [left, top] = [pixelBefore(Math.min(...u)) - 1, pixelBefore(Math.min(...v)) - 1];
  const [right, bottom] = [pixelBefore(Math.max(...u)) + 2, pixelBefore(Math.max(...v)) + 2];
  return { worldPixels, left, top, width: right - left + 1, height: bottom - top + 1 };
}

/** Copies the part of image (`column`, `row`) that lies in the mosaic. */
export function paste(mosaic: Mosaic, pixels: Float32Array, image: Float32Array, column: number, row: number): void {
  const side = Math.sqrt(image.length);
  const [x, y] = [column * side - mosaic.left, row * side - mosaic.top];
  const [from, to] = [Math.max(0, x), Math.min(mosaic.width, x + side)];
  for (let line = Math.max(0, y); line < Math.min(mosaic.height, y + side); line++) {
    const start = (line - y) * side - x;
    pixels.set(image.subarray(start + from, start + to), line * mosaic.width + from);
  }
}

/** `cells + 1` heights a side over the footprint, bilinear between pixel centres. */
export function resample({ u, v }: Footprint, mosaic: Mosaic, pixels: Float32Array, cells: number): Float32Array {
  const { worldPixels, left, top, width } = mosaic;
  const heights = new Float32Array((cells + 1) ** 2);
  const xs = new Float64Array(SPANS + 1);
  const ys = new Float64Array(SPANS + 1);
  const pitch = SPANS / cells;
  for (let row = 0, out = 0; row <= cells; row++) {
    const band = Math.min(SPANS - 1, Math.floor(row * pitch));
    for (let i = 0, above = band * (SPANS + 1); i <= SPANS; i++, above++) {
      xs[i] = mix(u[above], u[above + SPANS + 1], row * pitch - band) * worldPixels - 0.5 - left;
      ys[i] = mix(v[above], v[above + SPANS + 1], row * pitch - band) * worldPixels - 0.5 - top;
    }
    for (let column = 0; column <= cells; column++) {
      const span = Math.min(SPANS - 1, (column * pitch) | 0);
      const x = mix(xs[span], xs[span + 1], column * pitch - span);
      const y = mix(ys[span], ys[span + 1], column * pitch - span);
      const at = (y | 0) * width + (x | 0);
      const north = mix(pixels[at], pixels[at + 1], x - (x | 0));
      const south = mix(pixels[at + width], pixels[at + width + 1], x - (x | 0));
      heights[out++] = mix(north, south, y - (y | 0));
    }
  }
  return heights;
}

function mix(a: number, b: number, share: number): number {
  return a + (b - a) * share;
}
