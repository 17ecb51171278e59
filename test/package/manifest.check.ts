import { expect, inject, test } from 'vitest';
import { run } from './run.ts';

test('publint finds nothing wrong', () => {
  expect(run(`npx publint --strict "${inject('tarball')}"`)).toContain('All good');
});

test('every entry has types that resolve, for Node and for bundlers', () => {
  const report = run(`npx attw "${inject('tarball')}" --profile esm-only --exclude-entrypoints far-shade.wgsl`);
  expect(report).toContain('far-shade/three');
});

test('the entries that need no engine load in Node', () => {
  const script =
    "for (const entry of ['', '/heightmaps', '/maps', '/views']) console.log(Object.keys(await import('far-shade' + entry)))";
  expect(run(`node --input-type=module -e "${script}"`)).toMatch(
    /createFarShade.*readHeightmap.*streamTerrain.*viewsWgsl/s,
  );
});
