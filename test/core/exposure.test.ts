import { expect, test } from 'vitest';
import { look, shadeOver } from '../support/shading.js';
import { flat, hills, mean, pointsOn, ridge, squareOf, sun, widestGap } from '../support/terrain.js';

const suns = [sun(80, -5), sun(100, 8), sun(170, 35), sun(260, 12)];

test('exposure is what probe gives under each sun, or their weighted sum, and leaves the picture alone', async () => {
  const points = pointsOn(hills, 200, 200);
  const shade = shadeOver(
    squareOf(hills, 512, 4, { canopies: points.slice(0, 30).map(([x, , z]) => ({ x, z, r: 6 })) }),
    { levels: 2 },
  );
  const picture = await look(shade, points, sun(10, 10));
  const weights = [1, 2, 0.5, 3];
  const [each, sum] = await Promise.all([
    shade.exposure(points.flat(), suns),
    shade.exposure(points.flat(), suns.flat(), { weights }),
  ]);
  const after = await shade.probe(points.flat());
  expect([[...after.hill], [...after.canopy]]).toEqual([picture.hill, picture.canopy]);

  const expected = [];
  for (const towardSun of suns) {
    const { hill, canopy } = await look(shade, points, towardSun);
    expected.push(hill.map((value, i) => value * canopy[i]));
  }
  expect(mean(expected[1])).toBeGreaterThan(0.1);
  expect(widestGap(each, expected.flat())).toBeLessThan(0.001);
  expect(
    widestGap(
      sum,
      points.map((_, i) => weights.reduce((total, weight, k) => total + weight * expected[k][i], 0)),
    ),
  ).toBeLessThan(0.005);
});

test('points may be heights above the ground, and one over unknown ground is NaN', async () => {
  const shade = shadeOver(
    squareOf((x) => 700 + ridge(40, 40, 20)(x), 256),
    { levels: 1 },
  );
  shade.upload();
  const points = [0, 15, 0, 0, 25, 0, 200, 25, 0];
  const ask = async (aboveGround) => [
    ...(await shade.exposure(
      points,
      [
        [2, 1, 0],
        [0, -1, 0],
      ],
      { aboveGround, weights: [1, 1] },
    )),
  ];
  expect(await ask(true)).toEqual([0, 1, Number.NaN]);
  expect(await ask(30)).toEqual([1, 1, Number.NaN]);
  expect(await ask(false)).toEqual([0, 0, Number.NaN]);
});

test('with sweep: false too, the night adds no sunlight', async () => {
  const shade = shadeOver(squareOf(flat(0), 64), { sweep: false });
  shade.upload();
  expect([...(await shade.exposure([0, 0, 0], suns))]).toEqual([0, 1, 1, 1]);
});
