export { type Bindings, type View, views, wgsl } from './bindings.js';
export { createFarShade } from './far-shade.js';
export type { Options } from './options.js';
export type * from './types.js';
