// Checks the built `far-shade/heightmaps` against a folder of real files and the expected.json that describes them.
// Usage: npm run build && node scripts/check-formats.mjs [FOLDER]
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readHeightmap } from '../dist/heightmaps/index.js';

const folder = process.argv[2] ?? '../shared/data/formats';
const expectations = JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'));
/** Metres. The expected figures have four decimals, and heights are 32-bit floats. */
const TOLERANCE = 0.001;

async function findFaults(name, expected) {
  if (!expected) return ['not in expected.json'];
  const cellSize = expected.cellSizeXY ? undefined : (expected.tileCellSize ?? 1);
  const heightRange = expected.unit === 'm' ? undefined : [0, 65535];
  const map = await readHeightmap(readFileSync(join(folder, name)), { name, cellSize, heightRange });
  const known = map.heights.filter((value) => !Number.isNaN(value));
  const [cellSizeX, cellSizeZ] = expected.cellSizeXY ?? [cellSize, cellSize];
  const indexOf = ({ column, row }) => row * map.width + column;
  return [
    ['width', map.width, expected.width],
    ['height', map.height, expected.height],
    ['cellSizeX', map.cellSizeX, cellSizeX],
    ['cellSizeZ', map.cellSizeZ, cellSizeZ],
    ['min', known.reduce((a, b) => Math.min(a, b)), expected.min],
    ['max', known.reduce((a, b) => Math.max(a, b)), expected.max],
    ['no-data count', map.heights.length - known.length, expected.noData],
    ['first no-data', map.heights.findIndex(Number.isNaN), expected.firstNoData ? indexOf(expected.firstNoData) : -1],
    ...expected.samples.map((at) => [`(${at.column}, ${at.row})`, map.heights[indexOf(at)], at.value]),
  ]
    .filter(([, got, wanted]) => !(Math.abs(got - wanted) <= TOLERANCE))
    .map(([what, got, wanted]) => `${what}: expected ${wanted}, got ${got}`);
}

const names = new Set([...Object.keys(expectations), ...readdirSync(folder)]);
names.delete('expected.json');
for (const name of names) {
  const faults = await findFaults(name, expectations[name]).catch((error) => [error.message]);
  console.log(faults.length ? `FAIL ${name}\n  ${faults.join('\n  ')}` : `ok   ${name}`);
  if (faults.length) process.exitCode = 1;
}
