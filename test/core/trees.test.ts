import { expect, test } from 'vitest';
import { bufferOf, look, shadeOver } from '../support/shading.js';
import { flat, gaps, hills, mean, pointsOn, squareOf, sun, tan, tileOf, widestGap } from '../support/terrain.js';

const tree = { x: 60, z: 0, r: 5, height: 20 };
const meadow = (canopies, ground = flat(0), size = 512) => squareOf(ground, size, 8, { canopies });
const line = (from, to, ground = flat(0)) =>
  Array.from({ length: 30 }, (_, i) => from + ((to - from) * i) / 29).map((x) => [x, ground(x), 0]);
const pack = (trees, Type = Float32Array) =>
  Type.from(trees.flatMap(({ x, z, r, strength = 1, height = 7 }) => [x, z, r, strength, height]));

test.each([
  ['level ground', 0],
  ['a slope that falls away from the sun', 0.15],
  ['a slope that faces the sun', -0.2],
])('on %s a tree casts an unbroken shadow of its own length, down-sun only', async (_, slope) => {
  const ground = (x) => slope * x;
  const shade = shadeOver(meadow([tree], ground));
  const length = tree.height / (tan(20) - slope);
  expect(Math.max(...(await look(shade, line(60, 60 - 0.85 * length, ground), sun(90, 20))).canopy)).toBe(0);
  expect(
    Math.min(...(await look(shade, [...line(60 - 1.12 * length, -150, ground), ...line(72, 150, ground)])).canopy),
  ).toBe(1);
});

test('a point above the crowns is lit, and so is the sunny side of a crown; the side that a neighbour shades is not', async () => {
  const shade = shadeOver(meadow([tree, { ...tree, x: 35 }]));
  const { canopy } = await look(
    shade,
    [
      [60, 22, 0],
      [30, 22, 0],
      [64, 8, 0],
      [63, 14, 1],
      [39, 7, 0],
    ],
    sun(90, 15),
  );
  expect(canopy).toEqual([1, 1, 1, 1, 0]);
});

test('strength is the share of light that a crown stops', async () => {
  const shade = shadeOver(meadow([{ ...tree, strength: 0.4 }]));
  expect(widestGap((await look(shade, line(58, 20), sun(90, 20))).canopy, Array(30).fill(0.6))).toBeLessThan(0.01);
});

test.each([
  [0, 1],
  [0.2, 1],
  [0.9, 1],
  [0.3, 0.7],
])('a tall crown of strength %s does not lighten the shadow of a low one of %s', async (faint, dense) => {
  const low = { x: 40, z: 0, r: 5, height: 12, strength: dense };
  for (const x of [80, 10]) {
    const shade = shadeOver(meadow([low, { x, z: 0, r: 5, height: 60, strength: faint }]));
    const both = await look(shade, line(-4, -20), sun(90, 10));
    expect(widestGap(both.canopy, Array(30).fill(1 - dense))).toBeLessThan(0.01);
    const tallAlone = await look(shade, line(-45, -100));
    expect(widestGap(tallAlone.canopy, Array(30).fill(1 - faint))).toBeLessThan(0.01);
  }
});

test('a tree narrower than a texel counts, wherever it stands', async () => {
  const trees = [0, 1, 2].map((shift) => ({ x: 60 + shift, z: 40 * shift + shift, r: 0.7, height: 15 }));
  const { cover, canopy } = await look(
    shadeOver(meadow(trees)),
    trees.flatMap(({ x, z }) => [
      [x, 0, z],
      [x - 15, 0, Math.round(z / 4) * 4],
    ]),
    sun(90, 20),
  );
  for (const index of [0, 2, 4]) {
    expect(cover[index]).toBeGreaterThan(0.02);
    expect(canopy[index + 1]).toBeLessThan(0.6);
  }
});

test('a tree crosses a tile edge whole, in either order, and leaves with its tile', async () => {
  const west = tileOf(flat(0), -64, -32, 64, 16, { canopies: [{ x: -1, z: 0, r: 8 }] });
  const east = tileOf(flat(0), 0, -32, 64, 16);
  for (const [tiles, leave] of [
    [[west, east], (shade) => shade.erase(west)],
    [[east, west], (shade) => shade.write({ ...west, canopies: [] })],
  ]) {
    const shade = shadeOver(tiles[0]);
    shade.upload();
    shade.write(tiles[1]);
    const points = [
      [8, 0, 0],
      [20, 0, 0],
    ];
    const before = await look(shade, points, sun(270, 10));
    expect(before.cover[0]).toBeCloseTo(1 - 81 / (2.2 * 64), 2);
    expect(before.canopy).toEqual([0, 0]);
    leave(shade);
    expect(await look(shade, points)).toMatchObject({ cover: [0, 0], canopy: [1, 1] });
  }
});

