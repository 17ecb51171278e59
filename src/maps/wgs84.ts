// Earth-centred coordinates (ECEF), in metres: X through latitude 0 and longitude 0, Z through the north pole.

export type Vector = [x: number, y: number, z: number];

/** Degrees on WGS 84. */
export interface Geographic {
  latitude: number;
  longitude: number;
}

export const DEGREE = Math.PI / 180;
export const EQUATOR_RADIUS = 6378137;
const POLE_RADIUS = EQUATOR_RADIUS * (1 - 1 / 298.257223563);
/** 1 − e². */
export const SQUASH = (POLE_RADIUS / EQUATOR_RADIUS) ** 2;

export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** `from + direction × distance`. */
export function step(from: Vector, direction: Vector, distance: number): Vector {
  return [from[0] + direction[0] * distance, from[1] + direction[1] * distance, from[2] + direction[2] * distance];
}

/** The terrain's X, Y and Z as someone standing there has them. */
export function axesAt({ latitude, longitude }: Geographic): { east: Vector; up: Vector; south: Vector } {
  const [sinLat, cosLat] = [Math.sin(latitude * DEGREE), Math.cos(latitude * DEGREE)];
  const [sinLon, cosLon] = [Math.sin(longitude * DEGREE), Math.cos(longitude * DEGREE)];
  return {
    east: [-sinLon, cosLon, 0],
    up: [cosLat * cosLon, cosLat * sinLon, sinLat],
    south: [sinLat * cosLon, sinLat * sinLon, -cosLat],
  };
}

/** The point of the ellipsoid whose normal is `up`. */
export function surfaceUnder(up: Vector): Vector {
  const radius = EQUATOR_RADIUS / Math.sqrt(1 - (1 - SQUASH) * up[2] ** 2);
  return [radius * up[0], radius * up[1], radius * SQUASH * up[2]];
}

/** The radius of the sphere that fits the ellipsoid best where its normal is `up`. */
export const meanRadius = (up: Vector): number => POLE_RADIUS / (1 - (1 - SQUASH) * up[2] ** 2);

/** Bowring's formula: exact on the surface, and good to a millimetre at an aircraft's height. */
export function geographicOf([x, y, z]: Vector): Geographic {
  const fromAxis = Math.hypot(x, y);
  const reduced = Math.atan2(z * EQUATOR_RADIUS, fromAxis * POLE_RADIUS);
  const latitude = Math.atan2(
    z + (1 / SQUASH - 1) * POLE_RADIUS * Math.sin(reduced) ** 3,
    Math.max(0, fromAxis - (1 - SQUASH) * EQUATOR_RADIUS * Math.cos(reduced) ** 3),
  );
  return { latitude: latitude / DEGREE, longitude: Math.atan2(y, x) / DEGREE };
}

/** Where a line last leaves the ellipsoid. */
export function exitPoint(from: Vector, direction: Vector): Vector {
  const rounded = ([x, y, z]: Vector): Vector => [x, y, z / Math.sqrt(SQUASH)];
  const [p, d] = [rounded(from), rounded(direction)];
  const discriminant = dot(p, d) ** 2 - dot(d, d) * (dot(p, p) - EQUATOR_RADIUS ** 2);
  return step(from, direction, (Math.sqrt(Math.max(0, discriminant)) - dot(p, d)) / dot(d, d));
}
