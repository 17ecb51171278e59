// The one scene that every engine renders: a hill, a wood and a cloud, seen from straight above.
import { expect } from 'vitest';

export const SIZE = 256;
export const CELLS = 64;
export const PIXELS = 64;
export const options = { cells: 128, levels: 2 };
export const towardSun = [0.88, 0.34, 0.33];
/** An orthographic camera here looks down on x and z from 0 to SIZE, with +x right and +z down. */
export const camera = [SIZE / 2, 400, SIZE / 2];

export const heightAt = (x, z) => 20 + 55 * Math.exp(-((x - 190) ** 2 + (z - 90) ** 2) / 1500);

export const tile = {
  originX: 0,
  originZ: 0,
  size: SIZE,
  cells: CELLS,
  heights: Float32Array.from({ length: (CELLS + 1) ** 2 }, (_, i) =>
    heightAt(4 * (i % (CELLS + 1)), 4 * Math.floor(i / (CELLS + 1))),
  ),
  canopies: Array.from({ length: 36 }, (_, i) => ({
    x: 150 + 8 * (i % 6),
    z: 195 + 8 * Math.floor(i / 6),
    r: 6,
    height: 16,
  })),
};

/** One half-clear texel, as RGBA bytes, and the layer that it makes over the scene's south-west. */
export const cloudTexel = Uint8Array.of(128, 128, 128, 255);
export const cloudLayer = { origin: [400, 310], extent: [160, 90], height: 200 };

/** The ground, with triangles that are counter-clockwise from above. Every normal points up. */
export const mesh = {
  positions: Float32Array.from(
    [...tile.heights].flatMap((y, i) => [4 * (i % (CELLS + 1)), y, 4 * Math.floor(i / (CELLS + 1))]),
  ),
  normals: Float32Array.from([...tile.heights].flatMap(() => [0, 1, 0])),
  indices: Uint32Array.from(
    Array.from({ length: CELLS ** 2 }, (_, i) => i + Math.floor(i / CELLS)).flatMap((a) => [
      a,
      a + CELLS + 1,
      a + 1,
      a + 1,
      a + CELLS + 1,
      a + CELLS + 2,
    ]),
  ),
};

/** What `probe` says under each pixel, with `sunlight` as `attach` applies it. */
export async function probePixels(shade) {
  const centre = (index) => ((index + 0.5) * SIZE) / PIXELS;
  const places = Array.from({ length: PIXELS ** 2 }, (_, i) => [centre(i % PIXELS), centre(Math.floor(i / PIXELS))]);
  const probed = await shade.probe(places.flatMap(([x, z]) => [x, heightAt(x, z), z]));
  const sunlight = probed.hill.map(
    (hill, i) => hill * probed.cloud[i] * (1 - (1 - probed.canopy[i]) * shade.knobs.canopy.value),
  );
  return { ...probed, sunlight };
}

/**
 * Checks that `shaded / plain` is within 2% of `expected` wherever that has no edge. Both pictures are one linear value
 * a pixel, top row first. `darkest` is a value that `expected` must reach there, so that an unshaded scene cannot pass.
 */
export function expectRatio(shaded, plain, expected, darkest) {
  const compared = [];
  for (let row = 1; row < PIXELS - 1; row++) {
    for (let column = 1; column < PIXELS - 1; column++) {
      const i = row * PIXELS + column;
      const around = [-PIXELS, 0, PIXELS].flatMap((step) => [...expected.slice(i + step - 1, i + step + 2)]);
      if (Math.max(...around) - Math.min(...around) > 0.04) continue;
      expect(Math.abs(shaded[i] / plain[i] - expected[i]), `pixel ${column}, ${row}`).toBeLessThan(0.02);
      compared.push(expected[i]);
    }
  }
  expect(compared.length).toBeGreaterThan(PIXELS ** 2 / 2);
  expect(Math.min(...compared)).toBeLessThanOrEqual(darkest);
}
