export { createFarShade } from './far-shade.js';
export { isSupported } from './renderer.js';
export type * from './types.js';
