import type { RgbEncoding } from 'far-shade';
import { createPlace, elevationTiles } from 'far-shade/maps';
import { heightRange } from '../land/plot.js';
import { servedLand } from '../land/surveyed-land.js';
import { overlooking, type Visit } from '../scene/viewpoints.js';
import { showMessage, showProgress } from './dom.js';

/** What the visitor typed. */
export interface Server {
  url: string;
  encoding: RgbEncoding;
  maxZoom: number;
  /** Latitude and longitude in degrees, as maps copy them. */
  place: string;
}

/** Metres a side of the ground that the first view takes in. */
const FIRST_VIEW = 10_000;

/** A tile server's ground as land, with a view of it. Rejects, before anything has changed, if the server has none. */
export async function openServer({ url, encoding, maxZoom, place: typed }: Server): Promise<Visit> {
  const degrees = typed.trim().split(/\s*,\s*|\s+/);
  if (degrees.length !== 2 || degrees.some((part) => part === '' || Number.isNaN(Number(part)))) {
    throw new Error(`Expected a place as latitude and longitude, such as "45.98, 7.66", got "${typed}".`);
  }
  const [latitude, longitude] = degrees.map(Number);
  const loadSquare = elevationTiles({
    url: url.trim(),
    encoding,
    maxZoom,
    place: createPlace({ latitude, longitude }),
  });

  showProgress('Asking the tile server…');
  const middle = { originX: -FIRST_VIEW / 2, originZ: -FIRST_VIEW / 2, size: FIRST_VIEW, cells: 64 };
  const tile = await loadSquare(middle).finally(() => showProgress(''));
  if (!tile || tile.heights.every(Number.isNaN))
    throw new Error(`The server has no tiles at ${latitude}, ${longitude}.`);
  const land = servedLand(loadSquare, (error) => showMessage(error.message));
  // The sea fills what lies below 0 m, unless the place itself does.
  const here = tile.heights[tile.heights.length >> 1];
  const lakeLevel = here < 0 ? heightRange(tile.heights)[0] - 2 : land.lakeLevel;
  return { land: { ...land, latitude, lakeLevel }, pose: overlooking(tile.heights, FIRST_VIEW) };
}
