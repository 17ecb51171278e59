export { MissingOptionError } from './options.js';
export { readHeightmap } from './read.js';
export { type HeightmapOrigin, type ShadedHeightmap, shadeHeightmap } from './shade.js';
export type { Heightmap, HeightUnit, ReadOptions, SampleType } from './types.js';
