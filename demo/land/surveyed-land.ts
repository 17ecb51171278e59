import type { Heightmap } from 'far-shade/heightmaps';
import type { ElevationLoader } from 'far-shade/maps';
import { lerp } from 'three/src/math/MathUtils.js';
import { barePlot, DEEPEST, forEachSample, HIGHEST, heightRange, type Land, type Square, surveyed } from './plot.js';

/** A heightmap as an island, with its middle at the origin. */
export function heightmapLand(map: Heightmap): Land {
  const { width, height, cellSizeX, cellSizeZ, heights } = map;
  const [low, high] = heightRange(heights);
  if (low > high) throw new Error('Expected heights, but every sample is marked as no data.');
  if (low < DEEPEST || high > HIGHEST)
    throw new Error(`Expected heights from ${DEEPEST} to ${HIGHEST} m, got ${low} to ${high}.`);

  const heightAt = (x: number, z: number): number => {
    const u = x / cellSizeX + (width - 1) / 2;
    const v = z / cellSizeZ + (height - 1) / 2;
    if (u < 0 || v < 0 || u >= width - 1 || v >= height - 1) return Number.NaN;
    const at = Math.floor(v) * width + Math.floor(u);
    return lerp(
      lerp(heights[at], heights[at + 1], u % 1),
      lerp(heights[at + width], heights[at + width + 1], u % 1),
      v % 1,
    );
  };
  const half = { x: (width * cellSizeX) / 2, z: (height * cellSizeZ) / 2 };
  return {
    finestCell: Math.max(Math.min(cellSizeX, cellSizeZ), 1),
    lakeLevel: low - 25,
    dabs: [],
    covers: ({ originX, originZ, size }) =>
      originX < half.x && originZ < half.z && originX + size > -half.x && originZ + size > -half.z,
    async load(square) {
      const samples = noData(square);
      forEachSample(surveyed(square), (at, x, z) => {
        samples[at] = heightAt(x, z);
      });
      return barePlot(square, samples);
    },
  };
}

/** A tile server's ground as land. A plot that fails is reported and left as sea. */
export function servedLand(loadSquare: ElevationLoader, onError: (error: Error) => void): Land {
  return {
    finestCell: 16,
    lakeLevel: -2,
    dabs: [],
    async load(square) {
      const tile = await loadSquare(surveyed(square)).catch(onError);
      return barePlot(square, tile?.heights ?? noData(square));
    },
  };
}

function noData(square: Square): Float32Array {
  return new Float32Array((surveyed(square).cells + 1) ** 2).fill(Number.NaN);
}
