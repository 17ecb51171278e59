import { type Box, emptyBox, extend, intersection } from './box.js';
import type { Level } from './level.js';
import { FAR_SHADE_PAGE as PAGE, SKY_LEVEL_REACH, Sky, skyShader } from './shaders.generated.js';
import type { WorkList } from './work-list.js';

/** Metres. Beyond it even an alpine skyline hides under 2% of the sky. */
const REACH = 8000;
/** An upload takes one page of each 4 × 4, so the sky lags by at most this many. */
const PHASES = 16;

/** Remembers where the sky is stale, and recomputes a sixteenth of that in each upload. */
export class SkySchedule {
  /** For each level, in metres: the ground made stale in this round of the phases, and in this or the one before. */
  #fresh: Box[];
  #stale: Box[];
  #phase = 0;
  #phasesLeft = 0;

  constructor(private readonly levels: Level[]) {
    this.#fresh = levels.map(emptyBox);
    this.#stale = levels.map(emptyBox);
  }

  get isSettled(): boolean {
    return this.#phasesLeft === 0;
  }

  /** A level's dirty texels are on the skyline of that level and the finer ones, as far as the shader reads it. */
  noteDirty(changed: Level): void {
    const isCoarsest = changed.index === this.levels.length - 1;
    const box = changed.metresOf(
      changed.dirty,
      Math.max(SKY_LEVEL_REACH, isCoarsest ? REACH / changed.cellSize : 0) + 3,
    );
    for (let level = 0; level <= changed.index; level++) extend(this.#stale[level], extend(this.#fresh[level], box));
    this.#phasesLeft = PHASES;
  }

  /**
   * Dispatches the next phase that has stale pages in `extent`, and returns their number. Where all the ground is new,
   * `atOnce` takes every phase, which would otherwise show as squares.
   */
  run(work: WorkList, extent: Box, atOnce: boolean): number {
    let count = 0;
    if (atOnce) this.#phasesLeft = Math.min(this.#phasesLeft, 1);
    while (count === 0 && this.#phasesLeft > 0) {
      count = this.#dispatch(work, extent, atOnce ? 1 : 4);
      this.#phasesLeft--;
      this.#phase = (this.#phase + 1) % PHASES;
      if (this.#phase === 0 || this.isSettled) {
        this.#stale = this.isSettled ? this.levels.map(emptyBox) : this.#fresh;
        this.#fresh = this.levels.map(emptyBox);
      }
    }
    return count;
  }

  #dispatch(work: WorkList, extent: Box, stride: number): number {
    const job = work.job();
    const { u32 } = work;
    let count = 0;
    let width = 0;
    let height = 0;
    for (const level of this.levels) {
      const texels = level.texelsIn(intersection(this.#stale[level.index], extent), 0);
      const at = job + Sky.pages + 4 * level.index;
      u32[at] = firstPage(texels?.left ?? level.cells, level.cornerX, this.#phase, stride);
      u32[at + 1] = firstPage(texels?.top ?? level.cells, level.cornerZ, this.#phase >> 2, stride);
      u32[at + 2] = (texels?.right ?? 0) / PAGE;
      u32[at + 3] = (texels?.bottom ?? 0) / PAGE;
      const columns = Math.max(Math.floor((u32[at + 2] - u32[at]) / stride) + 1, 0);
      const rows = Math.max(Math.floor((u32[at + 3] - u32[at + 1]) / stride) + 1, 0);
      count += columns * rows;
      width = Math.max(width, columns);
      height = Math.max(height, rows);
    }
    u32[job + Sky.stride] = stride;
    work.f32[job + Sky.reach] = REACH;
    if (count) work.dispatch(skyShader, job, 2 * width, 2 * height, this.levels.length);
    return count;
  }
}

/** A page's phase goes by its place in the world, so that scrolling cannot make it miss its turn. */
function firstPage(texel: number, corner: number, phase: number, stride: number): number {
  const page = Math.floor(texel / PAGE);
  return page + ((phase - page - corner / PAGE) & (stride - 1));
}
