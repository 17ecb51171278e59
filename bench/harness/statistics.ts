/** The value that a share of the samples do not exceed, interpolated. */
export function quantile(samples: readonly number[], share: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = share * (sorted.length - 1);
  const low = sorted[Math.floor(at)];
  return low + (sorted[Math.ceil(at)] - low) * (at % 1);
}

export const median = (samples: readonly number[]): number => quantile(samples, 0.5);
export const p99 = (samples: readonly number[]): number => quantile(samples, 0.99);
export const mean = (samples: readonly number[]): number => samples.reduce((a, b) => a + b, 0) / samples.length;

/** Half the width of the median's 95% confidence interval, from order statistics: it assumes no distribution. */
export function medianMargin(samples: readonly number[]): number {
  const spread = Math.min(0.5, 0.98 / Math.sqrt(samples.length));
  return (quantile(samples, 0.5 + spread) - quantile(samples, 0.5 - spread)) / 2;
}

/** `a − b`, round by round, so that drift in the clocks cancels. */
export const differences = (a: readonly number[], b: readonly number[]): number[] => a.map((value, i) => value - b[i]);

/** Numbers in [0, 1) that are the same in every run. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
