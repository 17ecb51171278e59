export { MissingOptionError } from './options.js';
export { readHeightmap } from './read.js';
export type { Heightmap, HeightUnit, ReadOptions, SampleType } from './types.js';
