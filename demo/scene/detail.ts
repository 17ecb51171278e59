import type { Options } from 'far-shade';

/** How much the demo draws. */
export interface Detail {
  /** Cells a side of each plot's mesh. */
  cells: number;
  /** A plot splits when the camera is nearer than this many times its size. */
  split: number;
  /** Metres within which trees are meshes rather than cards. */
  meshTrees: number;
  /** Texels a side of each shadow map. */
  shadowMap: number;
  /** Whether lakes mirror the mountains, or only the sky. */
  mirror: boolean;
  atlas: Partial<Options>;
}

export const FULL_DETAIL: Detail = { cells: 64, split: 2.2, meshTrees: 270, shadowMap: 2048, mirror: true, atlas: {} };

/** For software adapters. The atlas reaches as far, with a sixteenth of the texels. */
export const LOW_DETAIL: Detail = {
  cells: 32,
  split: 0.8,
  meshTrees: 0,
  shadowMap: 512,
  mirror: false,
  atlas: { cells: 256, cellSize: 16 },
};

/** Metres to the last ridge that can be seen. */
export const VIEW_DISTANCE = 30_000;
