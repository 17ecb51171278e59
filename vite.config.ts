import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { generateShaders } from './scripts/shaders.mjs';

const at = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const pages = readdirSync(at('demo'), { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.html'));

generateShaders();

/** The demo, the benchmarks and the tests import the package by its public names, and get its source. */
export default defineConfig({
  base: './',
  resolve: {
    alias: [
      { find: /^far-shade$/, replacement: at('src/index.ts') },
      { find: /^far-shade\/(\w+)$/, replacement: at('src/$1/index.ts') },
    ],
  },
  build: {
    outDir: at('dist-demo'),
    emptyOutDir: true,
    rolldownOptions: { input: pages.map((page) => at(`demo/${page}`)) },
  },
});
