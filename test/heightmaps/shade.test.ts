import { shadeHeightmap } from 'far-shade/heightmaps';
import { expect, test } from 'vitest';
import { shadeFor } from '../support/gpu.js';

/** Hills with 20 m of noise on them, so that any coarser copy is far off, and with small voids. */
function rough(width, height, cellSizeX, cellSizeZ = cellSizeX) {
  const heights = new Float32Array(width * height).map((_, i) => {
    const [column, row] = [i % width, Math.floor(i / width)];
    if (column % 29 === 5 && row % 13 === 7) return NaN;
    const noise = Math.abs(Math.sin(i * 12.9898) * 43758.5453) % 1;
    return 500 + 150 * Math.sin((column * cellSizeX) / 310) * Math.cos((row * cellSizeZ) / 270) + 20 * noise;
  });
  return { width, height, cellSizeX, cellSizeZ, heights };
}

function bilinear({ width, height, cellSizeX, cellSizeZ, heights }, x, z) {
  const [u, v] = [x / cellSizeX, z / cellSizeZ];
  if (u < 0 || v < 0 || u > width - 1 || v > height - 1) return NaN;
  let sum = 0;
  for (const column of new Set([Math.floor(u), Math.ceil(u)])) {
    for (const row of new Set([Math.floor(v), Math.ceil(v)])) {
      sum += (1 - Math.abs(u - column)) * (1 - Math.abs(v - row)) * heights[row * width + column];
    }
  }
  return sum;
}

/** Texels around the camera, in the part of a level that is not blended with another. */
function texelsAround([x, z], cellSize, [near, far]) {
  const points = [];
  for (let row = -far; row <= far; row += 3) {
    for (let column = -far; column <= far; column += 3) {
      if (Math.max(Math.abs(row), Math.abs(column)) < near) continue;
      points.push((Math.round(x / cellSize) + column) * cellSize, 0, (Math.round(z / cellSize) + row) * cellSize);
    }
  }
  return points;
}

const misfits = (got, wanted, tolerance) =>
  [...got].filter((value, i) => !(Math.abs(value - wanted[i]) <= tolerance) && !Object.is(value, wanted[i])).length;

async function expectFullResolution(shade, map, camera, { originX = 0, originZ = 0 } = {}) {
  const points = texelsAround(camera, 4, [0, 60]);
  const { ground } = await shade.probe(points);
  const wanted = ground.map((_, i) => bilinear(map, points[3 * i] - originX, points[3 * i + 2] - originZ));
  expect(wanted.some(Number.isFinite)).toBe(true);
  expect(misfits(ground, wanted, 0.05), `at ${camera}`).toBe(0);
}

function countWrites(shade) {
  const counter = { samples: 0 };
  const { write } = shade;
  shade.write = (tile) => {
    counter.samples += tile.heights.length;
    write(tile);
  };
  return counter;
}

test('a map that fits is written once, however long it is, and the windows start on its centre', async () => {
  const map = rough(5000, 40, 5);
  const shade = shadeFor({ cells: 256, sweep: false });
  const origin = { originX: -1001, originZ: 5e6 + 1 };
  const { area } = shadeHeightmap(shade, map, origin);
  expect(area).toEqual({ ...origin, size: [24995, 195] });
  const counter = countWrites(shade);
  shade.upload();
  await expectFullResolution(shade, map, [11500, 5e6 + 100], origin);
  shade.setCamera([23900, 0, 5e6]);
  shade.upload();
  await expectFullResolution(shade, map, [23900, 5e6], origin);
  expect(counter.samples).toBe(0);
});

test.each([
  ['finer than the atlas', [1400, 1200, 2.5], 3e6, false],
  ['between two levels', [1400, 1200, 7, 21], 3e6, false],
  ['finer than the atlas, in a budget too small for the windows', [1400, 1200, 2.5], 2 ** 17, true],
  ['coarser than two levels, in a budget too small for the windows', [500, 400, 30], 2 ** 17, true],
])(
  'a map over the budget, %s, has the ground of one written whole at every level',
  async (_, size, tileBudget, drops) => {
    const map = rough(...size);
    const origin = { originX: -301, originZ: 101 };
    const [fed, whole] = [{ tileBudget }, {}].map((budget) => shadeFor({ cells: 256, sweep: false, ...budget }));
    for (const shade of [fed, whole]) shadeHeightmap(shade, map, origin);
    const walk = Array.from({ length: 6 }, (_, step) => [1500 + 150 * step, 1500 - 110 * step]);
    for (const camera of [[-250, 150], ...walk, ...walk.slice(2, 5).reverse(), [200, 2900]]) {
      const points = [...texelsAround(camera, 16, [36, 60]), ...texelsAround(camera, 64, [36, 60])];
      for (const shade of [fed, whole]) {
        shade.setCamera([camera[0], 0, camera[1]]);
        shade.upload();
      }
      await expectFullResolution(fed, map, camera, origin);
      const [got, wanted] = await Promise.all([fed.probe(points), whole.probe(points)]);
      expect(misfits(got.ground, wanted.ground, 0.05), `far from ${camera}`).toBe(0);
    }
    expect(fed.stats.tiles.dropped > 0).toBe(drops);
  },
);

