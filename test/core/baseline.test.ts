import { expect, test } from 'vitest';
import { AtlasModel } from '../support/atlas-model.js';
import { look, shadeOver } from '../support/shading.js';
import { flat, hills, mean, pointsOn, ridge, squareOf, sun, tan, widestGap } from '../support/terrain.js';

const smoothstep = (low, high, value) => {
  const t = Math.min(1, Math.max(0, (value - low) / (high - low)));
  return t * t * (3 - 2 * t);
};
const BASELINE = {
  taps: [8, 14, 24, 40, 65, 105, 170, 270],
  bias: 1.5,
  soft: 4,
  minTan: 0.02,
  canopyHeight: 7,
  canopyReach: 40,
  sunFade: [0.02, 0.12],
  strength: 0.7,
  canopy: 0.8,
  near: [0, 1],
};
const OTHER = {
  taps: [5, 50],
  bias: 0.5,
  soft: 9,
  minTan: 0.1,
  canopyHeight: 3,
  canopyReach: 20,
  sunFade: [0, 0.5],
  strength: 0.9,
  canopy: 0.5,
  near: [4600, 4800],
};

test.each([
  ['its defaults, a low sun', {}, 0.5],
  ['its defaults, an evening sun', {}, 5],
  ['its defaults, a higher sun', {}, 18],
  ['every option changed', OTHER, 4],
])('sweep: false gives the figures of the eight-tap march: %s', async (_, options, elevation) => {
  const o = { ...BASELINE, ...options };
  const tile = squareOf(hills, 1024, 4, {
    canopies: pointsOn(hills, 150, 150, 2).map(([x, , z]) => ({ x, z, r: 7, strength: 0.9 })),
  });
  const model = new AtlasModel();
  model.write(tile);
  const coverAt = (x, z) => {
    const [i, j] = [Math.floor(x / 4), Math.floor(z / 4)];
    const corners = [
      [i, j],
      [i + 1, j],
      [i, j + 1],
      [i + 1, j + 1],
    ];
    return corners.reduce(
      (sum, [a, b]) => sum + model.coverAt(4 * a, 4 * b) * (1 - Math.abs(x / 4 - a)) * (1 - Math.abs(z / 4 - b)),
      0,
    );
  };
  const points = pointsOn((x, z) => model.groundAt(x, z), 400, 150);
  const got = await look(shadeOver(tile, { ...options, sweep: false, cells: 256 }), points, sun(118, elevation));

  const [dx, , dz] = sun(118, 0);
  const slope = Math.max(tan(elevation), o.minTan);
  const hill = points.map(
    ([x, y, z]) =>
      1 -
      smoothstep(
        0,
        o.soft,
        Math.max(...o.taps.map((d) => model.groundAt(x + dx * d, z + dz * d) - (y + slope * d + o.bias))),
      ),
  );
  const reach = Math.min(o.canopyHeight / slope, o.canopyReach);
  const canopy = points.map(([x, , z]) => 1 - coverAt(x + dx * reach, z + dz * reach));
  const fade = smoothstep(...o.sunFade, Math.sin((elevation * Math.PI) / 180));
  const shade = points.map(
    ([x, y, z], i) =>
      1 -
      Math.max(1 - hill[i], (1 - canopy[i]) * o.canopy) *
        fade *
        smoothstep(...o.near, Math.hypot(x, y - 5000, z)) *
        o.strength,
  );
  expect(mean(hill)).toBeLessThan(0.9);
  for (const [field, expected] of Object.entries({ hill, canopy, shade }))
    expect(widestGap(got[field], expected), field).toBeLessThan(0.012);
  expect(mean(got.sky)).toBe(1);
});

test.each([true, false])('knobs shape shade at once, and neither hill nor canopy (sweep: %s)', async (sweep) => {
  const shade = shadeOver(squareOf(ridge(60, 40, 20), 256, 4, { canopies: [{ x: -80, z: 0, r: 30 }] }), { sweep });
  const { knobs } = shade;
  const points = [
    [20, 0, 0],
    [-92, 0, 0],
  ];
  const first = await look(shade, points, sun(90, 30));
  const expectShade = async (...expected) => {
    const probed = await shade.probe(points.flat());
    expect(widestGap(probed.shade, expected)).toBeLessThan(0.005);
    expect([[...probed.hill], [...probed.canopy]]).toEqual([first.hill, first.canopy]);
  };
  await expectShade(0.3, 0.44);
  knobs.strength.value = 1;
  knobs.canopy.value = 0.5;
  await expectShade(0, 0.5);
  knobs.kill.value = 0;
  await expectShade(1, 1);
  knobs.kill.value = 1;
  shade.setSun(sun(90, 30), 0.5);
  shade.upload();
  await expectShade(0.5, 0.75);
  knobs.near.value = { x: 9000, y: 9500 };
  await expectShade(1, 1);
});

test('setSun writes dir, tan and fade, and turning them by hand moves the sun', async () => {
  const shade = shadeOver(squareOf(ridge(0, 40, 20), 256));
  shade.setSun({ x: 30, y: 25, z: -40 });
  expect(shade.knobs).toMatchObject({
    dir: { value: { x: expect.closeTo(0.6), y: expect.closeTo(-0.8) } },
    tan: { value: expect.closeTo(0.5) },
    fade: { value: 1 },
  });
  shade.knobs.dir.value = { x: -2, y: 0 };
  shade.knobs.tan.value = 0.8;
  expect(
    (
      await look(shade, [
        [-30, 0, 0],
        [45, 0, 0],
        [55, 0, 0],
      ])
    ).hill,
  ).toEqual([1, 0, 1]);
});

test('sweep: false allocates no sweep and no sky', () => {
  const [swept, plain] = [true, false].map((sweep) => shadeOver(squareOf(flat(0), 8), { sweep }));
  plain.upload();
  expect(plain.stats.lastUpload).toMatchObject({ sweeps: 0, skyPages: 0 });
  expect(swept.stats.bytes.fixed - plain.stats.bytes.fixed).toBe(5 * 4 * 128 ** 2 - 4);
});
