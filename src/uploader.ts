import type { Gpu } from './gpu.js';
import type { Settings } from './options.js';
import type { Params } from './params.js';
import { Rebuilder } from './rebuild.js';
import { FarShadeParams as P } from './shaders.generated.js';
import { SkySchedule } from './sky.js';
import { type Bearing, SweepLines } from './sun.js';
import { sweepFrom } from './sweep.js';
import type { LevelWindow, Stats } from './types.js';
import type { Viewpoint } from './viewpoint.js';
import type { WorkList } from './work-list.js';
import type { World } from './world.js';

export type WindowListener = (windows: LevelWindow[]) => void;

/** One frame's work, in order: move the windows, take in tiles, rebuild, sweep, and go on with the sky. */
export class Uploader {
  readonly last: Stats['lastUpload'] = { tiles: 0, pages: 0, sweeps: 0, skyPages: 0 };
  /** Each with the windows that it last heard of, as text. */
  readonly listeners = new Map<WindowListener, string>();
  readonly #rebuilder: Rebuilder;
  readonly #sky: SkySchedule;
  private readonly lines: SweepLines;
  /** The coarsest level whose sweep is stale, or −1. */
  #staleSweep = -1;

  constructor(
    private readonly settings: Settings,
    private readonly gpu: Gpu,
    private readonly work: WorkList,
    private readonly world: World,
    private readonly viewpoint: Viewpoint,
    private readonly params: Params,
  ) {
    this.#rebuilder = new Rebuilder(settings, world, work);
    this.#sky = new SkySchedule(world.levels);
    this.lines = new SweepLines(settings);
  }

  run(sun: Bearing, encoder: GPUCommandEncoder | undefined): boolean {
    const { last, world } = this;
    last.tiles = last.pages = last.sweeps = last.skyPages = 0;
    this.gpu.markSubmitted();
    world.trim();
    if (!this.viewpoint.changed && !world.hasChanges && this.#sky.isSettled && sun.equals(this.lines.sun)) return false;
    this.#update(sun);
    if (encoder) this.work.encode(encoder);
    else this.work.submit();
    this.gpu.markUploaded();
    if (!encoder) {
      this.gpu.markSubmitted();
      world.trim();
    }
    return last.tiles + last.pages + last.sweeps + last.skyPages > 0;
  }

  #update(sun: Bearing): void {
    const { last, world, work, viewpoint, params, lines, settings } = this;
    const { values } = params;
    if (viewpoint.changed) {
      viewpoint.locate();
      // A listener that throws leaves all as it was.
      if (this.listeners.size) this.#announce();
      viewpoint.changed = false;
      viewpoint.describe(values);
      params.centre[0] = viewpoint.centreX;
      params.centre[1] = viewpoint.centreZ;
      params.hasCamera = viewpoint.hasCamera;
    }
    const jumped = world.moveWindows() >= settings.cells || world.isBlank;
    const isNew = jumped || world.extent.minX === Infinity;
    if (world.hasChanges) {
      last.tiles = world.takeIn(() => {
        this.#rebuild();
        work.submit();
      });
    }
    this.#rebuild();

    const coarsest = settings.levels - 1;
    const hasTrees = +(world.tilesWithCanopy > 0);
    if (hasTrees > values[P.hasTrees]) this.#staleSweep = Math.max(this.#staleSweep, 0);
    if (jumped || !sun.equals(lines.sun)) this.#staleSweep = coarsest;
    const centreX = params.centre[0];
    const centreZ = params.centre[1];
    if (this.#staleSweep === coarsest) lines.turn(sun, centreX, centreZ, jumped, values);
    lines.describe(values, centreX, centreZ);
    values[P.hasTrees] = hasTrees;
    if (settings.sweep && !world.isBlank) {
      work.setParams(values);
      sweepFrom(this.#staleSweep, values, work);
      last.sweeps = this.#staleSweep + 1;
      last.skyPages = this.#sky.run(work, world.extent, isNew);
    }
    this.#staleSweep = -1;
  }

  #announce(): void {
    const windows = this.viewpoint.windows();
    const key = windows.map(({ originX, originZ }) => `${originX} ${originZ}`).join();
    for (const [listener, heard] of this.listeners) {
      if (heard === key) continue;
      this.listeners.set(listener, key);
      listener(windows);
    }
  }

  #rebuild(): void {
    this.work.setParams(this.params.values);
    this.last.pages += this.#rebuilder.run();
    this.world.erased.length = 0;
    for (const level of this.world.levels) {
      if (!level.dirtyPages) continue;
      if (this.settings.sweep) this.#sky.noteDirty(level);
      this.#staleSweep = Math.max(this.#staleSweep, level.index);
      level.clean();
    }
  }
}
