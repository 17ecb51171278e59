import { createFarShade } from 'far-shade';
import { expect, test } from 'vitest';
import { device, settle } from '../support/gpu.js';
import { audited, look, shadeOver } from '../support/shading.js';
import { flat, seeded, tileOf } from '../support/terrain.js';

const good = tileOf(flat(5), 0, 0, 16, 3);
const heightsWith = (value, at = 6) => Array.from(good.heights, (height, i) => (i === at ? value : height));
const write = (fields) => (shade) => shade.write({ ...good, ...fields });
const withTree = (fields) =>
  write({
    canopies: [
      { x: 1, z: 1, r: 1 },
      { x: 1, z: 1, r: 1, ...fields },
    ],
  });

test.each([
  [/heights: expected 4 × 4 = 16 samples.*got Float32Array of length 9/, write({ heights: new Float32Array(9) })],
  [/heights: expected an array.*got undefined/, write({ heights: undefined })],
  [/heights\[6\]: .*NaN for no data; got -32768/, write({ heights: Int16Array.from(heightsWith(-32768)) })],
  [/heights\[15\]: .*got Infinity/, write({ heights: heightsWith(Infinity, 15) })],
  [/heights\[6\]: .*got 10000/, write({ heights: heightsWith(10000) })],
  [/heights\[6\]: .*got null/, write({ heights: heightsWith(null) })],
  [/size: expected a positive.*got 0/, write({ size: [16, 0] })],
  [/size: expected a number or \[x, z\]/, write({ size: [16] })],
  [/size: expected a size that can be told from 0/, write({ originX: 1e9, size: 1e-9 })],
  [/originX: expected a finite.*got NaN/, write({ originX: Number.NaN })],
  [/originZ: .*got "0"/, write({ originZ: '0' })],
  [/cells: expected a whole number from 1 to 4096; got 4097/, write({ cells: 4097 })],
  [/cells: .*got 2.5/, write({ cells: 2.5 })],
  [/tile: expected an object; got null/, (shade) => shade.write(null)],
  [/canopies\[1\].r: expected a positive.*got 0/, withTree({ r: 0 })],
  [/canopies\[1\].r: .*got 5000/, withTree({ r: 5000 })],
  [/canopies\[1\].x: .*got undefined/, withTree({ x: undefined })],
  [/canopies\[1\].z: .*got Infinity/, withTree({ z: Infinity })],
  [/canopies\[1\].strength: .*got 2/, withTree({ strength: 2 })],
  [/canopies\[1\].height: .*got -1/, withTree({ height: -1 })],
  [/canopies\[0\]: expected an object; got 1/, write({ canopies: [1, 1, 1, 1, 1] })],
  [/canopies\[0\].r: .*got NaN/, write({ canopies: Float32Array.of(1, 1, Number.NaN, 1, 1) })],
  [/canopies: expected five numbers a tree/, write({ canopies: new Float32Array(4) })],
  [/canopies: expected at most 1000000/, write({ canopies: new Float32Array(5_000_005) })],
  [/canopies.heights: expected 4 × 4/, write({ canopies: { heights: [1] } })],
  [/size: /, (shade) => shade.erase({ originX: 0, originZ: 0, size: -1 })],
  [/area: expected an object; got null/, (shade) => shade.erase(null)],
  [/towardSun: expected a direction/, (shade) => shade.setSun([0, 0, 0])],
  [/towardSun.y: .*got NaN/, (shade) => shade.setSun({ x: 1, y: Number.NaN, z: 0 })],
  [/fade: .*got 2/, (shade) => shade.setSun([1, 1, 1], 2)],
  [/camera.z: .*got Infinity/, (shade) => shade.setCamera([9999, 0, Infinity])],
  [/sceneToTerrain: expected 16 numbers/, (shade) => shade.setFrame([1, 2, 3])],
  [/sceneToTerrain: expected an invertible/, (shade) => shade.setFrame([...Array(15).fill(0), 1])],
  [/sceneToTerrain: .*column-major/, (shade) => shade.setFrame([1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1])],
  [/clouds.texture: expected a GPUTexture/, (shade) => shade.setClouds({ origin: 0, extent: 1, height: 1 })],
  [/encoder: .*got 16.7/, (shade) => shade.upload(16.7)],
  [/points: expected x, y, z triples/, (shade) => shade.probe([1, 2])],
  [/points\[1\]: .*got NaN/, (shade) => shade.probe([1, Number.NaN, 2])],
  [/suns\[1\]: expected a direction/, (shade) => shade.exposure([0, 0, 0], [0, 1, 0, 0, 0, 0])],
  [/options: .*got "weight"/, (shade) => shade.exposure([0, 0, 0], [0, 1, 0], { weight: [1] })],
  [/weights: expected 1 numbers/, (shade) => shade.exposure([0, 0, 0], [0, 1, 0], { weights: [1, 2] })],
])('bad input throws at the call and changes nothing: %s', async (message, call) => {
  const shade = shadeOver(good, { cells: 64, sweep: false });
  settle(shade);
  const knobs = structuredClone(shade.knobs);
  expect(() => call(shade)).toThrow(message);
  expect([shade.upload(), shade.knobs]).toEqual([false, knobs]);
  expect((await look(shade, [[8, 0, 8]])).ground).toEqual([5]);
});

