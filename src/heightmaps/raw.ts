import { MissingOptionError } from './options.js';
import { checkSize, clearNoData, floatScale, IN_METRES, NO_CELL_SIZE, type Raster, viewOf } from './raster.js';
import { readSamples, SAMPLE_READERS, type SampleReader } from './samples.js';
import type { ReadOptions, SampleType } from './types.js';

/** Each extension, and the sample type that it implies. */
export const RAW_EXTENSIONS = new Map<string, SampleType | undefined>([
  ['raw', undefined],
  ['r8', 'uint8'],
  ['r16', 'uint16'],
  ['r32', 'float32'],
  ['f32', 'float32'],
]);

const BYTES: Record<SampleType, number> = { uint8: 1, uint16: 2, int16: 2, float32: 4 };

/** Unity and Photoshop call 8-bit files `.raw` too. An odd length, or one byte for each sample, can only be those. */
function typeFromLength(length: number, { width, height }: ReadOptions): SampleType {
  if (width && height)
    return length === width * height ? 'uint8' : length === 4 * width * height ? 'float32' : 'uint16';
  return Math.sqrt(length) % 2 === 1 ? 'uint8' : 'uint16';
}

function findSize(length: number, type: SampleType, options: ReadOptions): [number, number] {
  const samples = length / BYTES[type];
  const width = options.width ?? (options.height ? samples / options.height : Math.sqrt(samples));
  const height = options.height ?? samples / width;
  if (Number.isInteger(width) && Number.isInteger(height) && width * height === samples) return [width, height];
  if (options.width || options.height) {
    const given = `\`width\` ${options.width ?? 'any'} and \`height\` ${options.height ?? 'any'}`;
    throw new Error(`expected whole rows of ${type} for ${given}, got ${length} bytes. It may be truncated`);
  }
  throw new MissingOptionError(
    ['width'],
    `${length} bytes are not a square of ${type} samples. Either the file is truncated, or it needs \`width\` or \`sampleType\``,
  );
}

/** The mean square step between neighbours, over the variance: near 0 for ground, and 2 for noise. */
function roughness(view: DataView, size: number, read: SampleReader, littleEndian: boolean): number {
  const stride = size * Math.ceil(view.byteLength / size / 65521);
  let [count, sum, squares, steps] = [0, 0, 0, 0];
  for (let at = 0; at + 2 * size <= view.byteLength; at += stride) {
    const [value, next] = [read(view, at, littleEndian), read(view, at + size, littleEndian)];
    // Marks for no data would drown the ground's own steps.
    if (!(Math.min(value, next) > -9999 && Math.max(value, next) < 1e30)) continue;
    count++;
    sum += value;
    squares += value ** 2;
    steps += (next - value) ** 2;
  }
  return steps / (squares - sum ** 2 / count);
}

/** Unity and Photoshop offer a "Mac" byte order, and the file does not record the choice. */
function looksBigEndian(view: DataView, size: number, read: SampleReader): boolean {
  const big = roughness(view, size, read, false);
  return big < 0.1 && 4 * big < roughness(view, size, read, true);
}

export function readRaw(bytes: Uint8Array, extension: string, options: ReadOptions): Raster {
  const type = options.sampleType ?? RAW_EXTENSIONS.get(extension) ?? typeFromLength(bytes.length, options);
  const [width, height] = findSize(bytes.length, type, options);
  checkSize(width, height);
  const [view, size, read] = [viewOf(bytes), BYTES[type], SAMPLE_READERS[type]];
  const littleEndian = options.byteOrder ? options.byteOrder === 'little' : !looksBigEndian(view, size, read);
  const values = readSamples(new Float32Array(width * height), read, view, 0, size, littleEndian);
  const raster = { width, height, values, cellSize: NO_CELL_SIZE };
  if (type === 'uint8' || type === 'uint16') return { ...raster, fullScale: 256 ** size - 1 };
  clearNoData(values);
  return { ...raster, ...(type === 'float32' ? floatScale(values) : { toMetres: IN_METRES }) };
}
