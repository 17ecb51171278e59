import { busyTime, GpuTimer, type Pass } from './gpu-timer.js';
import { median, p99, seededRandom } from './statistics.js';
import type { Row } from './table.js';

/** `turn` counts a contender's runs from 0, warm-up included. */
export interface Contender {
  /** Not timed, and the GPU finishes its work before `run`. */
  before?(turn: number): unknown;
  /** Timed. It submits what it encodes. If it returns a promise, `main` runs until that settles. */
  run(turn: number): unknown;
}

export interface Plan {
  /** Samples for each contender. Default 100. */
  rounds?: number;
  /** Rounds thrown away first. Default 5. */
  warmUp?: number;
  /** Stops early after this long, once there are 4 samples. Default 5. */
  seconds?: number;
  /**
   * `passes`, the default: time inside passes. `span`: uploads and copies too, and the queue's gap between submissions.
   * Both take a run of their own, so that timestamps add nothing to `main`; `together` is `passes` in one run with it.
   */
  gpu?: 'passes' | 'span' | 'together' | 'none';
}

/** Microseconds, a sample for each round. */
export interface Timing {
  main: number[];
  gpu: number[];
  passes: Pass[][];
}

export type Measure = <Name extends string>(
  contenders: Record<Name, Contender | Contender['run']>,
  plan?: Plan,
) => Promise<Record<Name, Timing>>;

/** Medians and 99th percentiles, to spread into a row. */
export function columns({ main, gpu }: Timing, unit: 'µs' | 'ms' = 'µs'): Row {
  const scale = unit === 'ms' ? 1000 : 1;
  const pair = (name: string, samples: number[]): Row =>
    samples.length ? { [`${name}, ${unit}`]: median(samples) / scale, [`${name} p99`]: p99(samples) / scale } : {};
  return { ...pair('main', main), ...pair('GPU', gpu) };
}

/** Microseconds of untimed work before each sample. A GPU or a core that mostly waits drops to its idle clock. */
const GPU_LOAD = 1500;
const CORE_LOAD = 500;
/** Microseconds for which the GPU is loaded at first, and at most whenever it is found below its best speed. */
const WAKING = 700_000;
const NEARLY = 0.95;

export const CLOCKS = `Before each sample the GPU runs ${GPU_LOAD / 1000} ms of untimed arithmetic, or more until it is at full speed, and the main thread spins \
for ${CORE_LOAD / 1000} ms, so that both are at working clocks, as in a game. No setting of the card is changed.`;

/**
 * Each round runs every contender once, with nothing else queued, in an order shuffled anew.
 * `speeds` gets the speed of the GPU's untimed load before each sample.
 */
export function measurer(device: GPUDevice, quick: boolean, speeds: number[] = []): Measure {
  const timer = new GpuTimer(device);
  const random = seededRandom(1);

  let best = 0;

  async function raiseClocks(): Promise<void> {
    best ||= await timer.load(WAKING);
    let speed = await timer.load(GPU_LOAD);
    for (let left = WAKING; speed < NEARLY * best; left -= 20 * GPU_LOAD) {
      await timer.load(19 * GPU_LOAD);
      speed = await timer.load(GPU_LOAD);
      // A card that has grown hot will not reach its old speed.
      if (left < 0) best = speed;
    }
    best = Math.max(best, speed);
    speeds.push(speed);
    const loaded = performance.now();
    while (1000 * (performance.now() - loaded) < CORE_LOAD);
  }

  async function sample(entry: Contender & { turn: number }, gpu: Plan['gpu'], timing: Timing): Promise<void> {
    let main = 0;
    const ready = async (): Promise<void> => {
      await entry.before?.(entry.turn);
      await device.queue.onSubmittedWorkDone();
      if (!quick) await raiseClocks();
    };
    const run = async (): Promise<void> => {
      const start = performance.now();
      const result = entry.run(entry.turn++);
      if (result instanceof Promise) await result;
      main = 1000 * (performance.now() - start);
    };
    await ready();
    if (gpu !== 'together') {
      await run();
      timing.main.push(main);
      if (gpu === 'none') return;
      await ready();
    }
    if (gpu === 'span') {
      timing.gpu.push(await timer.span(run, Math.min(1.5 * main + 500, 200_000)));
      return;
    }
    const passes = await timer.passes(run);
    timing.passes.push(passes);
    timing.gpu.push(busyTime(passes));
    if (gpu === 'together') timing.main.push(main);
  }

  return async (contenders, { rounds = 100, warmUp = 5, seconds = 5, gpu = 'passes' } = {}) => {
    const blank = (): Timing => ({ main: [], gpu: [], passes: [] });
    const entries = Object.entries<Contender | Contender['run']>(contenders).map(([name, given]) => ({
      ...(typeof given === 'function'
        ? { run: given }
        : { run: given.run.bind(given), before: given.before?.bind(given) }),
      name,
      turn: 0,
      order: 0,
      timing: blank(),
    }));
    let deadline = Infinity;
    for (let round = quick ? -1 : -warmUp; round < (quick ? Math.min(rounds, 2) : rounds); round++) {
      if (round === 0) deadline = performance.now() + 1000 * seconds;
      if (round >= 4 && performance.now() > deadline) break;
      for (const entry of entries) entry.order = random();
      for (const entry of entries.toSorted((a, b) => a.order - b.order)) {
        await sample(entry, gpu, round < 0 ? blank() : entry.timing);
      }
    }
    await device.queue.onSubmittedWorkDone();
    return Object.fromEntries(entries.map(({ name, timing }) => [name, timing])) as Record<
      keyof typeof contenders,
      Timing
    >;
  };
}
