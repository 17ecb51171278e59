import { isAsciiGrid, readAsciiGrid } from './ascii-grid.js';
import { readHgt } from './hgt.js';
import { check, checkOptions, MissingOptionError, READ_RULES } from './options.js';
import { readPng } from './png.js';
import { type Raster, textAt } from './raster.js';
import { RAW_EXTENSIONS, readRaw } from './raw.js';
import { readGeoTiff } from './tiff/geotiff.js';
import type { Heightmap, ReadOptions } from './types.js';
import { readWebp } from './webp.js';

/** Things that people hand over in place of a heightmap, by their first bytes. */
const FOREIGN: [signature: string, what: string][] = [
  ['PK\x03\x04', 'a ZIP archive: unzip it first'],
  ['\x1f\x8b\x08', 'a gzip archive: decompress it first'],
  ['\xff\xd8\xff\xe0', 'a JPEG, whose compression alters heights: export a 16-bit PNG instead'],
  ['\xff\xd8\xff\xe1', 'a JPEG, whose compression alters heights: export a 16-bit PNG instead'],
  ['<!doctype', 'a web page: check the URL that it came from'],
  ['<html', 'a web page: check the URL that it came from'],
  ['<?xml', 'an XML document: check the URL that it came from'],
  ['version https://git-lfs', 'a Git LFS pointer: run `git lfs pull`'],
];

function readRaster(bytes: Uint8Array, options: ReadOptions): Raster | Promise<Raster> {
  if (bytes.length === 0) throw new Error('the file is empty');
  const start = textAt(bytes, 0, 24);
  if (start.startsWith('\x89PNG')) return readPng(bytes, options);
  if (/^RIFF.{4}WEBP/s.test(start)) return readWebp(bytes, options);
  if (/^(II[*+]\0|MM\0[*+])/.test(start)) return readGeoTiff(bytes, options);
  if (isAsciiGrid(bytes)) return readAsciiGrid(bytes, options);

  const foreign = FOREIGN.find(([signature]) => start.toLowerCase().startsWith(signature.toLowerCase()));
  if (foreign) throw new Error(`expected a heightmap, got ${foreign[1]}`);
  const extension = /\.(\w+)(?:[?#][^.]*|\?.*)?$/.exec(options.name ?? '')?.[1].toLowerCase() ?? '';
  if (extension === 'hgt') return readHgt(bytes, options);
  if (RAW_EXTENSIONS.has(extension) || options.sampleType || options.width) return readRaw(bytes, extension, options);

  const unknown = `unknown format: expected GeoTIFF, PNG, WebP or an ESRI ASCII grid, got a file that starts ${JSON.stringify(start.slice(0, 12))}`;
  if (options.name)
    throw new Error(`${unknown}. A file with no header needs a \`name\` that ends in .hgt, .raw or .r16`);
  throw new MissingOptionError(['name'], `${unknown}. For .hgt and RAW, give the file's \`name\``);
}

function complete(raster: Raster, options: ReadOptions): Heightmap {
  const { width, height, values, fullScale } = raster;
  const range = options.heightRange;
  const cellSize = options.cellSize ?? raster.cellSize;
  const toMetres = range && fullScale ? { scale: (range[1] - range[0]) / fullScale, base: range[0] } : raster.toMetres;

  if (typeof cellSize === 'string' || !toMetres) {
    const missing = new Map<keyof ReadOptions, string>();
    if (typeof cellSize === 'string') missing.set('cellSize', `${cellSize}: give \`cellSize\` in metres`);
    if (!toMetres) {
      const advice = `give \`heightRange\`, the heights in metres of a stored 0 and of a stored ${fullScale}`;
      missing.set('heightRange', `it does not state its heights' scale: ${advice}`);
    }
    throw new MissingOptionError([...missing.keys()], [...missing.values()].join('; and '));
  }

  const { scale, base } = toMetres;
  if (scale !== 1 || base !== 0) for (let i = 0; i < values.length; i++) values[i] = values[i] * scale + base;
  const [cellSizeX, cellSizeZ] = typeof cellSize === 'number' ? [cellSize, cellSize] : cellSize;
  return { width, height, cellSizeX, cellSizeZ, heights: values };
}

/**
 * Reads a GeoTIFF, a Terrarium or Terrain-RGB tile, a grey PNG, an SRTM `.hgt`, a RAW file or an ESRI ASCII grid, of up
 * to 16384 × 16384 samples. `bytes` is left as it was.
 */
export async function readHeightmap(
  bytes: ArrayBufferLike | ArrayBufferView,
  options: ReadOptions = {},
): Promise<Heightmap> {
  // By its tag, since a buffer from another realm is no instance of this one's ArrayBuffer.
  const isBytes = (value: unknown): boolean =>
    ArrayBuffer.isView(value) || Object.prototype.toString.call(value).endsWith('ArrayBuffer]');
  check('bytes', bytes, ['an ArrayBuffer or a Uint8Array, such as `await file.arrayBuffer()`', isBytes]);
  checkOptions(options, READ_RULES);
  const file = ArrayBuffer.isView(bytes)
    ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)
    : new Uint8Array(bytes);
  try {
    return complete(await readRaster(file, options), options);
  } catch (cause) {
    const message = `far-shade: cannot read ${options.name || 'the heightmap'}: ${(cause as Error).message}.`;
    throw cause instanceof MissingOptionError
      ? new MissingOptionError(cause.options, message)
      : new Error(message, { cause });
  }
}
