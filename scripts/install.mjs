// Lets `npm start` and `npm test` run on a fresh clone: installs the packages and, with --browser, a Chromium.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const run = (command) => spawnSync(command, { stdio: 'inherit', shell: true }).status === 0;

if (!existsSync('node_modules/vitest') && !run('npm ci --ignore-scripts')) process.exit(1);

if (process.argv.includes('--browser')) {
  const { findChromium, onPath } = await import('./browser.mjs');
  if (!findChromium() && onPath('apt-get') && process.getuid?.() === 0) {
    run('apt-get update -qq && apt-get install -y -qq chromium');
  }
  if (!findChromium()) run('npx playwright install chromium');
  if (!findChromium()) {
    console.error('The tests need Chrome or Chromium. Install one, or set CHROME_PATH to its executable.');
    process.exit(1);
  }
}
