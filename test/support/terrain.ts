// Terrain as functions of x and z, and the CPU's own answers about it.

export function seeded(seed) {
  let state = seed * 2654435761;
  return () => {
    state = (Math.imul(state ^ (state >>> 15), 1597334677) + 12345679) >>> 0;
    return state / 2 ** 32;
  };
}

export const both = (pair) => (typeof pair === 'number' ? [pair, pair] : pair);

export function tileOf(height, originX, originZ, size, cells, more = {}) {
  const [[sizeX, sizeZ], [cellsX, cellsZ]] = [both(size), both(cells)];
  const heights = Float32Array.from({ length: (cellsX + 1) * (cellsZ + 1) }, (_, i) =>
    height(originX + ((i % (cellsX + 1)) * sizeX) / cellsX, originZ + (Math.floor(i / (cellsX + 1)) * sizeZ) / cellsZ),
  );
  return { originX, originZ, size, cells, heights, ...more };
}

/** One tile about the origin. */
export const squareOf = (height, size = 512, cellSize = 4, more = {}) =>
  tileOf(height, -size / 2, -size / 2, size, size / cellSize, more);

export const flat = (level) => () => level;

/** A ridge along z, with a triangular section. */
export const ridge = (at, height, halfWidth) => (x) => height * Math.max(0, 1 - Math.abs(x - at) / halfWidth);

export const hills = (x, z) => 300 + 45 * Math.sin(x / 83 + 1) * Math.cos(z / 67) + 14 * Math.sin(x / 31 + z / 43);

export function sun(azimuth, elevation) {
  const [a, e] = [azimuth, elevation].map((degrees) => (degrees * Math.PI) / 180);
  return [Math.sin(a) * Math.cos(e), Math.sin(e), -Math.cos(a) * Math.cos(e)];
}

export const tan = (degrees) => Math.tan((degrees * Math.PI) / 180);

export function pointsOn(height, count, reach, seed = 1) {
  const random = seeded(seed);
  return Array.from({ length: count }, () => {
    const [x, z] = [reach * (2 * random() - 1), reach * (2 * random() - 1)];
    return [x, height(x, z), z];
  });
}

/** The skyline's angle in degrees, over a square of ground that reaches `edge` from the origin. */
export function skyline(height, [x, y, z], azimuth, edge) {
  const [dx, , dz] = sun(azimuth, 0);
  let steepest = 0;
  for (let d = 1; Math.max(Math.abs(x + dx * d), Math.abs(z + dz * d)) <= edge; d += 1) {
    steepest = Math.max(steepest, (height(x + dx * d, z + dz * d) - y) / d);
  }
  return (Math.atan(steepest) * 180) / Math.PI;
}

export function discAbove(skylineAngle, elevation) {
  const s = Math.max(-1, Math.min(1, (elevation - skylineAngle) / 0.267));
  return 0.5 + (s * Math.sqrt(1 - s * s) + Math.asin(s)) / Math.PI;
}

export const mean = (values) => [...values].reduce((sum, value) => sum + value, 0) / values.length;
export const gaps = (a, b) => Array.from(a, (value, i) => (Object.is(value, b[i]) ? 0 : Math.abs(value - b[i])));
export const widestGap = (a, b) => gaps(a, b).reduce((most, gap) => Math.max(most, gap), 0);
