import { expect, test } from 'vitest';
import { look, shadeOver } from '../support/shading.js';
import {
  discAbove,
  flat,
  gaps,
  hills,
  mean,
  pointsOn,
  ridge,
  skyline,
  squareOf,
  sun,
  tan,
  tileOf,
  widestGap,
} from '../support/terrain.js';

const along = (...xs) => xs.map((x) => [x, 0, 0]);
const degrees = (rise, run) => (Math.atan2(rise, run) * 180) / Math.PI;

test('a ridge casts a shadow as long as its height over tan(elevation), on the far side alone', async () => {
  const shade = shadeOver(squareOf(ridge(100, 40, 20)));
  const tip = 100 - 40 / tan(15);
  expect((await look(shade, along(70, tip + 5, tip - 5, 130), sun(90, 15))).hill).toEqual([0, 0, 1, 1]);
  expect(
    (
      await look(shade, [
        [0, 10, 0],
        [0, 16, 0],
      ])
    ).hill,
  ).toEqual([0, 1]);
});

test('hill agrees with ray tracing under suns from all round', async () => {
  const shade = shadeOver(squareOf(hills, 1024), { cells: 256, levels: 2 });
  const points = pointsOn(hills, 600, 400);
  for (const [azimuth, elevation] of [
    [0, 6],
    [45, 15],
    [100, 3],
    [160, 18],
    [222, 8],
    [270, 12],
    [310, 5],
  ]) {
    const { hill } = await look(shade, points, sun(azimuth, elevation));
    const truth = points.map((point) => discAbove(skyline(hills, point, azimuth, 512), elevation));
    // Direct sunlight put in the wrong place: a point counts by how squarely it faces the sun.
    const [sx, sy, sz] = sun(azimuth, elevation);
    const facing = points.map(([x, y, z]) => {
      const [nx, nz] = [100 * (y - hills(x + 0.01, z)), 100 * (y - hills(x, z + 0.01))];
      return Math.max(0, nx * sx + sy + nz * sz) / Math.hypot(nx, 1, nz);
    });
    const weighted = (values) => mean(values.map((value, i) => value * facing[i])) / mean(facing);
    expect(weighted(truth)).toBeLessThan(0.995);
    expect(weighted(gaps(hill, truth)), `azimuth ${azimuth}`).toBeLessThan(0.005);
  }
});

test('a peak 30 km away shades the valley through four levels, with the penumbra of the real sun', async () => {
  const shade = shadeOver(
    [tileOf(ridge(30720, 3000, 4096), 24576, -8192, [12288, 16384], [12, 1]), squareOf(flat(0))],
    { levels: 5 },
  );
  for (const above of [-0.35, -0.13, 0, 0.13, 0.35]) {
    const { hill } = await look(shade, along(0), sun(90, degrees(3000, 30720) + above));
    expect(Math.abs(hill[0] - discAbove(0, above)), `${above}° above the peak`).toBeLessThan(0.05);
  }
});

test('planetRadius sinks a far ridge by distance² over twice the radius', async () => {
  const tile = tileOf(ridge(30720, 1000, 1024), 29696, -4096, [2048, 8192], [2, 1]);
  const apparent = degrees(1000 - 30720 ** 2 / (2 * 6371000), 30720);
  const [curved, level] = [6371000, Infinity].map((planetRadius) => shadeOver(tile, { cellSize: 64, planetRadius }));
  expect((await look(curved, along(0), sun(90, apparent))).hill[0]).toBeCloseTo(0.5, 1);
  expect((await look(level, along(0), sun(90, apparent))).hill[0]).toBeLessThan(0.2);
});

test('a ridge one lap away casts no shadow through the wrap', async () => {
  const shade = shadeOver([squareOf(flat(0), 256), tileOf(flat(500), -480, -64, 64, 16)], { levels: 1 });
  shade.setCamera([-448, 0, 0]);
  shade.upload();
  shade.setCamera([0, 0, 0]);
  for (const azimuth of [90, 70, 130])
    expect((await look(shade, along(-100, 0, 60), sun(azimuth, 5))).hill).toEqual([1, 1, 1]);
});

test.each([
  ['flat ground far below the sea', flat(-9000)],
  ['a slope that falls toward the sun', (x, z) => 2000 - 0.6 * x + 0.3 * z],
  ['a slope that rises to just under the sun', (x) => 0.025 * x],
])('%s is fully lit on every level, beside holes and edges too', async (_, plane) => {
  const holed = (x, z) => (Math.sin(x / 90) * Math.sin(z / 70) > 0.8 ? Number.NaN : plane(x, z));
  const shade = shadeOver(squareOf(holed, 3000, 10));
  const points = [200, 1500].flatMap((reach) => pointsOn(plane, 800, reach));
  for (const azimuth of [37, 45, 90, 112]) {
    expect(Math.min(...(await look(shade, points, sun(azimuth, 2))).hill), `azimuth ${azimuth}`).toBe(1);
  }
});

test('where nothing is known the horizon is level', async () => {
  const shade = shadeOver([]);
  const suns = [1, 0, -1].map((elevation) => sun(10, elevation));
  for (const [index, lit] of [1, 0.5, 0].entries())
    expect((await look(shade, along(0, 1e6), suns[index])).hill).toEqual([lit, lit]);
});

