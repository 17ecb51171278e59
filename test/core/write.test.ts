import { expect, test } from 'vitest';
import { AtlasModel, mismatches } from '../support/atlas-model.js';
import { shadeFor } from '../support/gpu.js';
import { audited, look, shadeOver } from '../support/shading.js';
import { flat, hills, seeded, squareOf, tileOf } from '../support/terrain.js';

const plain = { sweep: false };
const groundAt = async (shade, ...places) =>
  (
    await look(
      shade,
      places.map(([x, z]) => [x, 0, z]),
    )
  ).ground.map((height) => +height.toFixed(2));

test.each([
  ['on the grid', tileOf(hills, 0, 0, 128, 32)],
  ['at a negative, off-grid origin', tileOf(hills, -201.3, -77.7, 190, 37)],
  ['as a rectangle', tileOf(hills, -100, 10, [300, 50], [10, 40])],
  ['finer than the atlas', tileOf(hills, -30, -30, 64, 256)],
  ['as one cell wider than every window', tileOf((x) => x / 100, -20000, -20000, 40000, 1)],
  ['with holes', tileOf((x, z) => (Math.hypot(x, z) < 30 ? Number.NaN : hills(x, z)), -128, -128, 256, 32)],
  ['from the deepest trench to the highest peak', tileOf((x) => (x < 0 ? -11000 : 9000), -64, -64, 128, 32)],
])('a tile %s reads back on every level, and nothing else is written', async (_, tile) => {
  const model = new AtlasModel();
  model.write(tile);
  const shade = shadeOver(tile, plain);
  shade.upload();
  expect(await mismatches(shade, model)).toEqual([]);
});

test('heights may be any array of numbers, and the caller may reuse it at once', async () => {
  const shade = shadeOver([], plain);
  for (const [index, heights] of [
    [0, 0, 0, 0],
    new Float64Array(4),
    new Int16Array(4),
    new Float32Array(4),
  ].entries()) {
    const canopies = [{ x: 32 * index + 8, z: 8, r: 4 }];
    shade.write({ originX: 32 * index, originZ: 0, size: 16, cells: 1, heights: heights.fill(10 + index), canopies });
    heights.fill(99);
    canopies[0].x = -100;
  }
  const { ground, cover } = await look(
    shade,
    [0, 1, 2, 3].map((index) => [32 * index + 8, 0, 8]),
  );
  expect(ground).toEqual([10, 11, 12, 13]);
  expect(cover).toEqual([1, 1, 1, 1]);
});

test('ground is known on the closed rectangle, and not a little past it', async () => {
  const shade = shadeOver(tileOf(flat(5), 0, 0, 60, 2), { ...plain, cellSize: 30 });
  expect(await groundAt(shade, [0, 0], [60, 60], [60, 13], [60.5, 13], [-0.5, 0])).toEqual([
    5,
    5,
    5,
    Number.NaN,
    Number.NaN,
  ]);
});

test('finer data wins in either order, its holes show what is beneath, and erasing it uncovers that', async () => {
  const coarse = tileOf(flat(1), -128, -128, 256, 4);
  const fine = tileOf((x) => (x > 32 ? Number.NaN : 2), 0, 0, 64, 16);
  for (const tiles of [
    [coarse, fine],
    [fine, coarse],
  ]) {
    const shade = shadeOver(tiles, plain);
    expect(await groundAt(shade, [16, 16], [48, 16], [-16, 16])).toEqual([2, 1, 1]);
    shade.erase({ originX: -10, originZ: -10, size: 100 });
    expect(await groundAt(shade, [16, 16])).toEqual([1]);
  }
});

test('the same rectangle replaces a tile at any resolution, however its corner was summed', async () => {
  const shade = shadeOver(tileOf(flat(2), 0.1 * 3, 0, 64, 64), plain);
  shade.upload();
  shade.write(tileOf(flat(3), 0.3, 0, 64, 1));
  expect(await groundAt(shade, [16, 16])).toEqual([3]);
  expect(shade.stats.tiles.stored).toBe(1);
});

test('remove takes one tile, and leaves those inside it', async () => {
  const outer = squareOf(flat(1), 256, 64);
  const shade = shadeOver([outer, tileOf(flat(2), 0, 0, 32, 8)], plain);
  shade.remove(outer);
  expect(await groundAt(shade, [16, 16], [-16, 16])).toEqual([2, Number.NaN]);
});

