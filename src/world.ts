import { type Box, contains, distanceTo, emptyBox, extend, overlaps } from './box.js';
import type { Gpu } from './gpu.js';
import { Level } from './level.js';
import type { Settings } from './options.js';
import { Staging } from './staging.js';
import { Store } from './store.js';
import { readTile, type TileRecord } from './tile.js';
import { TileIndex } from './tile-index.js';
import type { Tile } from './types.js';
import type { Viewpoint } from './viewpoint.js';
import type { WorkList } from './work-list.js';

/** The share of the budget that is dropped at a time. */
const BATCH = 1 / 8;

const wordsOf = (tiles: TileRecord[]): number => tiles.reduce((sum, tile) => sum + tile.words, 0);

/** Every tile from `write` until it is erased or forgotten, and the texels that each change makes dirty. */
export class World {
  readonly index = new TileIndex();
  readonly levels: Level[];
  readonly store: Store;
  /** Since the last upload. Some of the waiting tiles may have been erased. */
  waiting: TileRecord[] = [];
  erased: TileRecord[] = [];
  /** Dropped tiles that are still on record, and all that were ever dropped. */
  readonly stubs = new Set<TileRecord>();
  droppedEver = 0;
  tilesWithCanopy = 0;
  /** Until a tile arrives, the textures are as they were made, and need no clearing. */
  isBlank = true;
  /** Around all tiles taken in since all were last erased. */
  extent = emptyBox();
  readonly #staging = new Staging();
  #order = 0;
  #sourceWords = 0;

  constructor(
    private readonly settings: Settings,
    private readonly gpu: Gpu,
    private readonly work: WorkList,
    private readonly viewpoint: Viewpoint,
  ) {
    this.levels = Array.from({ length: settings.levels }, (_, level) => new Level(level, settings));
    this.store = new Store(gpu, work, settings.tileBudget);
  }

  get hasChanges(): boolean {
    return this.waiting.length > 0 || this.erased.length > 0;
  }

  write(tile: Tile): TileRecord {
    const record = readTile(tile, this.settings, this.#staging, this.gpu, this.#otherSourceWords);
    if (this.gpu.fault) {
      this.#staging.reset();
      return record;
    }
    this.remove(record.area);
    record.order = ++this.#order;
    this.index.add(record);
    this.tilesWithCanopy += +record.hasCanopy;
    if (record.sources) this.#sourceWords += record.words;
    // Without uploads, as in a hidden tab, rewriting the same tiles must not pile up.
    if (this.waiting.push(record) % 4096 === 0) this.waiting = this.waiting.filter(({ state }) => state === 'waiting');
    return record;
  }

  /** Words of the waiting GPU sources that a tile with this rectangle would not replace. */
  readonly #otherSourceWords = (area: Box): number => {
    const replaced = this.index.at(area);
    return this.#sourceWords - (replaced?.sources ? replaced.words : 0);
  };

  remove(area: Box): void {
    const tile = this.index.at(area);
    if (tile) this.#discard(tile);
  }

  erase(area: Box | undefined): void {
    if (!area) this.extent = emptyBox();
    for (const tile of area ? this.index.near(area) : this.index.all()) {
      if (!area || contains(area, tile.area)) this.#discard(tile);
    }
  }

