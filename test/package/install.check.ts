import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { decode } from 'fast-png';
import { chromium } from 'playwright';
import { expect, inject, onTestFinished, test } from 'vitest';
import { launchOptions } from '../../scripts/browser.mjs';
import { createProject, locked } from './project.ts';

async function expectShadedPicture(server) {
  onTestFinished(() => server.close());
  const browser = await chromium.launch(launchOptions());
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && errors.push(message.text()));
  const thrown = new Promise((_, reject) => page.on('pageerror', reject));
  await page.goto(server.resolvedUrls.local[0], { timeout: 240_000 });
  await Promise.race([thrown, page.waitForFunction(() => document.title === 'Drawn', null, { timeout: 240_000 })]);
  const { data, channels } = decode(await page.locator('canvas').screenshot());
  await browser.close();
  const greyAt = (column) => data[(32 * 64 + column) * channels];
  expect(errors).toEqual([]);
  // Full shade leaves 0.3 of the light, which is 149 in sRGB.
  for (const column of [2, 13]) expect(greyAt(column)).toBe(255);
  for (const column of [18, 32, 60]) expect(Math.abs(greyAt(column) - 149)).toBeLessThanOrEqual(1);
}

test.each([
  ['its tarball', inject('tarball')],
  ['a git URL', `git+${pathToFileURL('.')}`],
])("installed from %s, it shades a scene under Vite's dev server and in its build", async (_, address) => {
  const root = createProject('app', [address, locked('vite'), locked('three')]);
  expect(existsSync(join(root, 'node_modules/geotiff')), 'an optional peer was installed').toBe(false);
  const vite = await import(pathToFileURL(join(root, 'node_modules/vite/dist/node/index.js')).href);
  const options = { root, logLevel: 'error' };
  await expectShadedPicture(await (await vite.createServer(options)).listen());
  await vite.build(options);
  await expectShadedPicture(await vite.preview(options));
});
