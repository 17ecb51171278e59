import { defineConfig } from 'vitest/config';

/** These check the packed package and install from the registry, so `npm test` leaves them out. */
export default defineConfig({
  test: {
    include: ['test/package/*.check.ts'],
    globalSetup: ['test/package/pack.ts'],
    testTimeout: 900_000,
    hookTimeout: 900_000,
    fileParallelism: false,
  },
});