  #discard(tile: TileRecord): void {
    if (tile.state !== 'waiting') this.erased.push(tile);
    if (tile.sources) this.#sourceWords -= tile.words;
    this.#forget(tile);
    tile.state = 'erased';
    tile.staged = tile.sources = null;
  }

  #forget(tile: TileRecord): void {
    this.index.delete(tile);
    this.stubs.delete(tile);
    this.tilesWithCanopy -= +tile.hasCanopy;
  }

  /** Follows the viewpoint. Returns the most texels that a window moved. */
  moveWindows(): number {
    const { centreX, centreZ } = this.viewpoint;
    let moved = 0;
    for (const level of this.levels) {
      const texels = level.moveTo(centreX, centreZ, !this.isBlank);
      moved = Math.max(moved, texels);
      if (texels && level.index === this.levels.length - 1) this.#forgetStubs([...this.stubs]);
    }
    return moved;
  }

  /** Outside the coarsest window nothing is left of a dropped tile. */
  #forgetStubs(stubs: TileRecord[]): void {
    const coarsest = this.levels[this.levels.length - 1];
    const window = coarsest.metresOf({ left: 0, top: 0, right: coarsest.cells, bottom: coarsest.cells }, 1);
    for (const stub of stubs) if (!overlaps(stub.bounds, window)) this.#forget(stub);
  }

  #mark(tile: TileRecord): void {
    for (const level of this.levels) {
      const texels = level.texelsIn(tile.bounds, +tile.hasCanopy);
      if (texels) level.markTexels(texels, false);
    }
  }

  /**
   * Moves the waiting tiles into the store, and marks what they and the erased ones touch. Before it drops a tile it
   * calls `settle`, which must rebuild the dirty texels and submit. Returns the number of tiles taken in.
   */
  takeIn(settle: () => void): number {
    const { store } = this;
    for (const tile of this.erased) {
      store.delete(tile);
      this.#mark(tile);
    }
    const arrays = this.waiting.filter((tile) => tile.state === 'waiting' && !tile.sources);
    const sourced = this.#sourceWords ? this.waiting.filter((tile) => tile.sources) : [];
    const admit = (tile: TileRecord, coming: number): void => {
      store.add(tile, coming);
      tile.state = 'stored';
      this.isBlank = false;
      extend(this.extent, tile.area);
      this.#mark(tile);
    };
    const makeRoom = (words: number): void => {
      // What can never fit is let go after this upload, so no other tile need go for it.
      const room =
        words > store.budget ? Math.min(store.budget, this.gpu.largestBuffer / 4 - words) : store.budget - words;
      if (store.used <= room) return;
      store.flush();
      settle();
      this.#drop(Math.min(room, store.budget * (1 - BATCH)));
    };

    let coming = wordsOf(arrays) + this.#sourceWords;
    // In a burst the nearest come last, and so stay.
    if (store.used + coming > store.budget) this.#sortFarthestFirst(arrays);
    for (const tile of arrays) {
      makeRoom(tile.words);
      admit(tile, Math.max(tile.words, Math.min(coming, store.budget - store.used)));
      coming -= tile.words;
    }
    // The host's encoder may be what fills a GPU source, so all of them are read there, whatever the budget.
    if (coming) makeRoom(coming);
    for (const tile of sourced) {
      admit(tile, coming);
      coming -= tile.words;
    }
    store.flush();
    for (const tile of sourced) {
      for (const source of tile.sources ?? []) source.ingest(this.work);
      tile.sources = null;
    }
    this.waiting = [];
    this.#sourceWords = 0;
    this.#staging.reset();
    return arrays.length + sourced.length;
  }

  /** Gives back what one upload took beyond the budget. That upload must have been submitted. */
  trim(): void {
    if (!this.store.isOverBudget) return;
    for (const tile of this.erased) this.store.delete(tile);
    this.#drop(this.store.budget);
    this.store.relocate(this.store.used);
  }

  /** Distance counts in a tile's own cells, so the coarse tiles that the far levels need outlast fine ones. One that can never fit goes first. */
  #sortFarthestFirst(tiles: TileRecord[]): TileRecord[] {
    const { x, z } = this.viewpoint;
    for (const tile of tiles) {
      const cells = distanceTo(tile.area, x, z) / Math.max(tile.cellSize, this.settings.cellSize);
      tile.remoteness = tile.words > this.store.budget ? Number.MAX_VALUE : cells;
    }
    return tiles.sort((a, b) => b.remoteness - a.remoteness || a.order - b.order);
  }

  #drop(wordsKept: number): void {
    const dropped: TileRecord[] = [];
    for (const tile of this.#sortFarthestFirst([...this.store.tiles])) {
      if (this.store.used <= wordsKept) break;
      this.store.delete(tile);
      tile.state = 'dropped';
      this.stubs.add(tile);
      dropped.push(tile);
    }
    this.droppedEver += dropped.length;
    this.#forgetStubs(dropped);
  }
}
