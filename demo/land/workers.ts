import { wrap } from 'comlink';
import { clamp } from 'three/src/math/MathUtils.js';
import type { generatePlot } from './generate.js';
import type { Land } from './plot.js';

/** Starts a worker for each spare core, and returns a function that generates plots on them in turn. */
export function generateInWorkers(): Land['load'] {
  const workers = Array.from({ length: clamp(navigator.hardwareConcurrency - 1, 1, 8) }, () =>
    wrap<typeof generatePlot>(new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' })),
  );
  let turn = 0;
  return (square) => workers[turn++ % workers.length](square);
}
