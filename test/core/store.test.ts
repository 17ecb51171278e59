import { expect, test } from 'vitest';
import { device, settle } from '../support/gpu.js';
import { audited, bufferOf, look, shadeOver } from '../support/shading.js';
import { flat, hills, pointsOn, seeded, squareOf, sun, tileOf, widestGap } from '../support/terrain.js';

const TILE_BYTES = 4 * 17 * 17 + 20;
const world = Array.from({ length: 256 }, (_, i) => {
  const [x, z] = [64 * (i % 16) - 512, 64 * (i >> 4) - 512];
  return tileOf(hills, x, z, 64, 16, { canopies: [{ x: x + 60, z: z + 32, r: 8, height: 12 }] });
});
const points = pointsOn(hills, 1500, 500);
const tight = { levels: 2, sweep: false, tileBudget: (world.length * TILE_BYTES) / 10 };

test.each([
  ['one burst', Infinity],
  ['many frames', 9],
])('a world ten times the budget, written in %s, loses no ground and no tree', async (_, perFrame) => {
  const audit = audited();
  const shade = shadeOver([], tight, audit.device);
  for (const [index, tile] of world.entries()) {
    shade.write(tile);
    if (index % perFrame === 8) shade.upload();
  }
  shade.upload();
  const { peak } = audit;
  const [got, all] = [
    await look(shade, points),
    await look(shadeOver(world, { ...tight, tileBudget: undefined }), points),
  ];
  expect(got.ground).toEqual(all.ground);
  expect(widestGap(got.cover, all.cover)).toBeLessThan(0.01);
  const { tiles, bytes } = shade.stats;
  expect(tiles.stored + tiles.dropped).toBe(world.length);
  expect(bytes.tiles).toBeLessThanOrEqual(tight.tileBudget);
  expect(peak).toBeLessThan(bytes.fixed + 2 * bytes.store);
});

test('where a dropped tile comes into the finest window, the coarser level stands in', async () => {
  const shade = shadeOver(world, tight);
  const far = points.filter(([x]) => x > 300);
  const before = await look(shade, far);
  shade.setCamera([400, 0, 0]);
  const after = await look(shade, far);
  expect(widestGap(after.ground, before.ground)).toBeLessThan(0.05);
  expect(
    widestGap(
      after.ground,
      far.map(([, y]) => y),
    ),
  ).toBeLessThan(1.5);
});

test('within the budget, tiles written once are exact wherever the camera goes', async () => {
  const shade = shadeOver(world, { ...tight, tileBudget: world.length * TILE_BYTES });
  for (const x of [0, 90000, 400]) {
    shade.setCamera([x, 0, 0]);
    shade.upload();
  }
  const near = Array.from({ length: 50 }, (_, i) => [300 + 4 * i, 0, 4 * i - 100]);
  expect(
    widestGap(
      (await look(shade, near)).ground,
      near.map(([x, , z]) => hills(x, z)),
    ),
  ).toBeLessThan(0.025);
  expect(shade.stats.tiles).toEqual({ stored: 256, waiting: 0, dropped: 0 });
});

test('tiles that change size in a nearly full store are never dropped or mixed up', async () => {
  const random = seeded(2);
  const cells = Array.from({ length: 12 }, () => 8);
  const bytes = () => cells.reduce((sum, count) => sum + 4 * (count + 1) ** 2, 0);
  const shade = shadeOver([], { ...tight, tileBudget: 5000 });
  for (let step = 0; step < 120; step++) {
    const slot = step < 12 ? step : Math.floor(12 * random());
    do cells[slot] = 1 + Math.floor(16 * random());
    while (bytes() > 5000);
    shade.write(tileOf(flat(slot), 32 * slot - 192, 0, 16, cells[slot]));
    shade.upload();
  }
  shade.setCamera([90000, 0, 0]);
  shade.upload();
  shade.setCamera([0, 0, 0]);
  expect(
    (
      await look(
        shade,
        cells.map((_, slot) => [32 * slot - 184, 0, 8]),
      )
    ).ground,
  ).toEqual([...cells.keys()]);
  expect(shade.stats.tiles.dropped).toBe(0);
});

