import type { Gpu } from './gpu.js';
import type { TileRecord } from './tile.js';
import type { WorkList } from './work-list.js';

const FIRST_WORDS = 2 ** 18;

/** The GPU buffer that holds raw tiles. It changes only inside `upload`, when no earlier work is still unsubmitted. */
export class Store {
  buffer: GPUBuffer | null = null;
  readonly tiles = new Set<TileRecord>();
  /** Words that tiles take, and the most that they should. */
  used = 0;
  readonly budget: number;
  #capacity = 0;
  /** The first and the last-plus-one word of each free range, ascending. */
  private free: number[] = [];
  /** A tile's staged words that have not been sent yet, and those of the tiles that follow it in both memories. */
  private run: TileRecord | null = null;
  #runWords = 0;

  constructor(
    private readonly gpu: Gpu,
    private readonly work: WorkList,
    budgetBytes: number,
  ) {
    this.budget = Math.floor(budgetBytes / 4);
    this.relocate(0);
  }

  get isOverBudget(): boolean {
    return this.#capacity > this.budget;
  }

  /** `coming` is the words of this tile and of those right behind it, so that the buffer grows once for all. */
  add(tile: TileRecord, coming: number): void {
    // Tiles that lie together go in one write.
    if (!this.#allocate(tile, coming) && !this.#allocate(tile, tile.words)) {
      this.relocate(this.used + coming);
      this.#allocate(tile, tile.words);
    }
    this.tiles.add(tile);
    this.used += tile.words;
    const { run } = this;
    const follows =
      run?.staged === tile.staged &&
      run.stagedAt + this.#runWords === tile.stagedAt &&
      run.address + run.stagedFrom + this.#runWords === tile.address + tile.stagedFrom;
    if (follows) tile.staged = null;
    else {
      this.flush();
      this.run = tile;
    }
    this.#runWords += tile.stagedWords;
  }

  /** Sends what `add` has gathered. */
  flush(): void {
    const { run } = this;
    if (!run?.staged || !this.buffer) return;
    if (this.#runWords)
      this.gpu.device.queue.writeBuffer(
        this.buffer,
        4 * (run.address + run.stagedFrom),
        run.staged.buffer,
        4 * run.stagedAt,
        4 * this.#runWords,
      );
    this.run = run.staged = null;
    this.#runWords = 0;
  }

  delete(tile: TileRecord): void {
    if (!this.tiles.delete(tile)) return;
    this.used -= tile.words;
    const { free } = this;
    const end = tile.address + tile.words;
    let next = 0;
    while (next < free.length && free[next] < end) next += 2;
    const joinsLast = next > 0 && free[next - 1] === tile.address;
    const joinsNext = free[next] === end;
    if (joinsLast && joinsNext) free.splice(next - 1, 2);
    else if (joinsLast) free[next - 1] = end;
    else if (joinsNext) free[next] = tile.address;
    else free.splice(next, 0, tile.address, end);
  }

  /** Takes the start of the first free range of at least `words`. */
  #allocate(tile: TileRecord, words: number): boolean {
    const { free } = this;
    for (let range = 0; range < free.length; range += 2) {
      if (free[range + 1] - free[range] < words) continue;
      tile.address = free[range];
      free[range] += tile.words;
      if (free[range] === free[range + 1]) free.splice(range, 2);
      return true;
    }
    return false;
  }

  /** Packs the tiles into a new buffer with room for `words`, and for growth as far as the budget allows. */
  relocate(words: number): void {
    this.flush();
    const { device } = this.gpu;
    const old = this.buffer;
    this.#capacity = Math.max(words, Math.min(Math.max(Math.ceil(1.5 * words), FIRST_WORDS), this.budget));
    const buffer = this.gpu.buffer(
      'tile store',
      4 * this.#capacity,
      GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST,
    );
    this.buffer = buffer;
    this.work.provide({ store: { buffer } });
    this.free = this.used < this.#capacity ? [this.used, this.#capacity] : [];
    if (!old) return;

    const encoder = device.createCommandEncoder();
    const tiles = [...this.tiles].sort((a, b) => a.address - b.address);
    let packed = 0;
    for (let index = 0; index < tiles.length; ) {
      const from = tiles[index].address;
      const to = packed;
      while (tiles[index]?.address === from + packed - to) {
        tiles[index].address = packed;
        packed += tiles[index++].words;
      }
      encoder.copyBufferToBuffer(old, 4 * from, buffer, 4 * to, 4 * (packed - to));
    }
    if (packed) device.queue.submit([encoder.finish()]);
    this.gpu.free(old);
  }
}
