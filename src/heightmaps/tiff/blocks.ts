import type { GeoTIFFImage } from 'geotiff';
import { decoding, loadGeotiff } from '../decoders.js';
import { checkSize, MAX_SAMPLES, truncated, viewOf } from '../raster.js';
import { readSamples, SAMPLE_READERS, type SampleReader } from '../samples.js';
import { readLercMask } from './lerc-mask.js';
import { expandLzw } from './lzw.js';
import { undoPredictor } from './predictor.js';

const [NONE, LZW, DEFLATE, OLD_DEFLATE, PACKBITS, LERC, ZSTD] = [1, 5, 8, 32946, 32773, 34887, 50000];

/** One strip or tile, expanded, and for LERC a bit for each valid pixel. */
interface Block {
  data: Uint8Array;
  valid?: Uint8Array;
}
type Expand = (stored: Uint8Array, length: number) => Block | Promise<Block>;

async function findExpander(image: GeoTIFFImage): Promise<Expand> {
  const compression = image.fileDirectory.getValue('Compression') ?? NONE;
  if (compression === NONE) return (stored) => ({ data: stored.slice() });
  if (compression === LZW) return (stored, length) => ({ data: expandLzw(stored, length) });
  if (![DEFLATE, OLD_DEFLATE, PACKBITS, LERC, ZSTD].includes(compression)) {
    throw new Error(
      `expected no compression, LZW, Deflate, PackBits, Zstandard or LERC, got TIFF compression ${compression}. Convert it with \`gdal_translate -co COMPRESS=DEFLATE\``,
    );
  }
  const { getDecoder } = await loadGeotiff();
  const library = async (method: number): Promise<(stored: Uint8Array) => Promise<Uint8Array>> => {
    const { planarConfiguration } = image;
    const decoder = await getDecoder(method, { planarConfiguration, LercParameters: [4, 0] } as never);
    return async (stored) => new Uint8Array(await decoder.decodeBlock(stored.slice().buffer));
  };
  const expand = await library(compression);
  if (compression !== LERC) return async (stored) => ({ data: await expand(stored) });

  const wrapper = (await image.fileDirectory.loadValue('LercParameters'))?.[1];
  const unwrap = await library([NONE, DEFLATE, ZSTD][wrapper ?? 0]);
  return async (stored) => {
    const blob = await unwrap(stored);
    return { data: await expand(blob), valid: readLercMask(blob) };
  };
}

/** Unsigned samples that are not a type of their own, such as masks and 12-bit scans. Its offsets count bits. */
function packedReader(bits: number): SampleReader {
  return (view, at) => {
    let value = 0;
    for (let bit = at; bit < at + bits; bit++) value = 2 * value + ((view.getUint8(bit >> 3) >> (~bit & 7)) & 1);
    return value;
  };
}

/** Where each strip or tile lies in the file. All are checked first, so that a short download fails at once. */
async function locateBlocks(image: GeoTIFFImage, file: Uint8Array, count: number): Promise<Uint8Array[]> {
  const kind = image.isTiled ? 'Tile' : 'Strip';
  const offsets = await image.fileDirectory.loadValue(`${kind}Offsets`);
  const lengths = await image.fileDirectory.loadValue(`${kind}ByteCounts`);
  if (!offsets || !lengths || !(offsets.length >= count && lengths.length >= count)) {
    throw truncated(`expected ${count} strips or tiles, got ${offsets?.length ?? 0}`);
  }
  return Array.from({ length: count }, (_, i) => {
    const end = Number(offsets[i]) + Number(lengths[i]);
    if (!(end <= file.length)) throw truncated(`expected at least ${end} bytes of TIFF, got ${file.length}`);
    return file.subarray(Number(offsets[i]), end);
  });
}

/**
 * One band as floats, with NaN where the file leaves a block out. It goes block by block, where geotiff's `readRasters`
 * holds every expanded block at once.
 */
export async function readBand(image: GeoTIFFImage, file: Uint8Array, band: number): Promise<Float32Array> {
  const [width, height] = [image.getWidth(), image.getHeight()];
  const [blockWidth, blockHeight] = [image.getTileWidth(), image.getTileHeight()];
  checkSize(width, height);
  checkSize(blockWidth, blockHeight);

  const bits = image.getBitsPerSample() || 1;
  const type = `${[undefined, 'uint', 'int', 'float', 'uint'][image.getSampleFormat()] ?? 'complex'}${bits}`;
  const packed = !(type in SAMPLE_READERS);
  if (packed && !(type.startsWith('uint') && bits < 32)) {
    throw new Error(`expected integer samples, or floats of 16, 32 or 64 bits, got ${type}`);
  }
  const read = packed ? packedReader(bits) : SAMPLE_READERS[type];

  const planar = image.planarConfiguration === 2;
  const channels = planar ? 1 : image.getSamplesPerPixel();
  const rowBytes = Math.ceil((blockWidth * channels * bits) / 8);
  if (!(rowBytes > 0 && rowBytes * blockHeight <= 8 * MAX_SAMPLES)) {
    throw new Error(`expected strips or tiles of up to 2 GiB, got ${rowBytes * blockHeight} bytes`);
  }
  // In the reader's own unit, bits or bytes.
  const [size, rowStep] = packed ? [bits, 8 * rowBytes] : [bits / 8, rowBytes];
  const across = Math.ceil(width / blockWidth);
  const count = across * Math.ceil(height / blockHeight);
  const blocks = (await locateBlocks(image, file, planar ? (band + 1) * count : count)).slice(-count);
  const expand = await findExpander(image);
  const predictor = Number((await image.fileDirectory.loadValue('Predictor')) ?? 1);
  const { littleEndian } = image;

  const values = new Float32Array(width * height);
  for (const [index, stored] of blocks.entries()) {
    const [left, top] = [(index % across) * blockWidth, Math.floor(index / across) * blockHeight];
    const [columns, rows] = [Math.min(blockWidth, width - left), Math.min(blockHeight, height - top)];
    const rowAt = (row: number): Float32Array => {
      const start = (top + row) * width + left;
      return values.subarray(start, start + columns);
    };
    if (stored.length === 0) {
      for (let row = 0; row < rows; row++) rowAt(row).fill(Number.NaN);
      continue;
    }
    const length = rows * rowBytes;
    const { data, valid } = await decoding(() => expand(stored, length));
    if (data.length < length) throw truncated(`expected ${length} bytes in block ${index}, got ${data.length}`);
    undoPredictor(data.subarray(0, length), predictor, { rowBytes, size: Math.ceil(bits / 8), channels, littleEndian });
    const view = viewOf(data);
    for (let row = 0; row < rows; row++) {
      const start = row * rowStep + (planar ? 0 : band * size);
      const line = readSamples(rowAt(row), read, view, start, channels * size, littleEndian);
      for (let column = 0, bit = row * blockWidth; valid && column < columns; column++, bit++) {
        if (!(valid[bit >> 3] & (128 >> (bit & 7)))) line[column] = Number.NaN;
      }
    }
  }
  return values;
}