test('canopy agrees with ray-traced domes on hills', async () => {
  const trees = pointsOn(hills, 90, 130, 4).map(([x, y, z], i) => ({ x, y, z, r: 3 + (i % 4), height: 9 + (i % 13) }));
  const points = pointsOn(hills, 700, 110);
  const shade = shadeOver(squareOf(hills, 512, 2, { canopies: trees }), { cells: 256, cellSize: 2, levels: 1 });
  const [dx, , dz] = sun(230, 0);
  const truth = points.map(([x, y, z]) => {
    for (let d = 0; d < 150; d += 0.5) {
      const [px, pz] = [x + dx * d, z + dz * d];
      const over = y + d * tan(40) - hills(px, pz);
      if (
        over < 22 &&
        trees.some((t) => t.height * (1 - ((px - t.x) ** 2 + (pz - t.z) ** 2) / (2.2 * t.r ** 2)) > Math.max(over, 0))
      )
        return 0;
    }
    return 1;
  });
  expect(mean(truth)).toBeLessThan(0.8);
  expect(mean(gaps((await look(shade, points, sun(230, 40))).canopy, truth))).toBeLessThan(0.05);
});

test('a far forest keeps its mean cover, and about the shade that it has close by', async () => {
  const trees = pointsOn(flat(0), 1200, 250, 5).map(([x, , z]) => ({ x, z, r: 2.5, height: 10 }));
  const shade = shadeOver(meadow(trees));
  const points = pointsOn(flat(0), 2000, 130);
  const near = await look(shade, points, sun(100, 25));
  for (const x of [480, 2000]) {
    shade.setCamera([x, 0, 0]);
    const far = await look(shade, points);
    expect(Math.abs(mean(far.cover) - mean(near.cover))).toBeLessThan(0.02);
    expect(Math.abs(mean(far.canopy) - mean(near.canopy))).toBeLessThan(0.08);
  }
  expect(mean(near.canopy)).toBeLessThan(0.7);
});

test('far off, a lone tree keeps its sunny side, and a wood on a slope that faces the sun is lighter', async () => {
  const wood = pointsOn(flat(0), 1200, 250, 5).map(([x, , z]) => ({ x, z, r: 3, height: 14 }));
  const fromAfar = (tile, points) => {
    const shade = shadeOver(tile);
    shade.setCamera([0, 0, 480]);
    return look(shade, points, sun(90, 8));
  };
  const lone = await fromAfar(meadow([{ ...tree, x: 64 }]), [
    [66, 8, 0],
    [64, 19, 0],
  ]);
  expect(Math.min(...lone.canopy)).toBeGreaterThan(0.99);
  const slope = (x) => -0.5 * x;
  const points = pointsOn(slope, 1500, 130);
  const [near, far] = [
    await look(shadeOver(meadow(wood, slope)), points, sun(90, 8)),
    await fromAfar(meadow(wood, slope), points),
  ];
  expect(Math.abs(mean(far.canopy) - mean(near.canopy))).toBeLessThan(0.08);
});

test('packed trees and trees on the GPU shade as objects do', async () => {
  const trees = pointsOn(flat(0), 200, 120, 6).map(([x, , z], i) => ({
    x: Math.round(8 * x) / 8,
    z: Math.round(8 * z) / 8,
    r: 2 + (i % 5),
    strength: 1 - (i % 3) / 4,
    height: 5 + (i % 20),
  }));
  const points = pointsOn(flat(0), 600, 130);
  const shade = shadeOver(meadow(trees));
  const expected = await look(shade, points, sun(200, 25));
  const strided = Float32Array.from([
    9,
    9,
    ...[...trees, { x: 0, z: 0, r: 15 }].flatMap((each) => [...pack([each]), 7, 7, 7]),
  ]);
  const broken = [
    { x: Number.NaN, z: 0, r: 9 },
    { x: 0, z: 0, r: -9 },
    { x: 0, z: 0, r: Infinity },
  ];
  for (const canopies of [
    pack(trees),
    pack([...trees, { x: 300, z: 0, r: 1 }]),
    pack(trees, Float64Array),
    { buffer: bufferOf(pack([...broken, ...trees])) },
    { buffer: bufferOf(strided), offset: 8, stride: 32, count: 200 },
    {
      buffer: bufferOf(strided),
      offset: 8,
      stride: 32,
      count: { buffer: bufferOf(Uint32Array.of(0, 200)), offset: 4 },
    },
  ]) {
    shade.write(meadow(canopies));
    const got = await look(shade, points);
    for (const field of ['cover', 'canopy']) expect(widestGap(got[field], expected[field])).toBeLessThan(0.01);
  }
});

test('a canopy height grid shades its own floor and the meadow beside it', async () => {
  const { heights } = squareOf((x, z) => (x > 0 && x < 60 ? 15 : z > 0 ? 0 : Number.NaN), 256, 1);
  const shade = shadeOver(meadow({ heights, cells: 256 }, flat(0), 256));
  const { cover, canopy } = await look(
    shade,
    [
      [30, 0, 0],
      [-20, 0, -20],
      [-40, 0, 20],
      [80, 0, 0],
      [30, 18, 0],
    ],
    sun(90, 30),
  );
  expect(cover).toEqual([1, 0, 0, 0, 1]);
  expect(canopy).toEqual([0, 0, 1, 1, 1]);
});
