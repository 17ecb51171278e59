import type { Heightmap } from './types.js';

/** A stretch of one axis, in terrain metres. */
export type Span = readonly [from: number, to: number];

/** Evenly spaced nodes along one axis, at which a heightmap is cut into tiles. Node `n` is at `origin + n × step`. */
export interface Axis {
  origin: number;
  step: number;
  first: number;
  last: number;
}

/** For each node, the sample at or before it, and the share that the next sample has. */
interface Weights {
  index: Int32Array;
  share: Float64Array;
}

export const spanOf = ({ origin, step, first, last }: Axis): Span => [origin + first * step, origin + last * step];

/**
 * The fewest nodes that give texels of this size what the samples would: the samples themselves, or else the texels.
 * Texels run on past the map, so that no tile of one level has the rectangle of another's, which it would replace.
 */
export function axisForTexels(samples: Axis, texel: number): Axis {
  if (samples.step >= texel) return samples;
  const [from, to] = spanOf(samples);
  return { origin: 0, step: texel, first: Math.floor(from / texel) - 1, last: Math.ceil(to / texel) + 1 };
}

/** Cuts an axis at every multiple of `cells`, and returns the pieces that touch a span. Neighbours share a node. */
export function cut(axis: Axis, cells: number, [from, to]: Span): Axis[] {
  const least = Math.max(axis.first, Math.floor((from - axis.origin) / axis.step) - 1);
  const most = Math.min(axis.last, Math.ceil((to - axis.origin) / axis.step) + 1);
  const pieces: Axis[] = [];
  for (let start = Math.floor(least / cells) * cells; least < most && start < most; start += cells) {
    pieces.push({ ...axis, first: Math.max(start, axis.first), last: Math.min(start + cells, axis.last) });
  }
  return pieces;
}

/** The index is −1 for a node that is off the map. */
function weigh(nodes: Axis, samples: Axis): Weights {
  const index = new Int32Array(nodes.last - nodes.first + 1);
  const share = new Float64Array(index.length);
  for (let i = 0; i < index.length; i++) {
    const exact = (nodes.origin - samples.origin + (nodes.first + i) * nodes.step) / samples.step;
    // A node on a sample must not depend on the next one, which may be no data.
    const at = Math.abs(exact - Math.round(exact)) < 1e-6 ? Math.round(exact) : exact;
    index[i] = at >= 0 && at <= samples.last ? Math.floor(at) : -1;
    share[i] = at - Math.floor(at);
  }
  return { index, share };
}

/** The map's heights at the nodes, bilinear as the atlas's own resampling is, written to the start of `into`. */
export function resample(map: Heightmap, samples: Axis[], nodes: Axis[], into: Float32Array): Float32Array {
  const { heights, width } = map;
  const [columns, rows] = nodes.map((axis, i) => weigh(axis, samples[i]));
  const along = (at: number, share: number): number =>
    share ? heights[at] + share * (heights[at + 1] - heights[at]) : heights[at];
  let count = 0;
  for (let z = 0; z < rows.index.length; z++) {
    const [row, down] = [rows.index[z], rows.share[z]];
    for (let x = 0; x < columns.index.length; x++) {
      const at = row * width + columns.index[x];
      const north = row < 0 || columns.index[x] < 0 ? Number.NaN : along(at, columns.share[x]);
      into[count++] =
        down && !Number.isNaN(north) ? north + down * (along(at + width, columns.share[x]) - north) : north;
    }
  }
  return into.subarray(0, count);
}

/** Makes no data of the nodes that lie over a cell inside a rectangle. */
export function clearInside(heights: Float32Array, nodes: Axis[], rectangle: Span[]): void {
  const [[left, right], [top, bottom]] = nodes.map(({ origin, step, first, last }, i) => [
    Math.max(0, Math.ceil((rectangle[i][0] - origin) / step) + 1 - first),
    Math.min(last, Math.floor((rectangle[i][1] - origin) / step) - 1) - first,
  ]);
  const width = nodes[0].last - nodes[0].first + 1;
  for (let row = top; row <= bottom && left <= right; row++) {
    heights.fill(Number.NaN, row * width + left, row * width + right + 1);
  }
}
