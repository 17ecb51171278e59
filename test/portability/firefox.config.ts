import { defineConfig, mergeConfig } from 'vitest/config';
import base from '../../vite.config.ts';
import { firefox } from './firefox.ts';

/** Firefox has a WGSL compiler of its own, and no compatibility mode. */
export default mergeConfig(
  base,
  defineConfig({
    cacheDir: 'node_modules/.vite-firefox',
    test: {
      testTimeout: 240_000,
      fileParallelism: false,
      include: ['test/portability/every-pass.test.ts', 'test/webgpu/*.{test,check}.ts'],
      exclude: ['**/*.node.test.ts'],
      browser: {
        enabled: true,
        headless: true,
        screenshotFailures: false,
        api: { host: '127.0.0.1' },
        provider: firefox,
        instances: [{ browser: 'firefox' }],
      },
    },
  }),
);
