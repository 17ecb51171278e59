export { type Bindings, wgsl } from './bindings.js';
export { createFarShade } from './far-shade.js';
export type { Options } from './options.js';
export type * from './types.js';
