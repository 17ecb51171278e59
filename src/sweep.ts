import { FarShadeParams as P, SWEEP_LINES, sweepShader } from './shaders.generated.js';
import type { WorkList } from './work-list.js';

/** Sweeps a level and all finer ones, each of which starts from the one before. */
export function sweepFrom(coarsest: number, values: Float32Array, work: WorkList): void {
  const groups = values[P.cells] / SWEEP_LINES;
  for (let level = coarsest; level >= 0; level--)
    work.dispatch(sweepShader, 0, groups >> level, 1 << level, level === 0 ? 1 + values[P.hasTrees] : 1);
}
