// The built demo in Chromium, and the ways a test looks at it.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { chromium } from 'playwright';
import { build, preview } from 'vite';
import { launchOptions } from '../../scripts/browser.mjs';

/** Pixels. The canvas is kept this small, and clear of the controls, since software adapters are slow. */
export const CANVAS = { x: 0, y: 220, width: 400, height: 240 };

/** Builds the site as `npm run build:demo` does, serves it, and starts a browser. */
export async function openSite() {
  const outDir = mkdtempSync(join(tmpdir(), 'far-shade-demo-'));
  const config = { root: 'demo', configFile: 'vite.config.ts', logLevel: 'error', build: { outDir } } as const;
  await build(config);
  const server = await preview({ ...config, preview: { host: '127.0.0.1', port: 0 } });
  const browser = await chromium.launch(launchOptions());
  const url = server.resolvedUrls.local[0];

  return {
    url,
    /** A page, and everything it has complained of or asked of another host. */
    async visit(hash, initScript) {
      const page = await browser.newPage({ viewport: { width: 900, height: 640 } });
      const complaints = [];
      page.setDefaultTimeout(90_000);
      page.on('console', (line) => ['error', 'warning'].includes(line.type()) && complaints.push(line.text()));
      page.on('pageerror', (error) => complaints.push(error.message));
      await page.route(
        ({ hostname }) => hostname !== '127.0.0.1',
        (route) => {
          complaints.push(`asked for ${route.request().url()}`);
          return route.abort();
        },
      );
      await page.addInitScript(({ y, width, height }) => {
        const sheet = new CSSStyleSheet();
        sheet.replaceSync(
          `body #view { top: ${y}px; width: ${width}px; height: ${height}px } body #notices { top: 0 }`,
        );
        document.adoptedStyleSheets = [sheet];
      }, CANVAS);
      await page.addInitScript(initScript);
      await page.goto(url + hash);
      return { page, complaints };
    },
    async close() {
      await browser.close();
      await server.close();
      rmSync(outDir, { recursive: true });
    },
  };
}

export const twoFrames = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** Each pixel's green, 0..255, once the canvas shows all that was asked of it. */
export async function picture(page) {
  await twoFrames(page);
  await page.waitForSelector('#view[aria-busy=false]');
  const { data, channels } = decode(await page.screenshot({ clip: CANVAS }));
  return Array.from({ length: data.length / channels }, (_, at) => data[channels * at + 1]);
}

/** The share of pixels that are plainly darker in `after`. */
export const darkened = (before, after) =>
  before.filter((value, at) => after[at] < 0.9 * value - 2).length / before.length;

/** The share of pixels that plainly differ. */
export const changed = (before, after) => darkened(before, after) + darkened(after, before);

export async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(text, (letter) => letter.charCodeAt(0))], name));
      return transfer;
    },
    [name, text],
  );
  await page.dispatchEvent('#view', 'drop', { dataTransfer });
}
