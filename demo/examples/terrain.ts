// The generated land that the engine examples share: 4 km of mountains round a wooded valley. X is east, −Z north.
import type { Canopy, Tile } from 'far-shade';
import { createNoise2D } from 'simplex-noise';

type Triple = [number, number, number];

/** Metres and cells a side. The land is centred on the origin. */
export const SIZE = 4096;
export const CELLS = 256;
const STEP = SIZE / CELLS;

let seed = 7;
function random(): number {
  seed = (seed * 16807) % 2147483647;
  return seed / 2147483647;
}
const noise = createNoise2D(random);

/** Metres. */
export function heightAt(x: number, z: number): number {
  let ridges = 0;
  for (let scale = 1; scale <= 16; scale *= 2) {
    ridges += (1 - Math.abs(noise((x * scale) / 2400, (z * scale) / 2400))) ** 2 / scale ** 1.25;
  }
  const fromValley = x - 250 * Math.sin(z / 700);
  return ridges * (25 + 400 * (1 - Math.exp(-((fromValley / 1000) ** 2))));
}

const samples = Array.from({ length: (CELLS + 1) ** 2 }, (_, index): Triple => {
  const x = STEP * (index % (CELLS + 1)) - SIZE / 2;
  const z = STEP * Math.floor(index / (CELLS + 1)) - SIZE / 2;
  return [x, heightAt(x, z), z];
});

function normalAt([x, , z]: Triple): Triple {
  const alongX = heightAt(x - STEP, z) - heightAt(x + STEP, z);
  const alongZ = heightAt(x, z - STEP) - heightAt(x, z + STEP);
  const length = Math.hypot(alongX, 2 * STEP, alongZ);
  return [alongX / length, (2 * STEP) / length, alongZ / length];
}

/** The ground. Triangles are counter-clockwise from above, in a right-handed scene. */
export const mesh = {
  positions: Float32Array.from(samples.flat()),
  normals: Float32Array.from(samples.flatMap(normalAt)),
  indices: Uint32Array.from(
    Array.from({ length: CELLS ** 2 }, (_, cell) => {
      const north = cell + Math.floor(cell / CELLS);
      const south = north + CELLS + 1;
      return [north, south, north + 1, north + 1, south, south + 1];
    }).flat(),
  ),
};

/** Cones of radius `r`, standing on the ground at `y`. */
export const trees: (Canopy & { y: number; height: number })[] = [];
while (trees.length < 1500) {
  const x = 1400 * (random() - 0.5);
  const z = 2400 * (random() - 0.5) + 300;
  const height = 18 + 12 * random();
  if (noise(x / 300, z / 300) > 0.4) trees.push({ x, y: heightAt(x, z), z, r: height / 4, height });
}

/** The same ground and trees, for `shade.write`. */
export const tile = {
  originX: -SIZE / 2,
  originZ: -SIZE / 2,
  size: SIZE,
  cells: CELLS,
  heights: Float32Array.from(samples, ([, y]) => y),
  canopies: trees,
} satisfies Tile;

/** A view north along the valley. */
export const view: { eye: Triple; target: Triple } = { eye: [150, 420, 1750], target: [0, 80, 300] };

/** An evening sun in the west that sinks and climbs again, as a unit vector. */
export function towardSunAt(seconds: number): Triple {
  const elevation = 0.33 + 0.2 * Math.sin(seconds / 5);
  const azimuth = 0.35 + 0.25 * Math.sin(seconds / 5);
  return [-Math.cos(elevation) * Math.cos(azimuth), Math.sin(elevation), Math.cos(elevation) * Math.sin(azimuth)];
}
