// The Earth that the test server serves.

const DEGREE = Math.PI / 180;

export const lands = {
  /** Waves about 11 km long, with slopes of up to 30%. */
  waves: (latitude, longitude) =>
    1500 + 400 * Math.sin(3600 * latitude * DEGREE) + 300 * Math.cos(3600 * longitude * DEGREE + 1),
  /** A plain at 500 m and, 0.1° east of 9°, a ridge 1000 m higher. */
  ridge: (_latitude, longitude) => 500 + Math.min(1000, Math.max(0, 2000 - Math.abs(longitude - 9.1) * 2e5)),
};

/** The slippy-map formulas; `x` and `y` are in tiles. */
export const longitudeOf = (z, x) => (x / 2 ** z) * 360 - 180;
export const latitudeOf = (z, y) => (2 * Math.atan(Math.exp(Math.PI * (1 - (2 * y) / 2 ** z)))) / DEGREE - 90;

/** The textbook's Earth-centred position of a point above the WGS 84 ellipsoid. */
export function ecef({ latitude, longitude }, height = 0) {
  const [phi, lambda, e2] = [latitude * DEGREE, longitude * DEGREE, 6.69437999014132e-3];
  const n = 6378137 / Math.sqrt(1 - e2 * Math.sin(phi) ** 2);
  const fromAxis = (n + height) * Math.cos(phi);
  return [fromAxis * Math.cos(lambda), fromAxis * Math.sin(lambda), (n * (1 - e2) + height) * Math.sin(phi)];
}
