// Times each heightmap reader on generated files, at its usual size and at ten times as many samples. Runs in Node.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { type ReadOptions, readHeightmap } from 'far-shade/heightmaps';
import { asciiGrid, colours, hills, pack, png, type TiffImage, tiff, webp } from '../test/heightmaps/files.js';

interface Format {
  label: string;
  /** Samples a side: the usual, and about √10 times that. */
  sides: [number, number];
  options?: ReadOptions;
  write(side: number, ground: Float32Array): Uint8Array | Promise<Uint8Array>;
}

const RUNS = 3;
const scaled = { cellSize: 1, heightRange: [0, 2000] };
const geotiff = (label: string, layout: Partial<TiffImage>): Format => ({
  label: `GeoTIFF, ${label}`,
  sides: [1024, 3238],
  write: (side, ground) => {
    const values = layout.type ? ground.map(Math.round) : ground;
    return tiff({ width: side, height: side, values, place: [30, 30, 5e5, 4e6], ...layout });
  },
});

const FORMATS: Format[] = [
  geotiff('int16 strips', { type: 'int16' }),
  geotiff('int16 LZW', { type: 'int16', compression: 'lzw', predictor: 2 }),
  geotiff('float32 Deflate tiles', { compression: 'deflate', predictor: 3, tile: 256 }),
  {
    label: 'Terrarium PNG',
    sides: [512, 1619],
    options: scaled,
    write: (side, ground) =>
      png({ width: side, height: side, colourType: 2, depth: 8, data: colours(ground, 'terrarium') }),
  },
  {
    label: 'Terrain-RGB WebP',
    sides: [512, 1619],
    options: scaled,
    write: (side, ground) => webp(side, side, colours(ground, 'terrain-rgb', 255)),
  },
  {
    label: '16-bit PNG',
    sides: [1009, 3191],
    options: scaled,
    write: (side, ground) =>
      png({ width: side, height: side, colourType: 0, depth: 16, data: pack(ground, 'uint16', false) }),
  },
  {
    label: 'SRTM .hgt',
    sides: [1201, 3601],
    options: { name: 'N42E001.hgt' },
    write: (_, ground) => pack(ground, 'int16', false),
  },
  {
    label: 'RAW',
    sides: [1025, 3241],
    options: { name: 'a.r16', ...scaled },
    write: (_, ground) => pack(ground, 'uint16'),
  },
  { label: 'ASCII grid', sides: [1000, 3162], write: (side, ground) => Buffer.from(asciiGrid(side, ground)) },
];

function bytesInUse(): number {
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

/** Milliseconds for one read, and the bytes a sample that it has added as it ends: the result, and garbage that is left. */
async function measure(file: Uint8Array, options: ReadOptions | undefined): Promise<[number, number]> {
  const collectGarbage: () => void = runInNewContext('gc');
  // Buffers are freed off the main thread, and the second collection waits for the first.
  collectGarbage();
  collectGarbage();
  const [before, start] = [bytesInUse(), performance.now()];
  const map = await readHeightmap(file, options);
  return [performance.now() - start, (bytesInUse() - before) / map.heights.length];
}

/** A row of medians for each format and size. */
export async function heightmaps(): Promise<Record<string, string | number>[]> {
  setFlagsFromString('--expose-gc');
  const round = (value: number): number => Number(value.toPrecision(3));
  const rows: Record<string, string | number>[] = [];
  for (const { label, sides, options, write } of FORMATS) {
    for (const side of sides) {
      const file = await write(side, hills(side, side));
      // The first run loads and warms the decoder.
      await measure(file, options);
      const runs: [number, number][] = [];
      while (runs.length < RUNS) runs.push(await measure(file, options));
      const [milliseconds, bytes] = [0, 1].map((i) => runs.map((run) => run[i]).sort((a, b) => a - b)[RUNS >> 1]);
      rows.push({
        reader: label,
        samples: `${side}²`,
        'file MB': round(file.length / 1e6),
        ms: round(milliseconds),
        'ns a sample': round((milliseconds * 1e6) / side ** 2),
        'memory MB': round((bytes * side ** 2) / 1e6),
        'bytes a sample': round(bytes),
      });
    }
  }
  return rows;
}
