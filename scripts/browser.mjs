// Finds a Chrome or Chromium for the tests, and says how to start it with WebGPU on any machine.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright';
import { hasNoGpu } from './software-gpu.mjs';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

export function onPath(name) {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

export function findChromium() {
  return [
    process.env.CHROME_PATH,
    ...NAMES.map(onPath),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    join(process.env.PROGRAMFILES ?? '', 'Google/Chrome/Application/chrome.exe'),
    chromium.executablePath(),
  ].find((path) => path && existsSync(path));
}

/** Playwright's launch options. */
export function launchOptions() {
  const software = ['--enable-features=Vulkan', '--use-vulkan=swiftshader', '--use-angle=swiftshader'];
  return {
    executablePath: findChromium(),
    args: ['--enable-unsafe-webgpu', '--disable-gpu-watchdog', ...(hasNoGpu ? software : [])],
  };
}
