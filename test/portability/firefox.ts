// Opens Vitest's page in an installed Firefox, which Playwright cannot drive. The tests need no other command.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineBrowserProvider } from '@vitest/browser';
import { onPath } from '../../scripts/browser.mjs';
import { softwareVulkan } from '../../scripts/software-gpu.mjs';

const PREFERENCES = {
  'dom.webgpu.enabled': true,
  'gfx.webgpu.ignore-blocklist': true,
  // With no name lookups and no proxy, its background services reach nothing. The tests are served from 127.0.0.1.
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  // A welcome page would leave the tests in a throttled background tab.
  'browser.startup.homepage_override.mstone': 'ignore',
  'browser.aboutwelcome.enabled': false,
};

function createProvider() {
  const executable = process.env.FIREFOX_PATH ?? onPath('firefox-esr') ?? onPath('firefox');
  if (!executable) throw new Error('These tests need Firefox. Install it, or set FIREFOX_PATH to its executable.');
  let stop: (() => Promise<void>) | undefined;
  return {
    name: 'firefox',
    supportsParallelism: false,
    getCommandsContext: () => ({}),
    async openPage(_session, url) {
      const profile = mkdtempSync(join(tmpdir(), 'far-shade-firefox-'));
      const lines = Object.entries(PREFERENCES).map(
        ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`,
      );
      writeFileSync(join(profile, 'user.js'), lines.join('\n'));
      const child = spawn(executable, ['--headless', '--no-remote', '--profile', profile, url], {
        env: { ...softwareVulkan, ...process.env },
        stdio: 'ignore',
      });
      const exited = once(child, 'exit');
      stop = async () => {
        child.kill();
        await exited;
        rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
      };
    },
    close: async () => stop?.(),
  };
}

export const firefox = defineBrowserProvider({ name: 'firefox', providerFactory: createProvider });