test.each([
  [/options: expected only .*cellSize.*got "cellsize"/, { cellsize: 2 }],
  [/cells: expected a power of two; got 1000/, { cells: 1000 }],
  [/cells: .*got 16384/, { cells: 16384 }],
  [/cellSize: .*got 0/, { cellSize: 0 }],
  [/levels: .*got 7/, { levels: 7 }],
  [/tileBudget: .*got 1000000000000/, { tileBudget: 1e12 }],
  [/taps: .*got -1/, { taps: [1, -1] }],
  [/near: expected \[low, high\]/, { near: [2, 1] }],
  [/sweep: .*got "no"/, { sweep: 'no' }],
])('a bad option is refused before anything is made: %s', (message, options) => {
  const audit = audited();
  expect(() => createFarShade(audit.device, options)).toThrow(message);
  expect(audit.made).toBe(0);
});

test('a knob that is not a number is named, and the tiles wait', () => {
  const shade = shadeOver(good, { cells: 64, sweep: false });
  shade.knobs.strength.value = Number.NaN;
  expect(() => shade.upload()).toThrow(/knobs.strength: .*got NaN/);
  shade.knobs.strength.value = 1;
  expect(shade.upload()).toBe(true);
});

test('a promise of a device is not a device', () => {
  expect(() => createFarShade(Promise.resolve(device))).toThrow(/device: expected a GPUDevice; got Promise/);
});

test('fuzzed tiles are taken or refused with a clear error, and the far shade goes on working', async () => {
  const random = seeded(9);
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const odd = [
    0,
    -0,
    -1,
    0.5,
    3,
    1e-300,
    1e-7,
    1e11,
    -1e12,
    1e300,
    Number.NaN,
    Infinity,
    null,
    undefined,
    '3',
    true,
    3n,
    [],
    [3, 3],
    [1e11, 1e-3],
    {},
    { length: 16 },
    () => 1,
    Symbol('odd'),
    new BigInt64Array(16),
    new DataView(new ArrayBuffer(16)),
    { buffer: {} },
    { texture: 1 },
    { image: {} },
    { heights: [] },
    Object.create(null),
  ];
  const spoil = (value) => (random() < 0.12 ? pick(odd) : value);
  const shade = shadeOver([], { cells: 64, levels: 2, sweep: false });
  let taken = 0;
  for (let round = 0; round < 3000; round++) {
    const canopies = spoil([spoil({ x: spoil(3), z: spoil(3), r: spoil(2), strength: spoil(1), height: spoil(9) })]);
    try {
      shade.write(
        spoil({
          originX: spoil(0),
          originZ: spoil(0),
          size: spoil(16),
          cells: spoil(3),
          heights: spoil(heightsWith(spoil(1))),
          canopies,
        }),
      );
      taken++;
    } catch (error) {
      expect(error.message).toMatch(/^far-shade: \S+: expected .+; got .+\.$/s);
    }
    if (round % 100 === 0) shade.upload();
  }
  expect(taken).toBeGreaterThan(500);
  shade.erase();
  shade.write(good);
  expect(
    await look(shade, [
      [8, 0, 8],
      [-8, 0, 8],
    ]),
  ).toMatchObject({ ground: [5, Number.NaN], cover: [0, 0] });
});