test('without a camera the windows follow the tiles, and move only when one misses', async () => {
  const shade = shadeFor(plain);
  shade.write(tileOf(flat(7), 90000, -50000, 64, 16));
  expect(await groundAt(shade, [90004, -49996])).toEqual([7]);
  const { windows } = shade;
  shade.write(tileOf(flat(8), 90064, -50000, 64, 16));
  expect(await groundAt(shade, [90100, -49996])).toEqual([8]);
  expect(shade.windows).toEqual(windows);
});

test('without a camera, the tile written last is shaded at full resolution', async () => {
  const shade = shadeFor({ levels: 1 });
  shade.write(tileOf(flat(0), 0, 0, 64, 16));
  shade.upload();
  shade.write(tileOf((x) => (x === 500 ? 30 : 0), 448, 0, 64, 16));
  expect((await look(shade, [[480, 0, 32]], [1, 0.5, 0])).hill).toEqual([0]);
});

test('write makes no GPU object, and the dispatches do not grow with the tiles', () => {
  const counts = [1, 64].map((count) => {
    const audit = audited();
    const shade = shadeOver([], {}, audit.device);
    const { made } = audit;
    for (let i = 0; i < count; i++)
      shade.write(tileOf(hills, 32 * (i % 8), 32 * (i >> 3), 32, 8, { canopies: [{ x: i, z: i, r: 3 }] }));
    expect([audit.made, audit.writes]).toEqual([made, 0]);
    shade.upload();
    return audit.dispatches;
  });
  expect(counts[1]).toBe(counts[0]);
});

test('more wooded pages than the scratch holds are all rebuilt', async () => {
  const random = seeded(3);
  const canopies = Array.from({ length: 3000 }, (_, i) => ({
    x: 64 * (i % 60) - 1920,
    z: 76 * Math.floor(i / 60) - 1900,
    r: 4,
    strength: 0.2 + 0.8 * random(),
  }));
  const shade = shadeOver(squareOf(flat(0), 4096, 4096, { canopies }), { ...plain, cells: 1024, levels: 2 });
  const { cover } = await look(
    shade,
    canopies.map(({ x, z }) => [x, 0, z]),
  );
  expect(cover.filter((value, i) => Math.abs(value - canopies[i].strength) > 1 / 255)).toEqual([]);
});

test.each([1, 2, 3, 4, 5, 6])(
  'any order of writes, erases, moves and uploads ends in the atlas of the model (seed %i)',
  async (seed) => {
    const random = seeded(seed);
    const pick = (...choices) => choices[Math.floor(random() * choices.length)];
    const place = (reach) => Math.round(reach * (2 * random() - 1));
    const shade = shadeOver([], { ...plain, cells: 64 });
    const model = new AtlasModel();
    const areas = Array.from({ length: 14 }, () => ({
      originX: place(200) + pick(0, 0.5),
      originZ: place(200),
      size: [pick(32, 64, 640), pick(32, 64, 96)],
    }));
    for (let step = 1; step <= 90; step++) {
      const action = random();
      if (action < 0.5) {
        const { originX, originZ, size } = pick(...areas);
        const [base, holes] = [place(900), pick(0, 0.1)];
        const tree = () => ({
          x: originX + size[0] * (1.2 * random() - 0.1),
          z: originZ + size[1] * random(),
          r: 2 + 9 * random(),
          strength: random(),
        });
        const canopies = Array.from({ length: pick(0, 0, 5) }, tree);
        const tile = tileOf(
          () => (random() < holes ? Number.NaN : base + place(9)),
          originX,
          originZ,
          size,
          [pick(1, 4, 16), pick(2, 8)],
          { canopies },
        );
        for (const target of [shade, model]) target.write(tile);
      } else if (action < 0.62) {
        const area = pick(
          pick(...areas),
          pick(...areas),
          pick(undefined, { originX: place(200), originZ: place(200), size: 200 }),
        );
        for (const target of [shade, model]) target.erase(area);
      } else if (action < 0.8) shade.setCamera([place(pick(150, 150, 5000)), 0, place(200)]);
      else shade.upload();
      if (step % 30 === 0) {
        shade.upload();
        expect(await mismatches(shade, model)).toEqual([]);
      }
    }
  },
);
