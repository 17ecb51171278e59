import type { Measure } from './measure.js';
import type { Grid } from './terrain.js';

export * from './gpu-timer.js';
export * from './measure.js';
export * from './statistics.js';
export * from './table.js';
export * from './terrain.js';

export interface Context {
  /** It has default limits. An uncaptured error on it fails the suite. */
  device: GPUDevice;
  /** Make everything tiny: the run only shows that the suite works. */
  quick: boolean;
  /** The arguments that give another process the same `quick` and terrain. */
  flags: string[];
  measure: Measure;
  terrain(): Grid;
  /** Those of `names` that `--only` lists; if it lists none, the usual ones: by default all. */
  pick<Name extends string>(names: readonly Name[], usual?: readonly Name[]): Name[];
}

export type Suite = (context: Context) => Promise<void>;
