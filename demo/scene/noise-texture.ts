import { lerp, smoothstep } from 'three/src/math/MathUtils.js';
import { DataTexture, LinearFilter, LinearMipmapLinearFilter, RepeatWrapping } from 'three/webgpu';
import { chance } from '../land/chance.js';

const SIDE = 256;

/** Fractal noise about 0 that repeats every `SIDE` texels. Each octave is `gain` times as strong as the last. */
function tilingNoise(firstCells: number, gain: number): Float32Array {
  const values = new Float32Array(SIDE * SIDE);
  for (let cells = firstCells, strength = 1; cells < SIDE; cells *= 2, strength *= gain) {
    const corner = (i: number, j: number): number => chance(i % cells, j % cells, cells + firstCells) - 0.5;
    values.forEach((value, at) => {
      // Each octave's lattice is shifted, or their lines would add up to a visible grid.
      const u = ((at % SIDE) * cells) / SIDE + chance(cells, 0, 1);
      const v = (Math.floor(at / SIDE) * cells) / SIDE + chance(cells, 0, 2);
      const [i, j, s] = [Math.floor(u), Math.floor(v), smoothstep(u % 1, 0, 1)];
      const north = lerp(corner(i, j), corner(i + 1, j), s);
      const south = lerp(corner(i, j + 1), corner(i + 1, j + 1), s);
      values[at] = value + strength * lerp(north, south, smoothstep(v % 1, 0, 1));
    });
  }
  return values;
}

function tilingTexture(texel: (at: number) => number[]): DataTexture {
  const bytes = new Uint8ClampedArray(4 * SIDE * SIDE);
  for (let at = 0; at < SIDE * SIDE; at++) {
    bytes.set(
      texel(at).map((share) => 255 * share),
      4 * at,
    );
  }
  return Object.assign(new DataTexture(new Uint8Array(bytes.buffer), SIDE, SIDE), {
    wrapS: RepeatWrapping,
    wrapT: RepeatWrapping,
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    generateMipmaps: true,
    needsUpdate: true,
  });
}

/** Roughness for rock, grass and water, each channel about 0.5: a height, its slopes in x and z, and a fine speckle. */
export function grainTexture(): DataTexture {
  const height = tilingNoise(8, 0.62);
  const speckle = tilingNoise(64, 0.6);
  const east = (at: number): number => at - (at % SIDE) + ((at + 1) % SIDE);
  const south = (at: number): number => (at + SIDE) % height.length;
  return tilingTexture((at) =>
    [0.55 * height[at], 2.2 * (height[at] - height[east(at)]), 2.2 * (height[at] - height[south(at)]), speckle[at]].map(
      (signed) => 0.5 + signed,
    ),
  );
}

/** Fair-weather clouds: red is the share of sunlight that they let through. */
export function cloudTexture(): DataTexture {
  const thickness = tilingNoise(8, 0.5);
  return tilingTexture((at) => [1 - 0.85 * smoothstep(thickness[at], 0.2, 0.42), 0, 0, 1]);
}
