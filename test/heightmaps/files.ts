// Writes heightmap files for the tests and the benchmark, with no code in common with the readers.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { crc32, deflateSync } from 'node:zlib';

export type Numbers = ArrayLike<number> & Iterable<number>;

/** Rolling ground from 400 to 1600 m. */
export function hills(width: number, height: number): Float32Array {
  return new Float32Array(width * height).map((_, i) => {
    const [x, z] = [i % width, Math.floor(i / width)];
    return 1000 + 500 * Math.sin(x / 17 + 1) * Math.cos(z / 23) + 100 * Math.sin((x + 2 * z) / 7.3);
  });
}

const SETTERS = {
  uint8: 'setUint8',
  int8: 'setInt8',
  uint16: 'setUint16',
  int16: 'setInt16',
  uint32: 'setUint32',
  int32: 'setInt32',
  float32: 'setFloat32',
  float64: 'setFloat64',
} as const;
export type Type = keyof typeof SETTERS | 'int64' | 'uint64';
const sizeOf = (type: Type): number => Number(type.replace(/\D/g, '')) / 8;

export function pack(values: ArrayLike<number>, type: Type, little = true): Buffer {
  const size = sizeOf(type);
  const view = new DataView(new ArrayBuffer(values.length * size));
  for (let i = 0; i < values.length; i++) {
    if (type === 'int64' || type === 'uint64') view.setBigInt64(i * size, BigInt(values[i]), little);
    else view[SETTERS[type]](i * size, values[i], little);
  }
  return Buffer.from(view.buffer);
}

export function asciiGrid(
  width: number,
  heights: Numbers,
  header = 'xllcorner 500000\nyllcorner 0\ncellsize 10',
): string {
  const rows = Array.from({ length: heights.length / width }, (_, row) =>
    Array.from({ length: width }, (_, column) => Number(heights[row * width + column].toFixed(3))).join(' '),
  );
  return `ncols ${width}\nnrows ${rows.length}\n${header}\n${rows.join('\n')}\n`;
}

/** Red, green and blue for each height, then `alpha` if it is given. */
export function colours(heights: Numbers, encoding: 'terrarium' | 'terrain-rgb', alpha?: number): Uint8Array {
  const channels = alpha === undefined ? 3 : 4;
  const data = new Uint8Array(heights.length * channels).fill(alpha ?? 0);
  for (let i = 0; i < heights.length; i++) {
    const value = Math.round(encoding === 'terrarium' ? (heights[i] + 32768) * 256 : (heights[i] + 10000) * 10);
    data.set([value >> 16, value >> 8, value], i * channels);
  }
  return data;
}

export interface Png {
  width: number;
  height: number;
  /** 0 grey, 2 RGB, 3 palette, 4 grey and alpha, 6 RGBA. */
  colourType: number;
  depth: number;
  /** Rows of packed, big-endian samples. */
  data: Uint8Array;
  interlaced?: boolean;
  chunks?: Record<string, Numbers>;
}

/** Each pass's first column and row, and its steps. */
const ADAM7 = ['0088', '4088', '0448', '2044', '0224', '1022', '0112'].map((pass) => [...pass].map(Number));

export function png({ width, height, colourType, depth, data, interlaced, chunks }: Png): Buffer {
  const rowBytes = data.length / height;
  const pixel = rowBytes / width;
  const lines: Uint8Array[] = [];
  for (const [left, top, across, down] of interlaced ? ADAM7 : [[0, 0, 1, 1]]) {
    for (let row = top; row < height && left < width; row += down) {
      const line = data.subarray(row * rowBytes, (row + 1) * rowBytes);
      lines.push(Uint8Array.of(0), interlaced ? line.filter((_, i) => Math.floor(i / pixel) % across === left) : line);
    }
  }
  const chunk = (type: string, body: Numbers): Buffer => {
    const typed = Buffer.concat([Buffer.from(type), Uint8Array.from(body)]);
    return Buffer.concat([pack([body.length], 'uint32', false), typed, pack([crc32(typed)], 'uint32', false)]);
  };
  const deflated = deflateSync(Buffer.concat(lines), { level: 1 });
  // libpng's chunk size.
  const parts = Array.from({ length: Math.ceil(deflated.length / 8192) }, (_, i) =>
    deflated.subarray(i * 8192, (i + 1) * 8192),
  );
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', [...pack([width, height], 'uint32', false), depth, colourType, 0, 0, interlaced ? 1 : 0]),
    ...Object.entries(chunks ?? {}).map(([type, body]) => chunk(type, body)),
    ...parts.map((part) => chunk('IDAT', part)),
    chunk('IEND', []),
  ]);
}

export async function webp(width: number, height: number, rgba: Uint8Array, lossless = true): Promise<Buffer> {
  const { init, default: encode } = await import('@jsquash/webp/encode.js');
  const wasm = createRequire(import.meta.url).resolve('@jsquash/webp/codec/enc/webp_enc_simd.wasm');
  await init({ wasmBinary: new Uint8Array(readFileSync(wasm)).buffer });
  const image = { width, height, data: new Uint8ClampedArray(rgba) } as ImageData;
  return Buffer.from(await encode(image, { lossless: Number(lossless), exact: 1, method: 1, quality: 20 }));
}

function lzw(input: Uint8Array): Uint8Array {
  const output: number[] = [];
  const table = new Map<number, number>();
  let [bits, held, width] = [0, 0, 9];
  const emit = (code: number): void => {
    bits = (bits << width) | code;
    for (held += width; held >= 8; held -= 8) output.push((bits >> (held - 8)) & 255);
  };
  emit(256);
  let prefix = input[0];
  for (let i = 1; i <= input.length; i++) {
    const key = i < input.length ? prefix * 256 + input[i] : -1;
    const known = table.get(key);
    if (known === undefined) {
      emit(prefix);
      table.set(key, 258 + table.size);
      if (258 + table.size === 4094) {
        emit(256);
        table.clear();
        width = 9;
      } else if (258 + table.size === 1 << width) width++;
    }
    prefix = known ?? input[i];
  }
  emit(257);
  emit(0);
  return Uint8Array.from(output);
}

