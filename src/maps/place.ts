import { between, checkNames, finite, readVector } from '../checks.js';
import type { Vector3Like } from '../index.js';
import {
  axesAt,
  DEGREE,
  dot,
  exitPoint,
  type Geographic,
  geographicOf,
  meanRadius,
  step,
  surfaceUnder,
  type Vector,
} from './wgs84.js';

export type { Geographic };

/** Terrain metres: X east and −Z north. */
export interface GroundPoint {
  x: number;
  z: number;
}

export interface PlaceOptions extends Geographic {
  /** Metres of sea level above the ellipsoid, for `earthFrame` in a scene that allows for it. Default 0. */
  geoidHeight?: number;
}

/** A flat map in true metres, with its `latitude` and `longitude` at terrain (0, 0). */
export interface Place extends Readonly<Geographic> {
  /** Degrees to terrain metres. */
  toTerrain(point: Geographic): GroundPoint;
  /** Terrain metres to degrees. The longitude is in −180..180. */
  toGeographic(point: GroundPoint): Geographic;
  /**
   * The matrix for `setFrame` in an Earth-centred scene (ECEF, in metres). No matrix follows a curved surface:
   * this one is exact at `near`, a position in the scene such as the camera's. Default: the place itself.
   */
  earthFrame(near?: Vector3Like): number[];
  /** The vector for `setSun` in an Earth-centred scene, from the sun's angles at the place in degrees. */
  earthSun(azimuth: number, elevation: number): Vector;
}

/** The vector for `setSun` in the terrain's frame. Degrees; azimuth runs clockwise from north. */
export function towardSun(azimuth: number, elevation: number): Vector {
  const turn = finite('azimuth', azimuth) * DEGREE;
  const rise = between('elevation', elevation, -90, 90) * DEGREE;
  return [Math.sin(turn) * Math.cos(rise), Math.sin(rise), -Math.cos(turn) * Math.cos(rise)];
}

function checkGeographic(point: Geographic): Geographic {
  return {
    latitude: between('latitude', point?.latitude, -90, 90),
    longitude: finite('longitude', point?.longitude),
  };
}

const checkPosition = (near: Vector3Like): Vector => [...readVector('near', near, new Float64Array(3))] as Vector;

/**
 * Lays terrain metres around a point of the Earth. The map is stereographic: it keeps angles, and its scale is off by
 * 0.006% at 100 km, where Web Mercator's, corrected at the centre, is off by 1.7% in the Alps.
 */
export function createPlace(options: PlaceOptions): Place {
  checkNames('createPlace options', options, ['latitude', 'longitude', 'geoidHeight']);
  const centre = checkGeographic(options);
  const geoidHeight = finite('geoidHeight', options.geoidHeight ?? 0);
  const { east, up, south } = axesAt(centre);
  const diameter = 2 * meanRadius(up);
  // The surface is projected from here, on the far side of the Earth, onto the plane that touches it at the centre.
  const eye = step(surfaceUnder(up), up, -diameter);
  const fromTerrainAxes = ([x, y, z]: Vector): Vector => step(step(step([0, 0, 0], east, x), up, y), south, z);

  function project(surface: Vector): GroundPoint & { depth: number } {
    const ray = step(surface, eye, -1);
    const depth = dot(ray, up);
    return { x: (dot(ray, east) * diameter) / depth, z: (dot(ray, south) * diameter) / depth, depth };
  }

  return {
    ...centre,
    toTerrain(point) {
      const { x, z } = project(surfaceUnder(axesAt(checkGeographic(point)).up));
      return { x, z };
    },
    toGeographic(point) {
      const ray = fromTerrainAxes([finite('x', point?.x), diameter, finite('z', point?.z)]);
      return geographicOf(exitPoint(eye, ray));
    },
    earthFrame(near) {
      const localUp = near === undefined ? up : axesAt(geographicOf(checkPosition(near))).up;
      const surface = surfaceUnder(localUp);
      const { x, z, depth } = project(surface);
      // The projection's gradient along the ground: a step straight up changes neither x nor z.
      const gradient = (axis: Vector, value: number): Vector => {
        const full = step(step([0, 0, 0], axis, diameter / depth), up, -value / depth);
        return step(full, localUp, -dot(full, localUp));
      };
      const rows = [gradient(east, x), localUp, gradient(south, z)];
      const shift = [x, -geoidHeight, z].map((value, row) => value - dot(rows[row], surface));
      return [...[0, 1, 2].flatMap((column) => [...rows.map((row) => row[column]), 0]), ...shift, 1];
    },
    earthSun: (azimuth, elevation) => fromTerrainAxes(towardSun(azimuth, elevation)),
  };
}
