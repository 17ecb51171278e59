import { readHeightmap } from 'far-shade/heightmaps';
import { describe, expect, test } from 'vitest';
import { asciiGrid, hills, pack } from './files.js';

describe('an ASCII grid', () => {
  const clean =
    'ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 0\ncellsize 2.5\nNODATA_value -1\n1200.5 -3.25 -1\n0 7 8\n';
  const read = (text, options?) => readHeightmap(Buffer.from(text), options);

  test.each([
    ['as GDAL writes it', clean],
    ['with CRLF and a BOM', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
    ['with CR alone', clean.replaceAll('\n', '\r')],
    ['with tabs', clean.replaceAll(' ', '\t')],
    ['in upper case', clean.toUpperCase()],
    ['with blank lines and indents', `\n${clean.replaceAll('\n', ' \n\n  ')}`],
    ['with wrapped rows and no last newline', clean.replace(' -1\n0 7 8\n', '\n-1 0 7\n8')],
    ['with decimal commas', clean.replaceAll('.', ',')],
    ['with exponents and signs', clean.replace('1200.5', '+1.2005E+03').replace('-3.25', '-325e-2')],
    [
      'with centres, in another order',
      `yllcenter 0\n${clean.replace('yllcorner 0\n', '').replace('corner', 'center')}`,
    ],
    ['with nan for no data', clean.replaceAll('-1', 'nan')],
    ['with the default no-data value', clean.replace('NODATA_value -1\n', '').replace('-1', '-9999')],
    [
      'with the least float for no data',
      clean.replace('-1', '-3.40282e+38').replace('-1', '-340282346638528859811704183484516925440.0'),
    ],
  ])('reads the same %s', async (_, text) => {
    const heights = Float32Array.of(1200.5, -3.25, NaN, 0, 7, 8);
    expect(await read(text)).toEqual({ width: 3, height: 2, cellSizeX: 2.5, cellSizeZ: 2.5, heights });
  });

  test('may have oblong cells, and heights in feet', async () => {
    const map = await read(clean.replace('cellsize 2.5', 'dx 2\ndy 3'), { heightUnit: 'ft' });
    expect([map.cellSizeX, map.cellSizeZ, map.heights[5]]).toEqual([2, 3, Math.fround(2.4384)]);
  });

  test('in degrees gets metres, or a question where its cells could be either', async () => {
    const at60 = (cellsize) => read(asciiGrid(2, [1, 2, 3, 4], `xllcorner 10\nyllcorner 60\ncellsize ${cellsize}`));
    expect(await at60(1 / 3600)).toMatchObject({
      cellSizeX: expect.closeTo(15.5, 2),
      cellSizeZ: expect.closeTo(30.95, 2),
    });
    await expect(at60(0.01)).rejects.toThrow(/metres, or degrees.*`cellSize`/);
    expect((await at60(0.5)).cellSizeX).toBe(0.5);
  });

  test.each([
    [clean.slice(0, -3), /truncated.*expected 6 heights.*got 5/],
    [`${clean}9`, /expected 6 heights.*got 7/],
    [clean.replace('7', '7m'), /line 8.*"7m"/],
    [clean.replace('1200.5', '1,200'), /line 7.*1,200.*thousands/],
    [clean.replace('0 7 8', '0,7,8'), /line 8.*spaces/],
    [clean.replace('ncols 3', 'ncols 2.5'), /whole and positive/],
    [clean.replace('ncols 3', 'ncols 900000000'), /too large/],
    [clean.replace('nrows 2\n', ''), /nrows/],
    [clean.replace('cellsize 2.5\n', ''), /`cellSize`/],
    [clean.replace('2.5', '-2'), /positive.*`cellSize`/],
  ])('says what is wrong with it (%#)', async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });
});

describe('an .hgt file', () => {
  const values = new Int16Array(1201 ** 2).fill(-20).with(1, 3100).with(1202, -32768);
  const file = pack(values, 'int16', false);

  test.each(['N59E010.hgt', 'tiles/N00E000/s60w070.SRTMGL3.HGT', 'https://example.org/N59W001.hgt?v=1.2'])(
    'takes its latitude from %s',
    async (name) => {
      const map = await readHeightmap(file, { name });
      expect(map).toMatchObject({
        width: 1201,
        cellSizeX: expect.closeTo(47.2, 1),
        cellSizeZ: expect.closeTo(92.84, 1),
      });
      expect([map.heights[0], map.heights[1], map.heights[1202]]).toEqual([-20, 3100, NaN]);
    },
  );

  test('needs a cell size once renamed, and is refused once cut, even to a square', async () => {
    await expect(readHeightmap(file, { name: 'alps.hgt' })).rejects.toMatchObject({ options: ['cellSize'] });
    await expect(readHeightmap(file.subarray(0, 2e6), { name: 'N59E010.hgt' })).rejects.toThrow(/truncated/);
  });
});

