import type { FarShade, Options } from 'far-shade';
import type { TextureCanvas } from '../../harness/canvas.js';

/** The boxes share this many materials. */
export const MATERIALS = 10;

export interface Setting {
  device: GPUDevice;
  canvas: TextureCanvas;
  /** Each is a mesh of its own, 10 m a side, on the examples' land. */
  boxes: { x: number; y: number; z: number }[];
  /** Without them the scene has no far shade. */
  options?: Options;
}

/** The same scene in one engine. */
export interface Running {
  /** The one that the engine draws with. */
  device: GPUDevice;
  shade?: Pick<FarShade, 'write' | 'dispose'>;
  frame(towardSun: [number, number, number]): void;
  dispose(): void;
}
