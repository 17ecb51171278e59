import { readHeightmap } from 'far-shade/heightmaps';
import { describe, expect, test } from 'vitest';
import { colours, hills, tiff } from './files.js';

const [MODEL, GEOGRAPHIC, PROJECTED, LINEAR_UNIT, VERTICAL, VERTICAL_UNIT] = [1024, 2048, 3072, 3076, 4096, 4099];
const [METADATA, NO_DATA] = [42112, 42113];
const US_FOOT = 1200 / 3937;
const utm = { place: [30, 20, 500000, 4100000], keys: { [MODEL]: 1, [PROJECTED]: 32611 } };
const small = { width: 2, height: 2, values: [100, 200, 300, 400], ...utm };
const read = (image, options?) => readHeightmap(tiff({ ...small, ...image }), options);
const heightsOf = async (image, options?) => [...(await read(image, options)).heights];

describe.each([{ little: true }, { little: false }, { little: false, big: true }])('in a file that is %j', (layout) => {
  const [width, height] = [37, 300];
  const ground = hills(width, height);
  test.each(['uint8', 'int8', 'uint16', 'int16', 'uint32', 'int32', 'uint64', 'int64', 'float32', 'float64'])(
    '%s samples survive strips, tiles, compression and predictors',
    async (type) => {
      const [float, shift] = [type.startsWith('f'), type.startsWith('u') ? 0 : 1000];
      const values = ground.map((h) => (float ? h : Math.round((h - shift) / (type.endsWith('t8') ? 8 : 1)) + 0));
      const predictor = float ? 3 : 2;
      for (const blocks of [
        { stripRows: 1 },
        { stripRows: 299, compression: 'lzw' },
        { tile: 16, compression: 'deflate', predictor },
        { tile: 32, compression: 'lzw', predictor },
      ]) {
        const map = await readHeightmap(tiff({ width, height, values, type, ...utm, ...blocks }, layout));
        expect(map).toMatchObject({ width, height, cellSizeX: 30, cellSizeZ: 20 });
        expect(map.heights.findIndex((value, i) => value !== values[i])).toBe(-1);
      }
    },
  );
});

// Both were written by GDAL from the same six heights.
test.each([
  [
    'LERC in Zstandard, with NaN in its mask',
    'SUkqAAgAAAAQAAABAwABAAAAAwAAAAEBAwABAAAAAgAAAAIBAwABAAAAIAAAAAMBAwABAAAAR4gAAAYBAwABAAAAAQAAABEBBAABAAAAkAEAABUBAwABAAAAAQAAABYBAwABAAAAAgAAABcBBAABAAAAVAAAABwBAwABAAAAAQAAAFMBAwABAAAAAwAAAA6DDAADAAAASAEAAIKEDAAGAAAAYAEAAICkAgByAAAA1gAAAIGkAgAEAAAAbmFuAPLFBAACAAAAzgAAAAAAAAAEAAAAAgAAADxHREFMTWV0YWRhdGE+CiAgPEl0ZW0gbmFtZT0iQ09NUFJFU1NJT05fUkVWRVJTSUJJTElUWSIgZG9tYWluPSJJTUFHRV9TVFJVQ1RVUkUiPkxPU1NMRVNTPC9JdGVtPgo8L0dEQUxNZXRhZGF0YT4KAAAAAAAAAD5AAAAAAAAAPkAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAACAhB5BAAAAAO5HT0EAAAAAAAAAACi1L/0gaF0CAIIEDxvANXOu//9Nv2nQUpfsc6I8KR5V97wEPRERIlPt3dSMMBuk9mbLgoVpPUt5HHDkxtOJD1DSuBeKiQLOCQQALKOWCnhlwEBAGQ==',
  ],
  [
    'LZW with the floating-point predictor',
    'SUkqAAgAAAAPAAABAwABAAAAAwAAAAEBAwABAAAAAgAAAAIBAwABAAAAIAAAAAMBAwABAAAABQAAAAYBAwABAAAAAQAAABEBBAABAAAAEAEAABUBAwABAAAAAQAAABYBAwABAAAAAgAAABcBBAABAAAAGAAAABwBAwABAAAAAQAAAD0BAwABAAAAAwAAAFMBAwABAAAAAwAAAA6DDAADAAAAwgAAAIKEDAAGAAAA2gAAAIGkAgAGAAAACgEAAAAAAAAAAAAAAAA+QAAAAAAAAD5AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAgIQeQQAAAADuR09BAAAAAAAAAAAtOTk5OQCAEEAABzngoBCBwkhIQ+N5+FRIDxiQmAg=',
  ],
])("GDAL's %s is read", async (_, base64) => {
  const map = await readHeightmap(Buffer.from(base64, 'base64'));
  expect([map.cellSizeX, ...map.heights]).toEqual([30, 10.5, 20, 30, 40, NaN, 60]);
});

