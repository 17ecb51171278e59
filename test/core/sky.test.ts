import { expect, test } from 'vitest';
import { settle } from '../support/gpu.js';
import { look, shadeOver } from '../support/shading.js';
import { flat, gaps, hills, mean, pointsOn, skyline, squareOf, sun, tileOf } from '../support/terrain.js';

const bowl = (x, z) => Math.max(0, Math.hypot(x, z) - 600);

test('sky is the mean of cos² of the skyline, whatever the sun', async () => {
  const shade = shadeOver(squareOf(hills));
  const points = pointsOn(hills, 150, 150);
  settle(shade);
  const { sky } = await look(shade, points);
  const truth = points.map((point) =>
    mean(Array.from({ length: 36 }, (_, i) => Math.cos((skyline(hills, point, 10 * i, 256) * Math.PI) / 180) ** 2)),
  );
  expect(mean(truth)).toBeLessThan(0.92);
  expect(mean(gaps(sky, truth))).toBeLessThan(0.01);
  expect((await look(shade, points, sun(10, 3))).sky).toEqual(sky);
  expect(shade.stats.lastUpload.skyPages).toBe(0);
});

test('open and unwritten ground have all the sky', async () => {
  const shade = shadeOver(squareOf(flat(-300), 128));
  settle(shade);
  expect(Math.min(...(await look(shade, pointsOn(flat(-300), 300, 100))).sky)).toBe(1);
});

test('mountains beyond the finest window take sky within 16 uploads, under constant writes, and give it back', async () => {
  const floor = squareOf(flat(0), 64);
  const shade = shadeOver(floor, { cells: 256, levels: 2 });
  settle(shade);
  const mountains = squareOf(bowl, 3200, 32);
  shade.write(mountains);
  for (let upload = 0; upload < 16; upload++) {
    shade.write(floor);
    shade.upload();
  }
  const { sky } = await shade.probe([0, 0, 0, -20, 0, 20, 0, 5000, 0]);
  const truth = mean(
    Array.from({ length: 36 }, (_, i) => Math.cos((skyline(bowl, [0, 0, 0], 10 * i, 1600) * Math.PI) / 180) ** 2),
  );
  for (const value of sky.slice(0, 2)) expect(Math.abs(value - truth)).toBeLessThan(0.06);
  expect(sky[2]).toBeGreaterThan(0.99);
  shade.erase(mountains);
  shade.write(floor);
  settle(shade);
  expect((await look(shade, [[0, 0, 0]])).sky).toEqual([1]);
});

test('a change recomputes the sky only as far as it can be seen', () => {
  const shade = shadeOver([], { cells: 256, cellSize: 200, levels: 1 });
  shade.write(squareOf(flat(0), 51200, 51200));
  settle(shade);
  shade.write(tileOf(flat(0), -25000, -25000, 400, 2));
  let pages = 0;
  while (shade.upload()) pages += shade.stats.lastUpload.skyPages;
  expect(pages).toBe(4);
});

test('the first ground, and the ground after a jump or a clearing, have their whole sky at once', async () => {
  const shade = shadeOver([], { levels: 2 });
  const points = pointsOn(hills, 200, 150);
  const arrivals = [
    () => shade.write(squareOf(hills)),
    () => {
      shade.setCamera([90000, 0, 0]);
      shade.upload();
      shade.setCamera([0, 0, 0]);
    },
    () => {
      shade.erase();
      shade.write(squareOf(hills));
    },
  ];
  for (const arrive of arrivals) {
    arrive();
    expect(mean((await look(shade, points)).sky)).toBeLessThan(0.92);
    expect(shade.upload()).toBe(false);
  }
});
