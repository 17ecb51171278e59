import { decode } from 'fast-png';
import { expect, onTestFinished, test } from 'vitest';
import { MORPH_START, RANGE, SIZE, selectPatches } from '../../demo/examples/webgpu/patches.ts';
import { darkened, openSite } from '../demo/site.ts';

test("the example's patches cover the land, and meet with the finer one fully morphed and the coarser not at all", () => {
  for (let bearing = 0; bearing < 6.3; bearing += 0.9) {
    const eye = [2000 * Math.sin(bearing), 2000 * Math.cos(bearing)];
    const numbers = selectPatches(...eye);
    const patches = Array.from({ length: numbers.length / 3 }, (_, i) => numbers.slice(3 * i, 3 * i + 3));
    expect(patches.reduce((area, [, , side]) => area + side ** 2, 0)).toBe(SIZE ** 2);
    expect(new Set(patches.map(([, , side]) => side)).size).toBeGreaterThan(2);
    for (const [x, z, side] of patches) {
      const corners = [0, 1, 2, 3].map((corner) => [x + side * (corner & 1), z + side * (corner >> 1)]);
      for (const [coarseX, coarseZ, coarse] of patches.filter((other) => other[2] > side)) {
        const touches = ([x, z]) => x >= coarseX && x <= coarseX + coarse && z >= coarseZ && z <= coarseZ + coarse;
        for (const corner of corners.filter(touches)) {
          const away = Math.hypot(corner[0] - eye[0], corner[1] - eye[1]);
          expect(coarse).toBe(2 * side);
          expect(away).toBeGreaterThanOrEqual(RANGE * side);
          expect(away).toBeLessThanOrEqual(MORPH_START * RANGE * coarse);
        }
      }
    }
  }
});

test('the example draws, and its shade darkens the valley and brightens nothing', async () => {
  const site = await openSite();
  onTestFinished(() => site.close());
  // A software GPU would fall ever further behind, so each frame is asked for.
  const { page, complaints } = await site.visit('examples/webgpu.html', () => {
    const { requestAnimationFrame } = globalThis;
    globalThis.requestAnimationFrame = (callback) => {
      globalThis.drawFrame = () => new Promise((done) => requestAnimationFrame(() => done(callback(0))));
    };
  });
  await page.waitForFunction(() => globalThis.drawFrame || document.querySelector('output').value, null, {
    polling: 100,
  });
  expect(await page.evaluate(() => document.querySelector('output').value)).toBe('');
  async function picture(shade) {
    await page.evaluate((checked) => {
      document.querySelector('[name=shade]').checked = checked;
      return globalThis.drawFrame();
    }, shade);
    const { data, channels } = decode(await page.screenshot({ style: 'form { display: none !important }' }));
    return [...data].filter((_, index) => index % channels === 1);
  }

  const plain = await picture(false);
  const shaded = await picture(true);
  expect(darkened(plain, shaded)).toBeGreaterThan(0.1);
  expect(darkened(shaded, plain)).toBe(0);
  expect(complaints).toEqual([]);
});