test('half floats and 12-bit samples are read', async () => {
  const half = { type: 'uint16', values: [0x63d0, 0xc500, 0x7e00, 0], tags: { 339: ['uint16', [3]] } };
  expect(await heightsOf(half)).toEqual([1000, -5, NaN, 0]);
  const tags = { 256: ['uint32', [2]], 258: ['uint16', [12]] };
  const packed = { width: 3, height: 1, type: 'uint8', values: [0x12, 0x34, 0x56], tags };
  expect(await heightsOf(packed)).toEqual([0x123, 0x456]);
});

test('the first band of the full-resolution image is the ground', async () => {
  const overview = { width: 1, height: 1, values: [7], tags: { 254: ['uint32', [1]] } };
  const map = await readHeightmap(tiff([overview, { ...small, values: [1, 9, 2, 9, 3, 9, 4, 9] }]));
  expect([...map.heights]).toEqual([1, 2, 3, 4]);
});

describe('no data becomes NaN', () => {
  test.each([
    ['int16', 0, '0'],
    ['uint16', 65535, '65535'],
    ['float32', -999.9, '-999.9'],
    ['float32', -3.4028234663852886e38, '-3.40282e+38'],
    ['float64', -Number.MAX_VALUE, '-1.7976931348623157e+308'],
    ['float32', NaN, 'nan'],
    ['int16', -32768, undefined],
    ['float32', -9999, undefined],
    ['float32', Infinity, undefined],
  ])('%s %d, declared as %s', async (type, mark, declared) => {
    const tags = declared && { [NO_DATA]: declared };
    expect(await heightsOf({ type, values: [1, mark, 3, 4], tags })).toEqual([1, NaN, 3, 4]);
  });

  test('but a trench 9999 m deep stays where the file has another mark', async () => {
    expect(await heightsOf({ values: [1, -9999, 3, 4], tags: { [NO_DATA]: '-32767' } })).toEqual([1, -9999, 3, 4]);
  });

  test('in blocks that a sparse file leaves out', async () => {
    expect(await heightsOf({ stripRows: 1, sparse: [0] })).toEqual([NaN, NaN, 300, 400]);
  });

  test('under an internal mask', async () => {
    const tags = { 254: ['uint32', [4]], 256: ['uint32', [2]], 258: ['uint16', [1]] };
    const mask = { width: 1, height: 2, type: 'uint8', values: [0b10000000, 0b11000000], tags };
    expect([...(await readHeightmap(tiff([small, mask]))).heights]).toEqual([100, NaN, 300, 400]);
  });
});