type Tag = [type: 'uint16' | 'uint32' | 'float64', values: Numbers] | string;

export interface TiffImage {
  width: number;
  height: number;
  /** Interleaved, where there are several bands. */
  values: Numbers;
  type?: Type;
  /** The side of a tile. Without it there are strips. */
  tile?: number;
  stripRows?: number;
  compression?: 'lzw' | 'deflate';
  predictor?: 2 | 3;
  /** Strips or tiles that the file leaves out. */
  sparse?: number[];
  /** A cell's width and height, then the x and y of the north-west corner. */
  place?: number[];
  keys?: Record<number, number>;
  tags?: Record<number, Tag>;
}

function encodeBlocks(image: TiffImage, bands: number, across: number, down: number, little: boolean): Uint8Array[] {
  const { width, height, values, type = 'float32', predictor } = image;
  const size = sizeOf(type);
  const encodeRow = (left: number, row: number): Uint8Array => {
    const line = new Float64Array(across * bands).map((_, i) =>
      left + i / bands < width && row < height ? values[(row * width + left) * bands + i] : 0,
    );
    const difference = (value: number, i: number, all: ArrayLike<number>): number => value - (all[i - bands] ?? 0);
    if (predictor !== 3) return pack(predictor ? line.map(difference) : line, type, little);
    const bytes = new Uint8Array(pack(line, type, false));
    return bytes.map((_, i) => bytes[(i % line.length) * size + Math.floor(i / line.length)]).map(difference);
  };
  const compress = { lzw, deflate: deflateSync, none: (block: Uint8Array) => block }[image.compression ?? 'none'];
  const blocks: Uint8Array[] = [];
  for (let top = 0; top < height; top += down) {
    for (let left = 0; left < width; left += across) {
      const length = image.tile ?? Math.min(down, height - top);
      const block = compress(Buffer.concat(Array.from({ length }, (_, row) => encodeRow(left, top + row))));
      blocks.push(image.sparse?.includes(blocks.length) ? new Uint8Array() : block);
    }
  }
  return blocks;
}

/** Each image's directory comes first, as in a cloud-optimised file, then its long values, then its blocks. */
export function tiff(images: TiffImage | TiffImage[], { little = true, big = false } = {}): Buffer {
  const word = (value: number): Buffer => pack([value], big ? 'uint64' : 'uint32', little);
  const shorts = (...values: number[]): Buffer => pack(values, 'uint16', little);
  let file = Buffer.concat([
    Buffer.from(little ? 'II' : 'MM'),
    big ? shorts(43, 8, 0) : shorts(42),
    word(big ? 16 : 8),
  ]);
  const list = [images].flat();
  for (const image of list) {
    const { width, height, type = 'float32', tile, place, keys } = image;
    const bands = image.values.length / (width * height);
    const rows = tile ?? image.stripRows ?? 8;
    const blocks = encodeBlocks(image, bands, tile ?? width, rows, little);
    const offsets = blocks.map(() => 0);
    const short = (...values: number[]): Tag => ['uint16', values];
    const lengths: Tag = ['uint32', blocks.map((block) => block.length)];
    const keyList = Object.entries(keys ?? {}).map(([key, value]) => [Number(key), 0, 1, value]);
    const tags = Object.entries<Tag>({
      256: ['uint32', [width]],
      257: ['uint32', [height]],
      258: short(...Array(bands).fill(8 * sizeOf(type))),
      259: short({ none: 1, lzw: 5, deflate: 8 }[image.compression ?? 'none']),
      262: short(1),
      277: short(bands),
      317: short(image.predictor ?? 1),
      339: short(...Array(bands).fill(1 + 'uif'.indexOf(type[0]))),
      ...(tile
        ? { 322: short(tile), 323: short(tile), 324: ['uint32', offsets], 325: lengths }
        : { 273: ['uint32', offsets], 278: short(rows), 279: lengths }),
      ...(place && {
        33550: ['float64', [place[0], place[1], 0]],
        33922: ['float64', [0, 0, 0, place[2], place[3], 0]],
      }),
      ...(keys && { 34735: short(1, 1, 0, keyList.length, ...keyList.flat()) }),
      ...image.tags,
    } as Record<number, Tag>);

    const layOut = (end: number): Buffer => {
      const inline = big ? 8 : 4;
      const parts = [big ? word(tags.length) : shorts(tags.length)];
      const long: Buffer[] = [];
      let at = file.length + parts[0].length + tags.length * (4 + 2 * inline) + inline;
      for (const [tag, value] of tags) {
        const text = typeof value === 'string';
        const body = text ? Buffer.from(`${value}\0`) : pack(value[1], value[0], little);
        const code = text ? 2 : { uint16: 3, uint32: 4, float64: 12 }[value[0]];
        parts.push(shorts(Number(tag), code), word(text ? body.length : value[1].length));
        parts.push(body.length > inline ? word(at) : Buffer.concat([body], inline));
        if (body.length > inline) at += long[long.push(body) - 1].length;
      }
      return Buffer.concat([...parts, word(image === list.at(-1) ? 0 : end), ...long]);
    };
    let end = file.length + layOut(0).length;
    for (const [i, block] of blocks.entries()) {
      offsets[i] = end;
      end += block.length;
    }
    file = Buffer.concat([file, layOut(end), ...blocks]);
  }
  return file;
}
