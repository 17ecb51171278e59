import { between, type Check, checkNames, finite, isList, object, positive, refuse, share, whole } from './checks.js';
import { MAX_LEVELS } from './shaders.generated.js';

export interface Options {
  /** Texels a side of each level: a power of two from 64 up. Default 1024. */
  cells?: number;
  /** Metres a texel at the finest level. Default 4. */
  cellSize?: number;
  /** Number of levels, each four times coarser than the last; at most 6. Default 3. */
  levels?: number;
  /** The lowest height, in metres. Default −11,000. */
  heightFloor?: number;
  /** Metres between heights, of which there are 524,287. Default 0.04. */
  heightStep?: number;
  /** `false` is the eight-tap baseline, with no sweep and no sky. Default `true`. */
  sweep?: boolean;
  /** Metres toward the sun at which ground is read; 1 to 16 of them. The last reads the sweep, at 3 cells at most. */
  taps?: readonly number[];
  /** Metres by which ground must rise above the ray to cast. */
  bias?: number;
  /** Metres over which a shadow's edge fades, beside the sun's own penumbra. */
  soft?: number;
  /** A floor on tan(elevation), for shorter evening shadows. Default: none. */
  minTan?: number;
  /** Metres, for a tree that gives no height. Default 7. */
  canopyHeight?: number;
  /** A crown reaches to `√canopySpread × r`. Default 2.2. */
  canopySpread?: number;
  /** With `sweep: false`, the most metres by which a tree's shade is moved. Default 40. */
  canopyReach?: number;
  /** The sines of elevation between which `shade` fades in. Default [−0.05, 0.05]. */
  sunFade?: readonly number[];
  /** The `strength` knob's first value. Default 0.7. */
  strength?: number;
  /** The `canopy` knob's first value. Default 0.8. */
  canopy?: number;
  /** The `near` knob's first value, in scene units. Default [0, 1]. */
  near?: readonly number[];
  /** Bytes of raw tiles to keep on the GPU. Default 32 MiB. */
  tileBudget?: number;
  /** Metres. Sinks far ridges as curvature does. Default `Infinity`. */
  planetRadius?: number;
}

export type Settings = Readonly<Required<Options>>;

const BASELINE_TAPS = [8, 14, 24, 40, 65, 105, 170, 270];

const notNegative: Check = (field, value) => between(field, value, 0, 1e12);

function range(field: string, pair: unknown): readonly number[] {
  const fits = isList(pair) && pair.length === 2 && finite(field, pair[0]) <= finite(field, pair[1]);
  return fits ? Object.freeze(Array.from(pair)) : refuse(field, '[low, high]', pair);
}

/** Bytes in the largest storage buffer that a device can bind. */
export const largestBuffer = (limits: GPUSupportedLimits): number =>
  Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize);

export function resolveOptions(given: Options, limits: GPUSupportedLimits): Settings {
  const { cells = 1024, sweep = true, planetRadius = Infinity } = object('options', given);
  if (!Number.isInteger(Math.log2(whole('cells', cells, 64, Math.min(limits.maxTextureDimension2D, 8192))))) {
    refuse('cells', 'a power of two', cells);
  }
  if (typeof sweep !== 'boolean') refuse('sweep', 'true or false', sweep);
  const cellSize = between('cellSize', given.cellSize ?? 4, 1e-3, 1e6);
  const heightStep = between('heightStep', given.heightStep ?? 0.04, 1e-6, 1e3);
  const taps =
    given.taps ?? (sweep ? [1.25 * cellSize, 2.5 * cellSize] : BASELINE_TAPS.map((tap) => (tap * cellSize) / 4));
  if (!isList(taps) || taps.length < 1 || taps.length > 16) refuse('taps', 'a list of 1 to 16 distances', taps);
  const minTan = given.minTan ?? (sweep ? -Infinity : 0.02);
  // Rounding can put two texels a whole step apart, which must not read as a hill.
  const least = Math.max(0.002 * cellSize, heightStep);

  const settings: Settings = {
    cells,
    cellSize,
    levels: whole('levels', given.levels ?? 3, 1, MAX_LEVELS),
    heightFloor: finite('heightFloor', given.heightFloor ?? -11000),
    heightStep,
    sweep,
    taps: Object.freeze(Array.from(taps, (tap) => positive('taps', tap))),
    bias: notNegative('bias', given.bias ?? (sweep ? least : 0.375 * cellSize)),
    soft: positive('soft', given.soft ?? (sweep ? least : cellSize)),
    minTan: minTan === -Infinity ? minTan : finite('minTan', minTan),
    canopyHeight: positive('canopyHeight', given.canopyHeight ?? 7),
    canopySpread: positive('canopySpread', given.canopySpread ?? 2.2),
    canopyReach: notNegative('canopyReach', given.canopyReach ?? 40),
    sunFade: range('sunFade', given.sunFade ?? (sweep ? [-0.05, 0.05] : [0.02, 0.12])),
    strength: share('strength', given.strength ?? 0.7),
    canopy: share('canopy', given.canopy ?? 0.8),
    near: range('near', given.near ?? [0, 1]),
    tileBudget: between('tileBudget', given.tileBudget ?? 32 * 2 ** 20, 16, largestBuffer(limits)),
    planetRadius: planetRadius === Infinity ? planetRadius : positive('planetRadius', planetRadius),
  };
  checkNames('options', given, Object.keys(settings));
  return Object.freeze(settings);
}