test('light only falls as the sun sinks, night is dark, and noon lights everything', async () => {
  const shade = shadeOver(squareOf(hills));
  const points = pointsOn(hills, 800, 250);
  const means = [];
  for (const elevation of [90, 30, 10, 3, 1, 0.3, 0.1, 0, -0.2, -3, -90])
    means.push(mean((await look(shade, points, sun(60, elevation))).hill));
  expect(means).toEqual(means.toSorted((a, b) => b - a));
  expect([means[0], means.at(-2)]).toEqual([1, 0]);
  const noon = await look(shade, points, [0, 1, 0]);
  expect(Object.values(noon).flat().filter(Number.isNaN)).toEqual([]);
  expect(mean(noon.hill)).toBe(1);
});

test('a point under the ground is shaded as the ground above it', async () => {
  const shade = shadeOver(squareOf(hills));
  const deep = pointsOn(flat(-500), 500, 130);
  const below = await look(shade, deep, sun(120, 14));
  const on = await look(
    shade,
    deep.map(([x, , z], i) => [x, below.ground[i], z]),
  );
  expect(widestGap(below.hill, on.hill)).toBeLessThan(0.01);
  expect(mean(below.hill)).toBeGreaterThan(0.2);
});

test.each([true, false])(
  'at the rim of the data too, a point under the ground is lifted (sweep: %s)',
  async (sweep) => {
    const shade = shadeOver(tileOf(flat(0), 1010, -500, 1000, 4), { sweep });
    expect(
      (
        await look(
          shade,
          [
            [1015, -10, 0],
            [1500, -10, -495],
          ],
          sun(100, 4),
        )
      ).hill,
    ).toEqual([1, 1]);
  },
);

test('the same terrain 5,000 km out gives the same shade', async () => {
  const points = pointsOn(hills, 800, 250);
  const [here, there] = await Promise.all(
    [0, 5_000_192].map((offset) => {
      const canopies = points.slice(0, 80).map(([x, , z]) => ({ x: x + offset, z: z - offset, r: 4.3 }));
      const shade = shadeOver({ ...squareOf(hills), originX: offset - 256, originZ: -offset - 256, canopies });
      shade.setCamera([offset + 1.3, 400, -offset]);
      return look(
        shade,
        points.map(([x, y, z]) => [x + offset, y, z - offset]),
        sun(118, 12),
      );
    }),
  );
  for (const field of ['ground', 'cover', 'hill', 'canopy'])
    expect(widestGap(here[field], there[field]), field).toBeLessThan(0.01);
});

test('a moving camera neither makes shadows crawl nor pop', async () => {
  const shade = shadeOver(squareOf(hills, 1536), { cells: 256, levels: 2 });
  const points = pointsOn(hills, 3000, 700);
  const inner = [...points.keys()].filter((i) => Math.max(Math.abs(points[i][0]), Math.abs(points[i][2])) < 150);
  shade.setCamera([56, 0, 56]);
  const first = await look(shade, points, sun(118, 12));
  let last = first;
  // The finest window scrolls at 64 m.
  for (let at = 58; at <= 70; at += 2) {
    shade.setCamera([at, 0, at]);
    const now = await look(shade, points);
    expect(gaps(now.hill, last.hill).filter((gap) => gap > 0.1).length / points.length).toBeLessThan(0.002);
    last = now;
  }
  expect(mean(inner.map((i) => Math.abs(last.hill[i] - first.hill[i])))).toBeLessThan(0.002);
});

test('a slow sun does not flicker, even where the sweep changes its axis', async () => {
  const shade = shadeOver(squareOf(hills, 1024), { cells: 256, levels: 2 });
  const points = pointsOn(hills, 4000, 500);
  let last = await look(shade, points, sun(44.97, 10));
  for (const azimuth of [44.99, 45.01, 45.03]) {
    const now = await look(shade, points, sun(azimuth, 10));
    expect(gaps(now.hill, last.hill).filter((gap) => gap > 0.1).length / points.length).toBeLessThan(0.005);
    last = now;
  }
});

test('minTan shortens evening shadows, and night is still dark', async () => {
  const shade = shadeOver(squareOf(ridge(100, 40, 20)), { minTan: 0.5 });
  expect((await look(shade, along(30, 10), sun(90, 2))).hill).toEqual([0, 1]);
  expect((await look(shade, along(10), sun(90, -3))).hill).toEqual([0]);
});

test.each([
  [
    'kilometres',
    [1000, 0, 0, 0, 0, 1000, 0, 0, 0, 0, 1000, 0, 0, 0, 0, 1],
    ([x, y, z]) => [x / 1000, y / 1000, z / 1000],
  ],
  ['Z-up', [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1], ([x, y, z]) => [x, -z, y]],
  [
    'a turned model',
    [0.6, 0, 0.8, 0, 0, 1, 0, 0, -0.8, 0, 0.6, 0, 0, 0, 0, 1],
    ([x, y, z]) => [0.6 * x + 0.8 * z, y, 0.6 * z - 0.8 * x],
  ],
  [
    'a floating origin',
    [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 6e6, -70, 9, 1],
    ([x, y, z], w) => [x - 6e6 * w, y + 70 * w, z - 9 * w],
  ],
])('a scene in %s gets the same shade, and changing to it rewrites nothing', async (_, frame, toScene) => {
  const shade = shadeOver(squareOf(hills));
  const points = pointsOn(hills, 500, 250);
  shade.setCamera([9, 900, 9]);
  const before = await look(shade, points, sun(118, 12));
  shade.setSun(toScene(sun(118, 12), 0));
  shade.setFrame(frame);
  shade.setCamera(toScene([9, 900, 9], 1));
  const after = await look(
    shade,
    points.map((point) => toScene(point, 1)),
  );
  expect(widestGap(after.hill, before.hill)).toBeLessThan(0.01);
  expect(shade.stats.lastUpload.pages).toBe(0);
});