describe('units', () => {
  const item = (name, value) => `<Item name="${name}" sample="0">${value}</Item>`;
  test.each([
    ['feet', { [LINEAR_UNIT]: 9002 }, 0.3048, 0.3048],
    ['a state plane known by its code alone', { [PROJECTED]: 2229 }, US_FOOT, US_FOOT],
    ['feet across and metres up', { [LINEAR_UNIT]: 9003, [VERTICAL_UNIT]: 9001 }, US_FOOT, 1],
    ['feet across and NAVD88 metres up', { [PROJECTED]: 2222, [VERTICAL]: 5703 }, 0.3048, 1],
    ['metres across and feet up', { [PROJECTED]: 32611, [VERTICAL_UNIT]: 9002 }, 1, 0.3048],
    ['metres across and NAVD88 feet up', { [PROJECTED]: 32611, [VERTICAL]: 6360 }, 1, US_FOOT],
    ['kilometres across', { [LINEAR_UNIT]: 9036 }, 1000, 1],
  ])('%s', async (_, keys, across, up) => {
    const map = await read({ keys: { [MODEL]: 1, ...keys } });
    expect(map.cellSizeX).toBeCloseTo(30 * across, 8);
    expect(map.heights[3]).toBe(Math.fround(400 * up));
  });

  test("a band's scale, offset and unit apply after its no-data value", async () => {
    const metadata = `<GDALMetadata>${item('SCALE', 0.5)}${item('OFFSET', 900)}${item('UNITTYPE', 'ft')}</GDALMetadata>`;
    const heights = await heightsOf({ type: 'uint16', tags: { [METADATA]: metadata, [NO_DATA]: '100' } });
    expect(heights).toEqual([NaN, 304.8, 320.04, 335.28].map(Math.fround));
  });

  test('options override the file', async () => {
    const map = await read({ keys: { [LINEAR_UNIT]: 9002 } }, { heightUnit: 'm', cellSize: [2, 3] });
    expect([map.cellSizeX, map.cellSizeZ, map.heights[0]]).toEqual([2, 3, 100]);
  });

  test('degrees become metres at the latitude of the centre', async () => {
    const map = await read({ place: [1, 1, 10, -59], keys: { [MODEL]: 2, [GEOGRAPHIC]: 4326 } });
    expect([map.cellSizeX, map.cellSizeZ].map(Math.round)).toEqual([55800, 111412]);
  });

  test.each([
    [{ keys: { [MODEL]: 1, [PROJECTED]: 3857 } }],
    [
      {
        tags: {
          34735: [
            'uint16',
            [1, 1, 0, 4, MODEL, 0, 1, 32767, GEOGRAPHIC, 0, 1, 4326, 3073, 34737, 22, 0, LINEAR_UNIT, 0, 1, 9001],
          ],
          34737: 'WGS_1984_Web_Mercator|',
        },
      },
    ],
  ])('Web Mercator cells at 60° are half their nominal size (%#)', async (system) => {
    const map = await read({ place: [30, 30, 0, 8399737.89 + 30], ...system });
    expect([map.cellSizeX, map.cellSizeZ]).toEqual([expect.closeTo(15, 4), expect.closeTo(15, 4)]);
  });
});

test('rows come north first, and a rotated grid is not passed off as north up', async () => {
  const matrix = (a, b, c, d) => ({
    place: undefined,
    tags: { 34264: ['float64', [a, b, 0, 500000, c, d, 0, 4100000, 0, 0, 0, 0, 0, 0, 0, 1]] },
  });
  expect(await heightsOf(matrix(10, 0, 0, -10))).toEqual([100, 200, 300, 400]);
  expect(await heightsOf(matrix(10, 0, 0, 10))).toEqual([300, 400, 100, 200]);
  expect(await heightsOf(matrix(-10, 0, 0, -10))).toEqual([200, 100, 400, 300]);
  await expect(read(matrix(8, 6, 6, -8))).rejects.toThrow(/north up.*cellSize/);
});

test("a paint program's TIFF needs a cell size and a height range", async () => {
  const plain = { place: undefined, keys: undefined };
  for (const image of [
    { type: 'uint16', values: [0, 13107, 65535, 0] },
    { type: 'float32', values: [0, 0.2, 1, 0] },
  ]) {
    await expect(read({ ...plain, ...image })).rejects.toMatchObject({ options: ['cellSize', 'heightRange'] });
    expect(await heightsOf({ ...plain, ...image }, { cellSize: 1, heightRange: [100, 600] })).toEqual([
      100, 200, 600, 100,
    ]);
  }
});

test('an RGB TIFF is read as Terrain-RGB', async () => {
  const values = colours(small.values, 'terrain-rgb', 0);
  expect(await heightsOf({ type: 'uint8', values, tags: { 262: ['uint16', [2]] } })).toEqual(small.values);
});

test('a file cut at any length is refused', async () => {
  const file = tiff({ ...small, compression: 'lzw' });
  for (let length = 4; length < file.length; length++) {
    await expect(readHeightmap(file.subarray(0, length))).rejects.toThrow(/truncated/);
  }
});

test('a huge or lossy file is refused from its header', async () => {
  await expect(read({ tags: { 256: ['uint32', [1e5]], 257: ['uint32', [1e5]] } })).rejects.toThrow(/too large.*100000/);
  await expect(read({ tags: { 259: ['uint16', [7]] } })).rejects.toThrow(/compression 7/);
});
