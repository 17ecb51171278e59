import type { Pair, RgbEncoding } from '../index.js';

/** A grid of heights. */
export interface Heightmap {
  /** Samples from west to east. */
  width: number;
  /** Samples from north to south. */
  height: number;
  /** Metres from one column to the next. */
  cellSizeX: number;
  /** Metres from one row to the next. */
  cellSizeZ: number;
  /** Metres, in rows, north first. NaN is no data. */
  heights: Float32Array;
}

/** Metres, international feet or US survey feet. */
export type HeightUnit = 'm' | 'ft' | 'us-ft';

/** How a RAW file stores one sample. */
export type SampleType = 'uint8' | 'uint16' | 'int16' | 'float32';

/** What a file cannot say about itself. */
export interface ReadOptions {
  /** The file's name, path or URL. RAW and `.hgt` files are known by nothing else. */
  name?: string;
  /** Metres between samples: a number, or `[x, z]`. It overrides the file's own. */
  cellSize?: Pair;
  /** The heights in metres of a stored 0 and of the sample type's maximum, which is 1 for floats. */
  heightRange?: readonly [number, number] | readonly number[];
  /** How a colour image spells heights. Default: whichever gives heights found on Earth. */
  encoding?: RgbEncoding;
  /** The unit of the heights in a GeoTIFF or an ASCII grid. It overrides the file's own. */
  heightUnit?: HeightUnit;
  /** RAW: samples in a row. Default: the file is square. */
  width?: number;
  /** RAW: rows. Default: as many as the file holds. */
  height?: number;
  /** RAW. Default: from the name and the length. */
  sampleType?: SampleType;
  /** RAW. Default `'little'`, unless only `'big'` gives continuous ground. */
  byteOrder?: 'little' | 'big';
}
