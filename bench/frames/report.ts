import {
  busyTime,
  differences,
  figure,
  mean,
  median,
  medianMargin,
  p99,
  type Row,
  type Timing,
  verdict,
} from '../harness/index.js';
import { contender, type Name } from './contenders.js';

const PEERS: Name[] = ['sunlight', 'csm', 'turns', 'coarse'];

/** One contender in one case. */
export interface Result {
  name: Name;
  /** One for each azimuth. */
  timings: Timing[];
  bytes: number;
  /** Percent; on bare ground only. */
  error?: number;
}

/** Microseconds, and bytes. */
export interface Summary extends Result {
  gpu: number;
  main: number;
  added: number;
  addedMargin: number;
  addedMain: number;
  sweep: number;
}

/** Means over each whole period, since a median of frames that differ by design would pick one kind. */
const byPeriod = (samples: number[], period: number): number[] =>
  Array.from({ length: Math.max(1, Math.floor(samples.length / period)) }, (_, i) =>
    mean(samples.slice(i * period, (i + 1) * period)),
  );

/** The first result is that of no shadows. */
export function summarise(results: Result[]): Summary[] {
  const [plain] = results;
  return results.map((result) => {
    const { period = 1 } = contender(result.name);
    const over = (statistic: typeof median, samples: (timing: Timing, plain: Timing) => number[]): number =>
      mean(result.timings.map((timing, i) => statistic(byPeriod(samples(timing, plain.timings[i]), period))));
    const addedGpu = (own: Timing, other: Timing): number[] => differences(own.gpu, other.gpu);
    return {
      ...result,
      bytes: result.bytes - plain.bytes,
      gpu: over(median, ({ gpu }) => gpu),
      main: over(median, ({ main }) => main),
      added: over(median, addedGpu),
      addedMargin: over(medianMargin, addedGpu) / Math.sqrt(result.timings.length),
      addedMain: over(median, (own, other) => differences(own.main, other.main)),
      sweep: over(median, ({ passes }) => passes.map((all) => busyTime(all.filter((p) => p.label === 'far-shade')))),
    };
  });
}

export function contenderRow(summary: Summary): Row {
  const { name, timings, added, sweep } = summary;
  const isPlain = name === 'none';
  return {
    Shadows: contender(name).label,
    'GPU, ms': summary.gpu / 1000,
    'GPU p99': p99(timings.flatMap(({ gpu }) => gpu)) / 1000,
    'GPU added, µs': isPlain ? undefined : `${figure(Math.round(added))} ± ${Math.ceil(summary.addedMargin)}`,
    'sweep + march, µs': sweep ? `${figure(sweep)} + ${figure(added - sweep)}` : undefined,
    'main, ms': summary.main / 1000,
    'main p99': p99(timings.flatMap(({ main }) => main)) / 1000,
    'main added, µs': isPlain ? undefined : Math.round(summary.addedMain),
    'MiB added': Math.round(summary.bytes / 2 ** 20),
    ...(summary.error === undefined ? {} : { 'error, %': summary.error }),
  };
}

/** Each target that the contenders which ran can settle. */
export function targetRows(title: string, summaries: Summary[]): Row[] {
  const among = (names: Name[]): Summary[] => summaries.filter(({ name }) => names.includes(name));
  const [ours] = among(['far-shade']);
  if (!ours) return [];
  const rows: Row[] = [];
  const add = (target: string, peer: Summary, found: string, holds: boolean): number =>
    rows.push({
      Case: title,
      Target: target,
      Against: contender(peer.name).label,
      Found: found,
      Verdict: verdict(holds),
    });

  const cheapest = among(PEERS).sort((a, b) => a.added - b.added)[0];
  for (const peer of [...(cheapest ? [cheapest] : []), ...among(['coarse-turns'])]) {
    const ratio = peer.added / ours.added;
    add('Adds 1/20 of the GPU time', peer, `1/${figure(ratio)}`, 20 * ours.added <= peer.added);
  }
  for (const peer of among(['sunlight', 'csm'])) {
    const [gpu, main] = [peer.gpu / ours.gpu, peer.main / ours.main];
    add('Frame 2.5× faster, GPU', peer, `${figure(gpu)}×`, gpu >= 2.5);
    add('Frame 2.5× faster, main thread', peer, `${figure(main)}×`, main >= 2.5);
  }
  const errorOf = ({ error }: Summary): number => error ?? Infinity;
  const best = among(PEERS).sort((a, b) => errorOf(a) - errorOf(b))[0];
  if (best && ours.error !== undefined) {
    add('No more error', best, `${figure(ours.error)}% to ${figure(errorOf(best))}%`, ours.error <= errorOf(best));
  }
  return rows;
}
