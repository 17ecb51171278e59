import { readHeightmap } from 'far-shade/heightmaps';
import { expect, test } from 'vitest';
import { asciiGrid, colours, hills, pack, png, tiff, webp } from './files.js';

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 400);
const MOST_MILLISECONDS = 2000;
const MOST_BYTES = 300 * 2 ** 20;

const [width, height] = [25, 25];
const values = hills(width, height).map(Math.round);
const geo = {
  width,
  height,
  values,
  place: [30, 30, 5e5, 4e6],
  keys: { 1024: 1, 3072: 32611 },
  tags: { 42113: '-9999' },
};
const FILES = {
  'a.asc': Buffer.from(asciiGrid(width, values)),
  'N42E001.hgt': pack(values, 'int16', false),
  'a.raw': pack(values, 'uint16'),
  'a.r32': pack(values, 'float32'),
  'a.png': png({ width, height, colourType: 2, depth: 8, data: colours(values, 'terrarium') }),
  'a.webp': await webp(width, height, colours(values, 'terrarium', 255)),
  'strips.tif': tiff({ ...geo, type: 'int16' }, { little: false }),
  'lzw.tif': tiff({ ...geo, compression: 'lzw', predictor: 3 }),
  'big.tif': tiff({ ...geo, type: 'int32', tile: 16, compression: 'deflate', predictor: 2 }, { big: true }),
};
const SPLICES = ['\0\0\0\0', '\xff\xff\xff\xff', '\xff\xff\xff\x7f', '9999', '-', '.', ',', 'e999', '\n', ' nan '];

function mutate(file: Buffer, random: (below: number) => number): Buffer {
  let bytes = Buffer.from(file);
  for (let edits = 1 + random(3); edits > 0; edits--) {
    // Headers get half of the edits.
    const at = random(random(2) ? 300 : bytes.length);
    const splice = Buffer.from(SPLICES[random(SPLICES.length)], 'latin1');
    const kind = random(8);
    if (kind === 0) bytes = bytes.subarray(0, at);
    else if (kind === 1) bytes = Buffer.concat([bytes.subarray(0, at), splice, bytes.subarray(at + random(8))]);
    else if (kind < 4) splice.copy(bytes, Math.min(at, bytes.length));
    else bytes[at] = random(256);
  }
  return bytes;
}

test.each(Object.keys(FILES))(
  'a damaged %s gives a sound map or a clear error, quickly and in little memory',
  async (name) => {
    let seed = 20240607;
    const random = (below) => {
      seed = (seed * 48271) % 0x7fffffff;
      return Math.floor((seed / 0x7fffffff) * below);
    };
    const peakBefore = process.resourceUsage().maxRSS;
    for (let round = 0; round < ROUNDS; round++) {
      const file = mutate(FILES[name], random);
      const cellSize = /tif|asc|hgt/.test(name) ? undefined : 1;
      const before = process.cpuUsage();
      const result = await readHeightmap(file, { name, cellSize, heightRange: [0, 1000] }).catch((error) => error);
      const where = `round ${round}`;
      expect(process.cpuUsage(before).user / 1000, where).toBeLessThan(MOST_MILLISECONDS);
      expect((process.resourceUsage().maxRSS - peakBefore) * 1024, where).toBeLessThan(MOST_BYTES);
      if (result instanceof Error) {
        expect(result.message, where).toContain(`cannot read ${name}`);
        // Our own errors are plain. A TypeError or a RangeError is a check that is missing.
        expect(result.cause?.name ?? 'Error', `${where}: ${result.message}`).toBe('Error');
      } else {
        expect(result.heights.length, where).toBe(result.width * result.height);
        expect(
          result.heights.some((value) => Math.abs(value) === Infinity),
          where,
        ).toBe(false);
        for (const side of [result.cellSizeX, result.cellSizeZ]) expect(side > 0 && side < Infinity, where).toBe(true);
      }
    }
  },
);
