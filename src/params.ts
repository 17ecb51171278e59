import { type CloudLayer, describeClouds } from './clouds.js';
import { describeKnobs } from './knobs.js';
import type { Settings } from './options.js';
import { FarShadeParams as P } from './shaders.generated.js';
import type { Knobs } from './types.js';
import { fadeOf, zoneOf } from './viewpoint.js';

/** Brings a copy up to date. Returns whether it was behind. */
export function catchUp(copy: Float32Array, values: Float32Array): boolean {
  for (let index = 0; index < copy.length; index++) {
    if (copy[index] === values[index]) continue;
    copy.set(values);
    return true;
  }
  return false;
}

/** The floats of `FarShadeParams`. Most are as of the last upload; knobs and clouds are live. */
export class Params {
  readonly values = new Float32Array(P.WORDS);
  /** The local origin in finest texels, and whether a camera put it there. */
  readonly centre = new Float64Array(2);
  hasCamera = false;
  clouds: CloudLayer | null = null;

  constructor(
    private readonly settings: Settings,
    private readonly knobs: Knobs,
  ) {
    const { values } = this;
    const { cells, cellSize, levels } = settings;
    values[P.cells] = cells;
    values[P.perWindow] = 1 / cells;
    values[P.cellSize] = cellSize;
    values[P.perCell] = 1 / cellSize;
    values[P.levels] = levels;
    values[P.perZone] = 1 / zoneOf(cells);
    values[P.zoneInFades] = zoneOf(cells) / fadeOf(cells);
    // The distance's range spans the coarsest window from corner to corner.
    values[P.distanceUnit] = (1.5 * cellSize * cells * 4 ** (levels - 1)) / 4095 ** 2;
    values[P.heightStep] = settings.heightStep;
    values[P.bias] = settings.bias;
    values[P.soft] = settings.soft;
    values[P.zeroCode] = 1 - settings.heightFloor / settings.heightStep;
    values[P.curvature] = 0.5 / settings.planetRadius;
    values[P.sweeps] = +settings.sweep;
    // The last tap goes into the sweep, which knows of all ground beyond it. It must stay within a window's margin.
    const texels = settings.taps.map((tap) => tap / cellSize);
    const reach = settings.sweep ? Math.min(Math.max(...texels), 3) : Infinity;
    const taps = texels.filter((tap) => tap < reach);
    values[P.sweepTap] = settings.sweep ? reach : 0;
    values[P.tapCount] = taps.length;
    values[P.fade] = knobs.fade.value;
    values.set(taps.length ? taps : [reach], P.taps0);
  }

  current(): Float32Array<ArrayBuffer> {
    describeKnobs(this.knobs, this.values);
    describeClouds(this.clouds, this.settings.cellSize, this.centre, this.values);
    return this.values;
  }
}
