import { gzipSync } from 'node:zlib';
import { build } from 'vite';
import { expect, test } from 'vitest';

const TARGET_BYTES = 20_000;
/** The core misses its target (docs/performance.md). Until it meets it, this keeps it from growing. */
const MOST_BYTES = 27_000;

test(`the core with its WGSL, bundled, minified and gzipped, has not grown past ${MOST_BYTES / 1000} kB`, async () => {
  const { output } = await build({
    configFile: false,
    logLevel: 'silent',
    build: { write: false, rolldownOptions: { input: 'dist/index.js', preserveEntrySignatures: 'strict' } },
  });
  expect(output).toHaveLength(1);
  expect(output[0].code).toContain('fn farShadeTerrain(');
  const bytes = gzipSync(output[0].code, { level: 9 }).length;
  console.log(
    `The core is ${bytes} bytes gzipped. Target ${TARGET_BYTES}: ${bytes < TARGET_BYTES ? 'holds' : 'FALLS SHORT'}.`,
  );
  expect(bytes).toBeLessThan(MOST_BYTES);
});
