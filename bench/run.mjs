// Bundles the benchmarks into one file that needs only Node and the `webgpu` package, and runs it.
import { spawnSync } from 'node:child_process';
import { basename, dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';

const at = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const bundle = process.env.BENCH_BUNDLE ?? at('.cache/bench.mjs');
const args = process.argv.slice(2);

await build({
  configFile: at('vite.config.ts'),
  logLevel: 'error',
  ssr: { noExternal: true, external: ['webgpu'] },
  plugins: [
    {
      name: 'bench-entry',
      options: (options) => ({ ...options, input: at('bench/main.ts') }),
    },
  ],
  build: {
    ssr: at('bench/main.ts'),
    outDir: dirname(bundle),
    emptyOutDir: false,
    rolldownOptions: { output: { entryFileNames: basename(bundle), codeSplitting: false, comments: false } },
  },
});

if (args.includes('--bundle')) console.log(bundle);
else process.exit(spawnSync(process.execPath, [bundle, ...args], { stdio: 'inherit' }).status ?? 1);
