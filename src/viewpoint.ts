import { type Box, contains, emptyBox, extend } from './box.js';
import { finite, readVector, sameVector } from './checks.js';
import { Frame } from './frame.js';
import type { Settings } from './options.js';
import { FarShadeParams as P, FAR_SHADE_PAGE as PAGE } from './shaders.generated.js';
import type { LevelWindow, Vector3Like } from './types.js';

/** The first texel of a level's window along one axis, for a camera over the finest texel `centre`. */
export function windowCorner(centre: number, level: number, cells: number): number {
  return Math.floor(centre / 4 ** level / PAGE + 0.5) * PAGE - cells / 2;
}

/** Texels from the camera to which a level shades. The rest of a window is half a page of snapping, and the sweep's tap. */
export const zoneOf = (cells: number): number => cells / 2 - 22;
/** The outer texels of a zone, over which it fades into the next level. */
export const fadeOf = (cells: number): number => Math.min(32, cells / 16);

const given = new Float64Array(3);

/** Where the windows are centred: on the camera, or without one on an area or on the tiles written. */
export class Viewpoint {
  readonly frame = new Frame();
  /** Set by whatever may move the centre; `upload` clears it. */
  changed = true;
  hasCamera = false;
  /** Terrain metres. */
  x = 0;
  z = 0;
  readonly #camera = new Float64Array(3);
  #followsTiles = true;
  /** Tiles written: ever, since the last upload, and last. */
  private all = emptyBox();
  private recent = emptyBox();
  #last: Box | null = null;

  constructor(private readonly settings: Settings) {}

  get centreX(): number {
    return Math.floor(this.x / this.settings.cellSize);
  }

  get centreZ(): number {
    return Math.floor(this.z / this.settings.cellSize);
  }

  setCamera(position: Vector3Like): void {
    readVector('camera', position, given);
    if (this.hasCamera && sameVector(given, this.#camera)) return;
    for (const value of given) finite('camera', value);
    this.#camera.set(given);
    this.hasCamera = this.changed = true;
    this.#followsTiles = false;
  }

  centreOn(box: Box): void {
    this.#followsTiles = false;
    this.changed = true;
    this.#moveTo(box);
  }

  noteTile(box: Box): void {
    if (!this.#followsTiles) return;
    extend(this.all, box);
    extend(this.recent, box);
    this.#last = box;
    this.changed = true;
  }

  forgetTiles(): void {
    this.all = emptyBox();
  }

  /** Brings `x` and `z` up to date. */
  locate(): void {
    if (this.hasCamera) {
      this.x = this.frame.toTerrain(0, this.#camera, 1);
      this.z = this.frame.toTerrain(2, this.#camera, 1);
    } else if (this.#followsTiles && this.#last) {
      this.#follow(this.#last);
      this.recent = emptyBox();
      this.#last = null;
    }
  }

  #moveTo(box: Box): void {
    this.x = (box.minX + box.maxX) / 2;
    this.z = (box.minZ + box.maxZ) / 2;
  }

  /** Keeps the recent tiles at full resolution, or the last if they do not fit, and as many others as it can. */
  #follow(last: Box): void {
    const { cells, cellSize } = this.settings;
    const reach = (zoneOf(cells) - fadeOf(cells)) * cellSize;
    if (
      contains({ minX: this.x - reach, minZ: this.z - reach, maxX: this.x + reach, maxZ: this.z + reach }, this.recent)
    )
      return;
    const fits = (box: Box): boolean => Math.max(box.maxX - box.minX, box.maxZ - box.minZ) <= cells * cellSize;
    const { all, recent } = this;
    this.#moveTo(fits(all) ? all : recent);
    const kept = fits(recent) ? recent : last;
    const near = (centre: number, min: number, max: number): number =>
      max - min > 2 * reach ? (min + max) / 2 : Math.max(max - reach, Math.min(min + reach, centre));
    this.x = near(this.x, kept.minX, kept.maxX);
    this.z = near(this.z, kept.minZ, kept.maxZ);
  }

  windows(): LevelWindow[] {
    const { cells, levels } = this.settings;
    return Array.from({ length: levels }, (_, level) => {
      const cellSize = this.settings.cellSize * 4 ** level;
      return {
        originX: windowCorner(this.centreX, level, cells) * cellSize,
        originZ: windowCorner(this.centreZ, level, cells) * cellSize,
        size: cells * cellSize,
        cellSize,
      };
    });
  }

  /** Large numbers cancel here, in doubles, so that the shader sees only small ones. */
  describe(values: Float32Array): void {
    const { cells, cellSize, levels } = this.settings;
    values.set(this.hasCamera ? this.#camera : this.frame.toScene(this.x, this.z), P.eye);
    const eye = [values[P.eye], values[P.eye + 1], values[P.eye + 2]];
    const describeRow = (row: number, axis: number, unit: number, centre: number): void => {
      for (let column = 0; column < 3; column++) values[row + column] = this.frame.matrix[4 * column + axis] / unit;
      values[row + 3] = this.frame.toTerrain(axis, eye, 1) / unit - centre;
    };
    describeRow(P.toLocalX, 0, cellSize, this.centreX);
    describeRow(P.toLocalY, 1, 1, 0);
    describeRow(P.toLocalZ, 2, cellSize, this.centreZ);
    const lap = cells * 4 ** (levels - 1);
    values[P.centre] = this.centreX - Math.floor(this.centreX / lap) * lap;
    values[P.centre + 1] = this.centreZ - Math.floor(this.centreZ / lap) * lap;
    values[P.camera] = this.x / cellSize - this.centreX;
    values[P.camera + 1] = this.z / cellSize - this.centreZ;
  }
}
