import { type Box, emptyBox, extend } from './box.js';
import type { Level } from './level.js';
import { FAR_SHADE_PAGE as PAGE, SKY_LEVEL_REACH, Sky, skyShader } from './shaders.generated.js';
import type { WorkList } from './work-list.js';

/** Metres. Beyond it even an alpine skyline hides under 2% of the sky. */
const REACH = 8000;
/** An upload takes one page of each 4 × 4, so the sky lags by at most this many. */
const PHASES = 16;

/** Remembers where the sky is stale, and recomputes a sixteenth of that in each upload. */
export class SkySchedule {
  /** For each phase and level, the stale ground in metres. */
  private readonly stale: Box[][];
  private phase = 0;
  private phasesLeft = 0;

  constructor(private readonly levels: Level[]) {
    this.stale = Array.from({ length: PHASES }, () => levels.map(emptyBox));
  }

  get isSettled(): boolean {
    return this.phasesLeft === 0;
  }

  /** A level's dirty texels are on the skyline of that level and the finer ones, as far as the shader reads it. */
  noteDirty(changed: Level): void {
    const isCoarsest = changed.index === this.levels.length - 1;
    const box = changed.metresOf(
      changed.dirty,
      Math.max(SKY_LEVEL_REACH, isCoarsest ? REACH / changed.cellSize : 0) + 3,
    );
    for (const boxes of this.stale) for (let level = 0; level <= changed.index; level++) extend(boxes[level], box);
    this.phasesLeft = PHASES;
  }

  /** Dispatches the next phase that has stale pages. Returns their number. */
  run(work: WorkList): number {
    let count = 0;
    while (count === 0 && this.phasesLeft > 0) {
      this.phasesLeft--;
      this.phase = (this.phase + 1) % PHASES;
      const job = work.job(Sky);
      let width = 0;
      let height = 0;
      for (const level of this.levels) {
        const texels = level.texelsIn(this.stale[this.phase][level.index], 0);
        this.stale[this.phase][level.index] = emptyBox();
        // A page's phase goes by its place in the world, so that scrolling cannot make it miss its turn.
        const first = (texel: number, corner: number, phase: number): number => {
          const page = Math.floor(texel / PAGE);
          return page + ((phase - page - corner / PAGE) & 3);
        };
        const pages = texels
          ? [
              first(texels.minX, level.cornerX, this.phase),
              first(texels.minZ, level.cornerZ, this.phase >> 2),
              Math.floor(texels.maxX / PAGE),
              Math.floor(texels.maxZ / PAGE),
            ]
          : [1, 1, 0, 0];
        work.u32.set(pages, job + Sky.pages + 4 * level.index);
        const columns = ((pages[2] - pages[0]) >> 2) + 1;
        const rows = ((pages[3] - pages[1]) >> 2) + 1;
        count += columns * rows;
        width = Math.max(width, columns);
        height = Math.max(height, rows);
      }
      work.f32[job + Sky.reach] = REACH;
      if (count) work.dispatch(skyShader, job, 2 * width, 2 * height, this.levels.length);
    }
    return count;
  }
}
