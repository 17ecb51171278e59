import type { Page } from 'playwright';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import startTileServer from '../maps/tile-server.ts';
import { CANVAS, changed, darkened, drop, openSite, picture, twoFrames } from './site.ts';

/** Looking steeply down, so that no sky is in the picture and few triangles are. */
const OVERHEAD = '#at=-7200,2300,18200,125,-45&hours=17.2';

let site: Awaited<ReturnType<typeof openSite>>;
beforeAll(async () => {
  site = await openSite();
});
afterAll(() => site?.close());

// One visit serves all of these, since a visit compiles every shader. Each starts from the last one's picture.
describe('a visit', () => {
  let page: Page;
  let complaints: string[];
  let last: number[];

  /** The pictures before and after an action. */
  async function around(action) {
    const before = last;
    await action();
    last = await picture(page);
    return [before, last];
  }
  const control = (name) => page.getByLabel(name, { exact: true });
  const choose = (name, label) => control(name).selectOption({ label });
  const type = (name, text) => control(name).fill(text);
  const press = (text) => page.getByText(text).click();
  const switchTo = (mode) => page.locator(`label:has([value=${mode}])`).click();
  const hash = () => page.evaluate(() => location.hash);
  const message = () => page.locator('#message:not([hidden])').textContent();

  beforeAll(async () => {
    ({ page, complaints } = await site.visit(OVERHEAD, () => {
      const { requestDevice } = GPUAdapter.prototype;
      GPUAdapter.prototype.requestDevice = async function (descriptor) {
        globalThis.device = await requestDevice.call(this, descriptor);
        return globalThis.device;
      };
      // On a machine with a GPU too, clouds must stand still and frames come on demand.
      Object.defineProperty(GPUAdapterInfo.prototype, 'isFallbackAdapter', { value: true });
    }));
    last = await picture(page);
  });
  afterEach(() => expect(complaints.splice(0)).toEqual([]));

  test('each way of casting shadows darkens the ground, and far-shade does where the cascades do', async () => {
    const pictures = { 'far-shade': last };
    for (const mode of ['none', 'baseline', 'cascades']) [, pictures[mode]] = await around(() => switchTo(mode));
    const shadowed = (mode) => darkened(pictures.none, pictures[mode]);
    expect(shadowed('baseline')).toBeGreaterThan(0.02);
    expect(shadowed('cascades')).toBeGreaterThan(0.1);
    expect(shadowed('far-shade')).toBeGreaterThan(0.1);
    expect(darkened(pictures['far-shade'], pictures.cascades)).toBeLessThan(shadowed('cascades') / 3);

    await around(() => switchTo('far-shade'));
    expect(changed(pictures['far-shade'], last)).toBeLessThan(0.001);
    const costs = await page.locator('#modes label').allTextContents();
    for (const cost of costs) expect(cost).toMatch(/GPU .+\s+Main thread [\d.]+ ms\s+Memory \d+ MiB/);
  });

  test('the brush fells trees and raises a hill, and their shadows follow', async () => {
    const dabAt =
      (across, clickCount = 1) =>
      () =>
        page.locator('#view').click({ clickCount, position: { x: across * CANVAS.width, y: CANVAS.height / 2 } });
    await around(() => choose('Show', 'Term: trees'));
    await choose('Brush', 'Fell trees');
    const [wooded, felled] = await around(dabAt(0.48));
    expect(darkened(felled, wooded)).toBeGreaterThan(0.003);
    expect(darkened(wooded, felled)).toBeLessThan(0.001);

    await around(() => choose('Show', 'Term: hills'));
    await choose('Brush', 'Raise a hill');
    expect(darkened(...(await around(dabAt(0.5, 3))))).toBeGreaterThan(0.01);
    await choose('Brush', 'Off');
  });

  test('shadows shrink as the sun is moved to noon', async () => {
    const [evening, noon] = await around(() => type('Time of day', '12'));
    expect(darkened(noon, evening)).toBeGreaterThan(0.2);
    expect(await page.locator('#time').textContent()).toBe('12:00');
  });

  test('the link holds the view', async () => {
    await press('Copy a link');
    await expect.poll(message).toMatch(/The link is/);
    expect(await hash()).toBe('#at=-7200.0,2300.0,18200.0,125.0,-45.0&hours=12.00&mode=far-shade&view=hill');
  });

  // Before the camera moves: a split plot merges farther out than it split, so after a flight a fresh world is coarser.
  test('a lost device gives way to a new one that shows the same world, brushwork and all', async () => {
    const [before, after] = await around(async () => {
      const lost = await page.evaluateHandle(() => globalThis.device);
      await lost.evaluate((device) => device.destroy());
      await page.waitForFunction((device) => globalThis.device !== device, lost);
    });
    expect(changed(before, after)).toBeLessThan(0.001);
    expect(Math.max(...after)).toBeGreaterThan(200);
  });

  test('keys fly the camera and a drag turns it', async () => {
    const pose = async () => {
      last = await picture(page);
      await press('Copy a link');
      return new URLSearchParams((await hash()).slice(1)).get('at').split(',').map(Number);
    };
    await page.keyboard.down('KeyE');
    await twoFrames(page);
    await page.keyboard.up('KeyE');
    const risen = await pose();
    expect(risen[1]).toBeGreaterThan(2310);
    expect(risen[0]).toBe(-7200);

    await choose('Camera', 'Fly');
    await page.locator('#view').dragTo(page.locator('#view'), { targetPosition: { x: 150, y: CANVAS.height / 2 } });
    const turned = await pose();
    expect(Math.abs(turned[3] - 125)).toBeGreaterThan(5);
    expect(Math.abs(turned[0] + 7200)).toBeLessThan(2);
  });

  test('a bad file gets a plain message and leaves the world as it was', async () => {
    const pictures = await around(async () => {
      await drop(page, '<b>holiday.tif', 'not a heightmap');
      await expect.poll(message).toMatch(/cannot read <b>holiday\.tif: unknown format/);
    });
    expect(changed(...pictures)).toBe(0);
  });

  test('a heightmap with no cell size is asked about, then shaded', async () => {
    // 16-bit samples: a plain with a wall across it, from north to south.
    const row = Array.from({ length: 64 }, (_, column) => (column >= 30 && column < 34 ? '\0\x80' : '\0\0')).join('');
    await around(async () => {
      await drop(page, 'wall.r16', row.repeat(64));
      await page.getByLabel('Metres between samples').fill('60');
      await page.getByLabel('Height of white').fill('600');
      await page.keyboard.press('Enter');
      await page.locator('button:disabled', { hasText: 'Copy a link' }).waitFor({ state: 'attached' });
    });
    const [noon, evening] = await around(() => type('Time of day', '16.6'));
    const eastOfWall = (pixels) => pixels.filter((_, at) => at % CANVAS.width > 0.6 * CANVAS.width);
    const westOfWall = (pixels) => pixels.filter((_, at) => at % CANVAS.width < 0.4 * CANVAS.width);
    const black = (pixels) => pixels.filter((value) => value < 40).length / pixels.length;
    expect(black(eastOfWall(noon))).toBeLessThan(0.01);
    expect(black(eastOfWall(evening))).toBeGreaterThan(0.1);
    expect(black(westOfWall(evening))).toBeLessThan(0.01);
  });

  test("a tile server's ground is shaded", async () => {
    let origin = '';
    const stop = await startTileServer({ provide: (_name, address) => (origin = address) });
    try {
      await press('Your own terrain');
      await type('Tile server', 'no address');
      await press('Load from the server');
      await expect.poll(message).toMatch(/expected an address with \{z\}, \{x\} and \{y\}/);

      await type('Tile server', `${origin}/demo/{z}/{x}/{y}.png?side=64`);
      const [wall, waves] = await around(async () => {
        await press('Load from the server');
        await page.waitForSelector('#progress', { state: 'hidden' });
        expect(await page.locator('#message').textContent()).toBe('');
      });
      expect(changed(wall, waves)).toBeGreaterThan(0.2);
      expect(waves.filter((value) => value < 40).length / waves.length).toBeGreaterThan(0.05);
    } finally {
      await page.close();
      stop();
    }
  });
});

test('without WebGPU the page says so, shows a picture, and still leads to the examples', async () => {
  const { page, complaints } = await site.visit('', () => delete Navigator.prototype.gpu);
  expect(await page.locator('#still:not([hidden]) figcaption').textContent()).toMatch(/no WebGPU/);
  await page.waitForFunction(() => document.querySelector('#still img').naturalWidth > 0);
  const links = await page.locator('nav a').evaluateAll((anchors) => anchors.map(({ href }) => href));
  const home = await (await fetch(site.url)).text();
  expect(links).toHaveLength(5);
  for (const link of links) expect(await (await fetch(link)).text(), link).not.toBe(home);
  expect(complaints).toEqual([]);
});