test('a ridge 3 km away on a map over the budget shades the camera, and a short move writes little', async () => {
  const map = {
    ...rough(4200, 600, 1),
    heights: new Float32Array(4200 * 600).map((_, i) => (i % 4200 > 3500 ? 600 : 0)),
  };
  const shade = shadeFor({ cells: 256, tileBudget: 2e6 });
  shadeHeightmap(shade, map);
  shade.setCamera([500, 0, 300]);
  shade.setSun([1, 0.1, 0]);
  const counter = countWrites(shade);
  shade.upload();
  expect((await shade.probe([500, 0, 300])).hill[0]).toBe(0);
  const first = counter.samples;
  shade.setCamera([630, 0, 300]);
  shade.setSun([1, 0.3, 0]);
  shade.upload();
  expect((await shade.probe([630, 0, 300])).hill[0]).toBe(1);
  expect(counter.samples - first).toBeLessThan(first / 2);
});

test.each([2e6, 32e6])("stop takes away the map and leaves the host's tiles (budget %d)", async (tileBudget) => {
  const shade = shadeFor({ sweep: false, tileBudget });
  const shaded = shadeHeightmap(shade, rough(1000, 1000, 4));
  shade.write({ originX: 100, originZ: 100, size: 8, cells: 8, heights: new Float32Array(81).fill(7) });
  for (const at of [100, 3000, 100]) {
    shade.setCamera([at, 0, at]);
    shade.upload();
  }
  shaded.stop();
  shade.setCamera([200, 0, 200]);
  shade.upload();
  expect([...(await shade.probe([104, 0, 104, 200, 0, 200])).ground]).toEqual([expect.closeTo(7, 1), NaN]);
  expect(shade.stats.tiles.stored).toBe(1);
});

test('maps that fit one at a time, but not together, keep their full resolution', async () => {
  const shade = shadeFor({ cells: 256, sweep: false, tileBudget: 2e6 });
  const map = rough(660, 660, 4);
  for (const originX of [0, 4000]) shadeHeightmap(shade, map, { originX });
  shade.upload();
  expect(shade.stats.tiles.dropped).toBeGreaterThan(0);
  for (const originX of [0, 4000]) {
    shade.setCamera([originX + 300, 0, 300]);
    shade.upload();
    await expectFullResolution(shade, map, [originX + 300, 300], { originX });
  }
});

test('two maps over the budget meet without a gap', async () => {
  const shade = shadeFor({ sweep: false, tileBudget: 2e6 });
  const map = { ...rough(1001, 1001, 1), heights: new Float32Array(1001 ** 2).fill(50) };
  for (const originX of [0, 1000]) shadeHeightmap(shade, map, { originX });
  shade.setCamera([1000, 0, 500]);
  shade.upload();
  const { ground } = await shade.probe([700, 990, 999, 1001, 1010, 1300].flatMap((x) => [x, 0, 500]));
  expect([...ground]).toEqual(Array(6).fill(expect.closeTo(50, 1)));
});

test('a bad map is refused at the call, with nothing written, even where it would be fed later', () => {
  const shade = shadeFor({ sweep: false, tileBudget: 2 ** 17 });
  const map = rough(300, 300, 4);
  expect(() => shadeHeightmap(shade, { ...map, heights: map.heights.with(-1, 65535) })).toThrow(
    /heightmap\.heights:.*65535/,
  );
  expect(() => shadeHeightmap(shade, { ...map, width: 301 })).toThrow(/heights.length.*90300; got 90000/);
  expect(() => shadeHeightmap(shade, Promise.resolve(map))).toThrow(/awaited/);
  expect(() => shadeHeightmap(shade, map, { originX: NaN })).toThrow(/originX/);
  shade.upload();
  expect(shade.stats.tiles.stored).toBe(0);
});
