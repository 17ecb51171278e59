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
      include: ['test/core/*.test.ts', 'test/portability/every-pass.test.ts', 'test/webgpu/*.{test,check}.ts'],
      // Firefox goes on reporting errors from a destroyed device, which the lifecycle tests count as failures.
      exclude: ['**/*.node.test.ts', 'test/core/lifecycle.test.ts'],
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