test.each(['an array', 'a buffer'])(
  'one tile larger than the budget, from %s, reaches the windows and is then let go',
  async (kind) => {
    const tile = squareOf(hills);
    const shade = shadeOver(
      kind === 'an array' ? tile : { ...tile, heights: { buffer: bufferOf(tile.heights) } },
      tight,
    );
    const encoder = device.createCommandEncoder();
    shade.upload(encoder);
    device.queue.submit([encoder.finish()]);
    expect((await look(shade, [[40, 0, 80]])).ground[0]).toBeCloseTo(hills(40, 80), 1);
    expect(shade.stats.tiles).toEqual({ stored: 0, waiting: 0, dropped: 1 });
  },
);

test('erasing a tile takes no ground from the dropped tiles beside and beneath it', async () => {
  const shade = shadeOver(world, tight);
  const patch = tileOf(hills, 400, 400, 16, 16);
  shade.write(patch);
  shade.upload();
  shade.remove(patch);
  shade.erase({ originX: -448, originZ: -448, size: 64 });
  const { ground, cover } = await look(shade, [
    [408, 0, 408],
    [-450, 0, -416],
    [-416, 0, -382],
    [-400, 0, -416],
  ]);
  expect(ground.map(Number.isNaN)).toEqual([false, false, false, true]);
  expect(cover[3]).toBe(0);
});

test('a dropped tile keeps its rim when the camera flies there', async () => {
  const shade = shadeOver(tileOf(flat(9), 406, -250, 500, 125), tight);
  shade.upload();
  shade.setCamera([500, 0, -150]);
  expect(
    (
      await look(shade, [
        [408, 0, -100],
        [500, 0, -248],
      ])
    ).ground,
  ).toEqual([9, 9]);
});

test('a tree that leaves takes its overhang from a dropped neighbour', async () => {
  const shade = shadeOver(tileOf(flat(0), 0, -128, 256, 128, { canopies: [{ x: 100, z: 0, r: 5 }] }), tight);
  const beside = tileOf(flat(0), -64, 0, 64, 1, { canopies: [{ x: -1, z: 32, r: 8 }] });
  shade.write(beside);
  const points = [
    [4, 0, 32],
    [100, 0, 0],
  ];
  expect((await look(shade, points)).cover[0]).toBeGreaterThan(0.8);
  shade.write({ ...beside, canopies: [] });
  expect((await look(shade, points)).cover).toEqual([0, 1]);
});

test('a tile larger than the budget pushes no other out', () => {
  const shade = shadeOver(world.slice(0, 4), tight);
  for (const size of [512, 516]) {
    shade.upload();
    shade.write(squareOf(hills, size));
  }
  shade.upload();
  expect(shade.stats.tiles).toEqual({ stored: 4, waiting: 0, dropped: 2 });
});

test('with default options the GPU holds at most 36 MiB beside a store that starts at 1 MiB', () => {
  const audit = audited();
  const shade = shadeOver([], { cells: undefined }, audit.device);
  const { fixed, store } = shade.stats.bytes;
  expect(store).toBeLessThanOrEqual(2 ** 20);
  expect(audit.bytes() - store).toBeLessThanOrEqual(36 * 2 ** 20);
  expect(Math.abs(audit.bytes() - store - fixed)).toBeLessThan(1024);
});

test('after a long flight under a moving sun, memory is flat and the shade is that of a fresh far shade', async () => {
  const options = { cells: 64, levels: 2, tileBudget: 150 * TILE_BYTES };
  const front = (step) =>
    [0, 1, 2, 3, 4, 5].map((row) =>
      tileOf(hills, 64 * step, 64 * row - 192, 64, 16, { canopies: [{ x: 64 * step + 9, z: 64 * row - 170, r: 5 }] }),
    );
  const audit = audited();
  const flown = shadeOver([], options, audit.device);
  const held = new Set();
  for (let step = 0; step < 90; step++) {
    for (const tile of front(step)) flown.write(tile);
    flown.setCamera([64 * step - 200, 0, 0]);
    flown.setSun(sun(80 + step / 50, 9));
    flown.upload();
    if (step > 45) held.add(audit.bytes());
  }
  expect(held.size).toBe(1);
  const fresh = shadeOver(Array.from({ length: 20 }, (_, i) => front(70 + i)).flat(), options);
  const here = pointsOn(flat(0), 500, 180).map(([x, y, z]) => [x + 5500, y, z]);
  const [a, b] = await Promise.all(
    [flown, fresh].map((shade) => {
      shade.setCamera([5496, 0, 0]);
      shade.setSun(sun(200, 12));
      settle(shade);
      return look(shade, here);
    }),
  );
  for (const field of Object.keys(a)) expect(widestGap(a[field], b[field]), field).toBeLessThan(0.01);
});
