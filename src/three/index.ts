export { createFarShade } from './far-shade.js';
export { isSupported } from './renderer.js';
export type {
  AttachOptions,
  MaterialOptions,
  Position,
  Terms,
  ThreeClouds,
  ThreeFarShade,
  UniformKnobs,
  WriteObjectOptions,
} from './types.js';
