import { readVector, refuse } from './checks.js';
import type { Frame } from './frame.js';
import type { Settings } from './options.js';
import { FarShadeParams as P } from './shaders.generated.js';
import type { Vector3Like } from './types.js';

const SUN_RADIUS = (0.267 * Math.PI) / 180;
/** Stands for the tangent of a sun straight up. */
const STEEPEST = 1e4;

const limit = (value: number, bound: number): number => Math.max(-bound, Math.min(bound, value));

export function smoothstep(low: number, high: number, value: number): number {
  const share = value >= high ? 1 : Math.max(0, (value - low) / (high - low));
  return share * share * (3 - 2 * share);
}

/** A checked direction of any length, scaled so that squaring it neither overflows nor vanishes. */
export function readSun(field: string, towardSun: Vector3Like, target: Float64Array): Float64Array {
  readVector(field, towardSun, target);
  const largest = Math.max(Math.abs(target[0]), Math.abs(target[1]), Math.abs(target[2]));
  if (largest === 0) refuse(field, 'a direction', [0, 0, 0]);
  for (let axis = 0; axis < 3; axis++) target[axis] /= largest;
  return target;
}

/** The sun in the terrain's frame. */
export class Bearing {
  /** Toward the sun, of length 1. */
  x = 1;
  z = 0;
  /** Of the elevation, before and after `minTan`. */
  trueTan = STEEPEST;
  tan = STEEPEST;

  aim(towardSun: Float64Array, frame: Frame, minTan: number): this {
    const x = frame.toTerrain(0, towardSun, 0);
    const z = frame.toTerrain(2, towardSun, 0);
    const run = Math.sqrt(x * x + z * z);
    this.x = run > 0 ? x / run : 1;
    this.z = run > 0 ? z / run : 0;
    this.trueTan = limit(frame.toTerrain(1, towardSun, 0) / run, STEEPEST);
    this.tan = Math.max(this.trueTan, minTan);
    return this;
  }

  equals(other: Bearing): boolean {
    return this.x === other.x && this.z === other.z && this.tan === other.tan && this.trueTan === other.trueTan;
  }
}

/**
 * The sun that the sweep holds, and the lines that it runs along. Line 0 of every level passes through a pivot, which
 * stays put while only the camera moves, so that shadows do not crawl.
 */
export class SweepLines {
  readonly sun = new Bearing();
  #alongZ = false;
  #slope = 0;
  /** In finest texels. */
  #pivotX = 0;
  #pivotZ = 0;

  constructor(private readonly settings: Settings) {}

  /**
   * Turns the lines about the camera's texel, for a sweep of all levels. Whatever slid them off the texel centres is
   * undone no faster than the turn moves them anyway, and at once after a jump; so the shade soon forgets its history.
   */
  turn(sun: Bearing, centreX: number, centreZ: number, jumped: boolean, values: Float32Array): void {
    const spacing = 4 ** (this.settings.levels - 1);
    const x = Math.round(centreX / spacing) * spacing;
    const z = Math.round(centreZ / spacing) * spacing;
    let offset = this.#lineAt(x, z);
    offset -= Math.round(offset / spacing) * spacing;
    const turned = Math.abs(sun.x - this.sun.x) + Math.abs(sun.z - this.sun.z);
    offset -= limit(offset, jumped ? spacing : (turned * this.settings.cells) / 4);
    this.#pivotX = this.#alongZ ? x - offset : x;
    this.#pivotZ = this.#alongZ ? z : z - offset;
    this.#alongZ = Math.abs(sun.z) > Math.abs(sun.x);
    this.#slope = Math.fround(this.#alongZ ? sun.x / sun.z : sun.z / sun.x);
    Object.assign(this.sun, sun);
    this.#describeSun(values);
  }

  #lineAt(x: number, z: number): number {
    const dx = x - this.#pivotX;
    const dz = z - this.#pivotZ;
    return this.#alongZ ? dx - this.#slope * dz : dz - this.#slope * dx;
  }

  #describeSun(values: Float32Array): void {
    const { sweep, canopyHeight, canopyReach, cellSize } = this.settings;
    const { x, z, tan, trueTan } = this.sun;
    const radius = sweep ? SUN_RADIUS : 0;
    const tanAt = (offset: number): number => Math.tan(limit(Math.atan(tan) + offset, Math.atan(STEEPEST)));
    values[P.dir] = x;
    values[P.dir + 1] = z;
    values[P.tanCentre] = tan;
    values[P.tanLower] = tanAt(-radius);
    values[P.penumbra] = tanAt(radius) - tanAt(-radius);
    values[P.daylight] = sweep ? smoothstep(-radius, radius, Math.atan(trueTan)) : 1;
    values[P.blobOffset] = (tan > 0 ? Math.min(canopyHeight / tan, canopyReach) : canopyReach) / cellSize;
    values[P.alongZ] = +this.#alongZ;
    values[P.lineSlope] = this.#slope;
  }

  /** For a local origin, which may move while the lines stay. */
  describe(values: Float32Array, centreX: number, centreZ: number): void {
    values[P.lineOffset] = this.#lineAt(centreX, centreZ);
  }
}