describe('a RAW file', () => {
  const ground = hills(65, 65).map(Math.round);
  const read = (file, name, options?) =>
    readHeightmap(file, { name, cellSize: 1, heightRange: [0, 65535], ...options });

  test.each([
    ['a.raw', 'uint16', true],
    ['a.R16', 'uint16', true],
    ['a.raw', 'uint16', false],
    ['a.r32', 'float32', true],
    ['a.r32', 'float32', false],
  ] as const)('%s of %s is read, little-endian: %s', async (name, type, little) => {
    expect((await read(pack(ground, type, little), name)).heights).toEqual(ground);
  });

  test('stays little-endian where it is 8-bit data widened, noise or flat, unless told otherwise', async () => {
    for (const values of [
      ground.map((h) => (h >> 3) << 8),
      ground.map((_, i) => (i * i * 7919) % 65536),
      ground.map(() => 2),
    ]) {
      expect((await read(pack(values, 'uint16'), 'a.raw')).heights).toEqual(values);
    }
    expect((await read(pack([1, 1, 1, 1], 'uint16'), 'a.raw', { byteOrder: 'big' })).heights[0]).toBe(256);
  });

  test('of 8 bits, or of floats from 0 to 1, spans heightRange', async () => {
    const range = { heightRange: [100, 200] };
    expect(
      (
        await read(
          pack(
            ground.map(() => 51),
            'uint8',
          ),
          'a.raw',
          range,
        )
      ).heights,
    ).toEqual(ground.map(() => 120));
    expect([...(await read(pack([0, 0.5, 1, 1], 'float32'), 'a.r32', range)).heights]).toEqual([100, 150, 200, 200]);
  });

  test('that is not square needs its width', async () => {
    const file = pack(hills(64, 32), 'uint16');
    await expect(read(file, 'a.raw')).rejects.toThrow(/truncated, or it needs `width`/);
    expect(await read(file, 'a.raw', { width: 64 })).toMatchObject({ width: 64, height: 32 });
    await expect(read(file, 'a.raw', { width: 64, height: 33 })).rejects.toThrow(/`height` 33, got 4096 bytes/);
  });
});

describe('readHeightmap', () => {
  const file = pack([1, 2, 3, 4], 'uint16');
  const options = { name: 'a.r16', cellSize: 1, heightRange: [0, 65535] };

  test('reads only the bytes of a view, and leaves them alone', async () => {
    const whole = Uint8Array.of(9, ...file, 9);
    const map = await readHeightmap(new DataView(whole.buffer, 1, 8), options);
    expect([...map.heights]).toEqual([1, 2, 3, 4]);
    expect([...whole]).toEqual([9, ...file, 9]);
  });

  test.each([
    ['', /empty/],
    ['PK\x03\x04....', /ZIP/],
    ['\x1f\x8b\x08.....', /gzip/],
    ['\xff\xd8\xff\xe0....', /JPEG/],
    ['<!DOCTYPE html>...', /web page/],
  ])('names what it was given in place of a heightmap (%#)', async (text, message) => {
    await expect(readHeightmap(Buffer.from(text, 'latin1'), options)).rejects.toThrow(message);
  });

  test('does not take any unknown file for RAW', async () => {
    await expect(readHeightmap(file, { ...options, name: 'a.png' })).rejects.toThrow(/unknown format/);
    await expect(readHeightmap(file, { ...options, name: undefined })).rejects.toMatchObject({ options: ['name'] });
  });

  test.each([
    [{ cellSize: 0 }, /cellSize: expected a positive.*got 0/],
    [{ cellSize: '4' }, /cellSize: .*got "4"/],
    [{ heightRange: [0, NaN] }, /heightRange: .*got \[0, NaN\]/],
    [{ encoding: 'mapbox' }, /encoding: expected 'terrarium' or 'terrain-rgb'/],
    [{ cellsize: 4 }, /'cellSize'.*got "cellsize"/],
  ])('refuses the option %j', async (bad, message) => {
    await expect(readHeightmap(file, { ...options, ...bad })).rejects.toThrow(message);
  });

  test('refuses a path in place of bytes', async () => {
    await expect(readHeightmap('alps.tif')).rejects.toThrow(/bytes: expected an ArrayBuffer.*"alps.tif"/);
  });
});
