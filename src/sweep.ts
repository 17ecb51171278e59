import { FarShadeParams as P, SWEEP_LINES, Sweep, sweepShader } from './shaders.generated.js';
import type { WorkList } from './work-list.js';

/** Sweeps a level and all finer ones, each of which starts from the one before. */
export function sweepFrom(coarsest: number, values: Float32Array, work: WorkList): void {
  for (let level = coarsest; level >= 0; level--) {
    const job = work.job();
    work.u32[job + Sweep.level] = level;
    work.dispatch(sweepShader, job, values[P.cells] / SWEEP_LINES, level === 0 ? 1 + values[P.hasTrees] : 1, 1);
  }
}
