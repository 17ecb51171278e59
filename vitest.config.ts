import { playwright } from '@vitest/browser-playwright';
import { defineConfig, mergeConfig } from 'vitest/config';
import { launchOptions } from './scripts/browser.mjs';
import base from './vite.config.ts';

/** `*.node.test.ts` runs in Node; every other test runs in Chromium. */
export default mergeConfig(
  base,
  defineConfig({
    test: {
      testTimeout: 240_000,
      hookTimeout: 240_000,
      fileParallelism: false,
      projects: [
        { extends: true, test: { name: 'node', include: ['test/**/*.node.test.ts'] } },
        {
          extends: true,
          optimizeDeps: { entries: ['test/**/*.test.ts', '!test/**/*.node.test.ts'] },
          test: {
            name: 'chromium',
            globalSetup: ['test/maps/tile-server.ts'],
            include: ['test/**/*.test.ts'],
            exclude: ['test/**/*.node.test.ts'],
            browser: {
              enabled: true,
              headless: true,
              screenshotFailures: false,
              provider: playwright({ launchOptions: launchOptions() }),
              instances: [{ browser: 'chromium' }],
            },
          },
        },
      ],
    },
  }),
);
