import { readHeightmap } from 'far-shade/heightmaps';
import { describe, expect, test } from 'vitest';
import { colours, hills, pack, png, webp } from './files.js';

const [width, height] = [21, 13];
const ground = hills(width, height).map((h) => Math.round(h * 2) / 2 - 900);
const image = (colourType, depth, data, more?) => png({ width, height, colourType, depth, data, ...more });
const heightsOf = async (file, options?) => (await readHeightmap(file, { cellSize: 1, ...options })).heights;
/** A gamma, a profile that does not even inflate, and a transparent colour. */
const chunks = { gAMA: [0, 0, 100, 0], iCCP: [65, 0, 0, 1, 2, 3], tRNS: [0, 0] };

describe.each(['terrarium', 'terrain-rgb'] as const)('%s is known by its heights', (encoding) => {
  test.each([
    ['RGB', () => image(2, 8, colours(ground, encoding))],
    ['an interlaced PNG', () => image(2, 8, colours(ground, encoding), { interlaced: true })],
    ['a PNG with a profile', () => image(2, 8, colours(ground, encoding), { chunks })],
    ['a faint PNG', () => image(6, 8, colours(ground, encoding, 3))],
    ['a clear PNG', () => image(6, 8, colours(ground, encoding, 0))],
    [
      'a PNG widened to 16 bits',
      () =>
        image(
          2,
          16,
          pack(
            [...colours(ground, encoding)].map((v) => v * 257),
            'uint16',
            false,
          ),
        ),
    ],
    ['a WebP', () => webp(width, height, colours(ground, encoding, 255))],
    ['a clear WebP', () => webp(width, height, colours(ground, encoding, 0))],
  ])('in %s', async (_, make) => {
    expect(await heightsOf(await make())).toEqual(ground);
  });

  test('in a tile that an optimiser gave a palette, where black is no data', async () => {
    const PLTE = [...colours([0, 8848], encoding), 0, 0, 0];
    const file = png({
      width: 3,
      height: 1,
      colourType: 3,
      depth: 2,
      data: Uint8Array.of(0b00011000),
      chunks: { PLTE },
    });
    expect([...(await heightsOf(file))]).toEqual([0, 8848, NaN]);
  });
});

test('a given encoding is obeyed', async () => {
  const file = image(
    2,
    8,
    colours(
      ground.map(() => 0),
      'terrain-rgb',
    ),
  );
  expect((await heightsOf(file, { encoding: 'terrarium' }))[0]).toBe(100000 / 256 - 32768);
});

test('a wild pixel is no data, and a colourful picture is refused', async () => {
  expect((await heightsOf(image(2, 8, colours(ground.with(5, 30000), 'terrarium'))))[5]).toBeNaN();
  const picture = new Uint8Array(3 * width * height).map((_, i) => i * 37);
  await expect(heightsOf(image(2, 8, picture))).rejects.toMatchObject({ options: ['encoding'] });
});

describe('grey spans heightRange', () => {
  const greys = [...ground].map((_, i) => i % 256);
  const deep = greys.map((grey) => grey * 257);
  const spread = (values, alpha, copies) => values.flatMap((value) => [...Array(copies).fill(value), ...alpha]);
  test.each([
    ['8 bits', image(0, 8, pack(greys, 'uint8'))],
    ['16 bits with a profile', image(0, 16, pack(deep, 'uint16', false), { chunks })],
    ['16 bits, interlaced', image(0, 16, pack(deep, 'uint16', false), { interlaced: true })],
    ['16 bits with alpha', image(4, 16, pack(spread(deep, [9], 1), 'uint16', false))],
    ['RGBA', image(6, 8, pack(spread(greys, [255], 3), 'uint8'))],
    ['16-bit RGB', image(2, 16, pack(spread(deep, [], 3), 'uint16', false))],
    [
      'a palette',
      image(
        3,
        8,
        pack(
          greys.map((grey) => 255 - grey),
          'uint8',
        ),
        {
          chunks: { PLTE: spread(greys.slice(0, 256).reverse(), [], 3) },
        },
      ),
    ],
  ])('in %s', async (_, file) => {
    const heights = await heightsOf(file, { heightRange: [-10, 500] });
    expect([...heights]).toEqual(greys.map((grey) => expect.closeTo(2 * grey - 10, 4)));
  });

  test('in 4 bits', async () => {
    const file = png({ width: 3, height: 1, colourType: 0, depth: 4, data: Uint8Array.of(0x05, 0xf0) });
    expect([...(await heightsOf(file, { heightRange: [0, 30] }))]).toEqual([0, 10, 30]);
  });
});

test('one message names every option that is missing', async () => {
  const grey = image(0, 16, pack(ground, 'uint16', false));
  await expect(readHeightmap(grey, { name: 'alps.png' })).rejects.toThrow(
    /alps\.png.*`cellSize`.*`heightRange`.*65535/,
  );
  await expect(readHeightmap(image(2, 8, colours(ground, 'terrarium')))).rejects.toMatchObject({
    options: ['cellSize'],
  });
});

test('lossy, cut, altered and huge images are refused', async () => {
  const rgba = colours(ground, 'terrarium', 255);
  await expect(heightsOf(await webp(width, height, rgba, false))).rejects.toThrow(/lossless/);
  for (const file of [image(6, 8, rgba), await webp(width, height, rgba)]) {
    for (const cut of [1, 13, 100]) await expect(heightsOf(file.subarray(0, -cut))).rejects.toThrow(/truncated/);
  }
  const altered = image(6, 8, rgba);
  altered[100] ^= 1;
  await expect(heightsOf(altered)).rejects.toThrow(/damaged/);
  altered.set(pack([1e5, 1e5], 'uint32', false), 16);
  await expect(heightsOf(altered)).rejects.toThrow(/too large/);
});
