import { createFarShade } from 'far-shade';
import { expect, test, vi } from 'vitest';
import { device, openDevice, settle } from '../support/gpu.js';
import { audited, bufferOf, look, shadeOver } from '../support/shading.js';
import { flat, ridge, squareOf, sun, tileOf } from '../support/terrain.js';

const wall = squareOf(ridge(0, 40, 20), 256);
const sides = [
  [-40, 0, 0],
  [40, 0, 0],
];

test('once settled, upload returns false and touches nothing; a sun move only sweeps', () => {
  const audit = audited();
  const shade = shadeOver(wall, {}, audit.device);
  shade.setSun(sun(90, 20));
  settle(shade);
  const { made, encoders, writes } = audit;
  shade.setSun(sun(90, 20));
  shade.setCamera([3, 100, 3]);
  expect([shade.upload(), audit.made, audit.encoders, audit.writes]).toEqual([false, made, encoders, writes]);
  shade.setSun(sun(91, 20));
  expect([shade.upload(), shade.stats.lastUpload]).toEqual([true, { tiles: 0, pages: 0, sweeps: 3, skyPages: 0 }]);
  shade.setCamera([70, 100, 3]);
  expect([shade.upload(), shade.stats.lastUpload]).toMatchObject([true, { tiles: 0, pages: 4, sweeps: 1 }]);
});

test('stats tell each window, its written share, and what is waiting', () => {
  const shade = shadeOver(tileOf(flat(0), 0, -256, [252, 508], 1), { levels: 2 });
  expect(shade.stats.tiles).toEqual({ stored: 0, waiting: 1, dropped: 0 });
  shade.upload();
  expect(shade.stats).toMatchObject({
    levels: [
      { originX: -256, originZ: -256, size: 512, cellSize: 4, written: 0.5 },
      { originX: -1024, originZ: -1024, size: 2048, cellSize: 16, written: 1 / 32 },
    ],
    tiles: { stored: 1, waiting: 0 },
    bytes: { tiles: 16 },
    lastUpload: { tiles: 1 },
    fault: null,
  });
});

test('calls between upload(encoder) and its submission wait for the next upload', async () => {
  const shade = shadeOver(wall, { tileBudget: 2 ** 22 });
  shade.setSun(sun(90, 20));
  const encoder = device.createCommandEncoder();
  shade.upload(encoder);
  shade.erase();
  shade.write(squareOf(flat(3), 2400));
  shade.setSun(sun(270, 20));
  shade.setCamera([200, 0, 0]);
  device.queue.submit([encoder.finish()]);
  const { hill, ground } = await shade.probe(sides.flat());
  expect([[...hill], [...ground]]).toEqual([
    [0, 1],
    [0, 0],
  ]);
  expect(await look(shade, sides)).toMatchObject({ hill: [1, 1], ground: [3, 3] });
});

test('overlapping probes, on two far shades, each get their own answer', async () => {
  const [a, b] = [shadeOver(wall), shadeOver(squareOf(flat(9), 256))];
  const answers = await Promise.all([
    look(a, sides, sun(90, 20)),
    look(b, sides, sun(90, 20)),
    look(a, sides, sun(270, 20)),
    look(a, []),
  ]);
  expect(answers.map(({ hill }) => hill)).toEqual([[0, 1], [1, 1], [1, 0], []]);
});

test('tiles written by a window listener are part of that upload', async () => {
  const shade = shadeOver([], { sweep: false });
  const listener = vi.fn(([finest]) => shade.write({ ...finest, cells: 1, heights: Array(4).fill(finest.originX) }));
  const stop = shade.onWindows(listener);
  expect((await look(shade, sides)).ground).toEqual([-256, -256]);
  for (const x of [10, 130]) {
    shade.setCamera([x, 0, 0]);
    shade.upload();
  }
  stop();
  shade.setCamera([-130, 0, 0]);
  expect((await look(shade, sides)).ground).toEqual([-128, -128]);
  expect(listener).toHaveBeenCalledTimes(2);
});

test('dispose frees all that it made and nothing of the host, rejects a probe in flight, and ends every call', async () => {
  const audit = audited();
  const buffer = bufferOf(wall.heights);
  const shade = shadeOver({ ...wall, heights: { buffer } }, {}, audit.device);
  expect(shade.bindings.group).toBeDefined();
  shade.upload();
  const inFlight = shade.probe([0, 0, 0]);
  shade.dispose();
  shade.dispose();
  expect([audit.alive.size, shade.signal.aborted]).toEqual([0, true]);
  await expect(inFlight).rejects.toThrow(/disposed/);
  for (const call of [
    'write',
    'erase',
    'remove',
    'setSun',
    'setCamera',
    'setFrame',
    'setClouds',
    'upload',
    'probe',
    'exposure',
  ]) {
    expect(() => shade[call]()).toThrow(`${call} was called after dispose`);
  }
  expect((await look(shadeOver({ ...wall, heights: { buffer } }), [[0, 0, 0]])).ground).toEqual([40]);
});

test('on a lost device nothing throws in the frame loop, probe says why, and a new device works', async () => {
  const doomed = await openDevice();
  const shade = shadeOver(wall, {}, doomed);
  const frame = (azimuth) => {
    shade.write(wall);
    shade.setSun(sun(azimuth, 20));
    return shade.upload();
  };
  frame(1);
  doomed.destroy();
  frame(2);
  await expect(shade.probe([0, 0, 0])).rejects.toThrow(/device was lost/);
  await doomed.lost;
  expect([frame(3), shade.signal.aborted, shade.stats.tiles.waiting]).toEqual([false, true, 0]);
  await expect(shade.probe([0, 0, 0])).rejects.toThrow(/device was lost/);
  expect((await look(shadeOver(wall, {}, await openDevice()), sides, sun(90, 20))).hill).toEqual([0, 1]);
});

test('a lack of GPU memory is a clear fault, and stops the work', async () => {
  const short = await openDevice();
  const pop = short.popErrorScope.bind(short);
  Object.defineProperty(short, 'popErrorScope', { value: () => pop().then(() => ({ message: 'no memory' })) });
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  const shade = createFarShade(short, { cells: 64 });
  await new Promise((resolve) => shade.signal.addEventListener('abort', resolve));
  shade.write(wall);
  expect(shade.upload()).toBe(false);
  await expect(shade.probe([0, 0, 0])).rejects.toThrow(/out of GPU memory for "far-shade atlas".*cells/);
  expect(logged.mock.calls).toEqual([[shade.stats.fault]]);
  logged.mockRestore();
  shade.dispose();
});
