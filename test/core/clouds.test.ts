import { expect, test } from 'vitest';
import { settle } from '../support/gpu.js';
import { look, shadeOver, textureOf } from '../support/shading.js';
import { flat, squareOf, widestGap } from '../support/terrain.js';

const layer = () => ({
  texture: textureOf(Float32Array.of(0, 1, 0.5, 0.25), [2, 2], 'r32float'),
  origin: [1000, 0],
  extent: [200, 100],
  height: 500,
});

test('clouds are read where the ray to the sun meets their layer, and dim the sun alone', async () => {
  const shade = shadeOver(squareOf(flat(0)));
  shade.setClouds(layer());
  const points = [
    [50, 0, 25],
    [150, 0, 25],
    [50, 0, 75],
    [100, 0, 50],
    [550, 250, 75],
    [1050, 501, 25],
    [-10, 0, 25],
  ];
  const got = await look(shade, points, [2, 1, 0]);
  const expected = [0, 1, 0.5, 0.4375, 0.5, 1, 1];
  expect(widestGap(got.cloud, expected)).toBeLessThan(0.001);
  expect(
    widestGap(
      got.shade,
      expected.map((cloud) => 1 - 0.7 * (1 - cloud)),
    ),
  ).toBeLessThan(0.001);
  expect([...got.hill, ...got.sky].every((value) => value === 1)).toBe(true);
});

test('moving, repeating and removing clouds costs no GPU work', async () => {
  const shade = shadeOver(squareOf(flat(0), 64), { levels: 1 });
  shade.setSun([2, 1, 0]);
  settle(shade);
  for (const [clouds, expected] of [
    [{ ...layer(), origin: [1000, -50] }, 0.5],
    [{ ...layer(), origin: [7e6, 0], repeat: true }, 0],
    [null, 1],
  ]) {
    shade.setClouds(clouds);
    expect(shade.upload()).toBe(false);
    expect((await look(shade, [[50, 0, 25]])).cloud[0]).toBeCloseTo(expected, 3);
  }
});

test.each([
  [false, [0, 1, 0, 0.5]],
  [true, [0.4, 0.6, 0.2, 0.3]],
])("a map's edge blends into the opposite one only if it repeats (%s)", async (repeat, expected) => {
  const shade = shadeOver(squareOf(flat(0)));
  shade.setClouds({ ...layer(), repeat });
  const points = [
    [10, 0, 25],
    [190, 0, 25],
    [50, 0, 5],
    [50, 0, 95],
  ];
  expect(widestGap((await look(shade, points, [2, 1, 0])).cloud, expected)).toBeLessThan(0.001);
});
