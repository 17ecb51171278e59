import type { Box } from './box.js';
import { type Level, pageBits, pageOf } from './level.js';
import type { Settings } from './options.js';
import {
  Batch,
  CANOPY_GRID,
  DROPPED,
  DROPPED_TREES,
  END,
  ERASED_TREES,
  Grove,
  gatherShader,
  HEIGHTS,
  Link,
  NO_SLOT,
  FAR_SHADE_PAGE as PAGE,
  Page,
  Piece,
  scatterShader,
  TREES_PER_GROUP,
} from './shaders.generated.js';
import type { TileRecord } from './tile.js';
import type { WorkList } from './work-list.js';
import type { World } from './world.js';

/** Pages that the tree scratch holds: 3.5 MiB, which keeps the defaults within 36. */
export const scratchSlots = ({ cells, levels }: Settings): number => Math.min(448, levels * (cells / PAGE) ** 2);
export const SLOT_BYTES = 8 * PAGE * PAGE;

const MOST_GROUPS = 32768;

/** Lists the dirty pages and the parts of tiles on them, for the scatter and gather passes. */
export class Rebuilder {
  /** For each dirty page of the level in hand, where its record is in the work list. */
  private readonly records: Int32Array;
  /** Three numbers for each page that the tile in hand touches: the page, and the tile's columns and rows on it. */
  private readonly touched: Int32Array;
  /** The batch: where its pages' records start, their number, and the slots of scratch that they have taken. */
  #firstPage = 0;
  #pageCount = 0;
  #slotCount = 0;
  /** For each grove of the batch: its index, and the workgroup after its last. */
  private readonly groves: number[] = [];
  private groups = 0;
  /** The band: the rows of pages in hand, and where the table of their slots would have the window's first page. */
  private firstRow = 0;
  private lastRow = 0;
  #table = 0;

  constructor(
    private readonly settings: Settings,
    private readonly world: World,
    private readonly work: WorkList,
  ) {
    this.records = new Int32Array(world.levels[0].pages ** 2);
    this.touched = new Int32Array(3 * this.records.length);
  }

  /** Dispatches the rebuilding of all dirty texels, coarse levels first. Returns the number of pages. */
  run(): number {
    const { levels, stubs, tilesWithCanopy } = this.world;
    const total = levels.reduce((sum, level) => sum + level.dirtyPages, 0);
    const slots = tilesWithCanopy ? scratchSlots(this.settings) : Infinity;
    this.#firstPage = this.work.reserve(total * Page.WORDS, Page.WORDS);
    for (let index = levels.length - 1; index >= 0; index--) {
      const level = levels[index];
      if (!level.dirtyPages) continue;
      // An exposed page may stand in for a dropped tile with the coarser level, which must be finished by then.
      if (stubs.size && level.hasExposed) this.#dispatchBatch();
      const end = pageOf(level.dirty.bottom) + 1;
      for (let row = pageOf(level.dirty.top); row < end; ) {
        // Any page of a band may turn out to need a slot.
        let room = Math.min(slots - this.#slotCount, MOST_GROUPS - this.#pageCount);
        this.firstRow = row;
        while (row < end && level.dirtyInRow[row] <= room) room -= level.dirtyInRow[row++];
        this.lastRow = row - 1;
        if (row > this.firstRow) this.#addBand(level);
        else this.#dispatchBatch();
      }
    }
    this.#dispatchBatch();
    return total;
  }

  #addBand(level: Level): void {
    const { work, firstRow, lastRow } = this;
    const { dirty } = level;
    const tableWords = this.world.tilesWithCanopy && (lastRow - firstRow + 1) * level.pages;
    const table = work.reserve(tableWords, 1);
    this.#table = table - firstRow * level.pages;
    const { u32 } = work;
    u32.fill(NO_SLOT, table, table + tableWords);
    for (let row = firstRow; row <= lastRow; row++) {
      for (let column = pageOf(dirty.left); column <= pageOf(dirty.right); column++) {
        const page = row * level.pages + column;
        if (level.rows[page] === 0) continue;
        const at = this.#firstPage + this.#pageCount++ * Page.WORDS;
        this.records[page] = at;
        u32[at + Page.corner] = column * PAGE;
        u32[at + Page.corner + 1] = row * PAGE;
        u32[at + Page.columns] = level.columns[page];
        u32[at + Page.rows] = level.rows[page];
        u32[at + Page.level] = level.index;
        u32[at + Page.exposed] = level.exposed[page];
        u32[at + Page.firstLink] = END;
        u32[at + Page.slot] = NO_SLOT;
      }
    }

    const band = {
      left: dirty.left,
      top: Math.max(dirty.top, firstRow * PAGE),
      right: dirty.right,
      bottom: Math.min(dirty.bottom, lastRow * PAGE + PAGE - 1),
    };
    for (const tile of this.world.index.near(level.metresOf(band, 1.5))) {
      if (tile.state === 'stored') {
        this.#addPiece(level, tile, HEIGHTS, tile.area, 0);
        if (tile.grid) this.#addPiece(level, tile, CANOPY_GRID, tile.area, 0);
        else if (tile.treeCount) this.#addGrove(level, tile);
      } else if (tile.state === 'dropped') {
        this.#addPiece(level, tile, DROPPED, tile.area, 0);
        if (tile.hasCanopy) this.#addPiece(level, tile, DROPPED_TREES, tile.bounds, 1);
      }
    }
    if (this.world.stubs.size === 0) return;
    for (const tile of this.world.erased) {
      if (tile.hasCanopy) this.#addPiece(level, tile, ERASED_TREES, tile.bounds, 1);
    }
  }

  /** Links a piece to each page of the band that has dirty texels in `box`. */
  #addPiece(level: Level, tile: TileRecord, kind: number, box: Box, pad: number): void {
    const { work, records, touched } = this;
    const count = this.#findTouched(level, box, pad);
    if (count === 0) return;
    const at = work.reserve(Piece.WORDS, Piece.WORDS);
    let link = work.reserve(count * Link.WORDS, Link.WORDS);
    const { u32, f32 } = work;
    for (let index = 0; index < 3 * count; index += 3, link += Link.WORDS) {
      const head = records[touched[index]] + Page.firstLink;
      u32[link + Link.piece] = at / Piece.WORDS;
      u32[link + Link.next] = u32[head];
      u32[link + Link.columns] = touched[index + 1];
      u32[link + Link.rows] = touched[index + 2];
      u32[head] = link / Link.WORDS;
    }
    const { area } = tile;
    const { cellSize } = level;
    const grid = kind === CANOPY_GRID ? tile.grid : null;
    const cellsX = grid ? grid.cellsX : tile.cellsX;
    const cellsZ = grid ? grid.cellsZ : tile.cellsZ;
    const perMetreX = cellsX / (area.maxX - area.minX);
    const perMetreZ = cellsZ / (area.maxZ - area.minZ);
    const firstX = Math.ceil(area.minX * level.perMetre);
    const firstZ = Math.ceil(area.minZ * level.perMetre);
    f32[at + Piece.first] = firstX - level.cornerX;
    f32[at + Piece.first + 1] = firstZ - level.cornerZ;
    f32[at + Piece.start] = (firstX * cellSize - area.minX) * perMetreX;
    f32[at + Piece.start + 1] = (firstZ * cellSize - area.minZ) * perMetreZ;
    f32[at + Piece.pace] = cellSize * perMetreX;
    f32[at + Piece.pace + 1] = cellSize * perMetreZ;
    u32[at + Piece.cells] = cellsX;
    u32[at + Piece.cells + 1] = cellsZ;
    u32[at + Piece.rank] = tile.fineness;
    u32[at + Piece.rank + 1] = tile.order;
    u32[at + Piece.kind] = kind;
    u32[at + Piece.samples] = tile.address + (grid ? tile.heightWords : 0);
    f32[at + Piece.strength] = grid ? grid.strength : 0;
  }

  /** Fills `touched` with the pages of the band that have dirty texels in `box`, and returns their number. */
  #findTouched(level: Level, box: Box, pad: number): number {
    const texels = level.texelsIn(box, pad);
    if (!texels) return 0;
    const { touched } = this;
    const { rows, columns, pages } = level;
    const { left, top, right, bottom } = texels;
    const lastRow = Math.min(pageOf(bottom), this.lastRow);
    let count = 0;
    for (let row = Math.max(pageOf(top), this.firstRow); row <= lastRow; row++) {
      const rowBits = pageBits(row, top, bottom);
      for (let column = pageOf(left); column <= pageOf(right); column++) {
        const page = row * pages + column;
        const columnBits = pageBits(column, left, right);
        if (!(rows[page] & rowBits && columns[page] & columnBits)) continue;
        touched[3 * count] = page;
        touched[3 * count + 1] = columnBits;
        touched[3 * count++ + 2] = rowBits;
      }
    }
    return count;
  }

  #addGrove(level: Level, tile: TileRecord): void {
    const { work, records, touched } = this;
    const count = this.#findTouched(level, tile.bounds, 1);
    if (count === 0) return;
    for (let index = 0; index < 3 * count; index += 3) {
      const slot = records[touched[index]] + Page.slot;
      if (work.u32[slot] === NO_SLOT) work.u32[slot] = work.u32[this.#table + touched[index]] = this.#slotCount++;
    }
    const at = work.reserve(Grove.WORDS, Grove.WORDS);
    const { u32, f32 } = work;
    const { area, treesInWorld } = tile;
    const { perMetre } = level;
    const baseX = treesInWorld ? Math.fround(area.minX) : 0;
    const baseZ = treesInWorld ? Math.fround(area.minZ) : 0;
    f32[at + Grove.base] = baseX;
    f32[at + Grove.base + 1] = baseZ;
    const x = (treesInWorld ? baseX : area.minX) * perMetre;
    const z = (treesInWorld ? baseZ : area.minZ) * perMetre;
    f32[at + Grove.anchor] = Math.floor(x) - level.cornerX;
    f32[at + Grove.anchor + 1] = Math.floor(z) - level.cornerZ;
    f32[at + Grove.origin] = x - Math.floor(x);
    f32[at + Grove.origin + 1] = z - Math.floor(z);
    u32[at + Grove.rows] = this.firstRow * PAGE;
    u32[at + Grove.rows + 1] = this.lastRow * PAGE + PAGE - 1;
    u32[at + Grove.slots] = this.#table;
    u32[at + Grove.pages] = level.pages;
    u32[at + Grove.trees] = tile.address + tile.heightWords;
    u32[at + Grove.count] = tile.treeCount;
    u32[at + Grove.firstGroup] = this.groups;
    f32[at + Grove.texelsPerMetre] = perMetre;
    f32[at + Grove.reachPerMetre] = Math.sqrt(this.settings.canopySpread) * perMetre;
    u32[at + Grove.level] = level.index;
    this.groups += Math.ceil(tile.treeCount / TREES_PER_GROUP);
    this.groves.push(at / Grove.WORDS, this.groups);
  }

  #dispatchBatch(): void {
    if (this.#pageCount === 0) return;
    const { work, groves, groups } = this;
    const table = work.reserve(groups, 1);
    const job = work.job();
    const { u32 } = work;
    for (let index = 0, group = 0; index < groves.length; index += 2) {
      while (group < groves[index + 1]) u32[table + group++] = groves[index];
    }
    u32[job + Batch.firstPage] = this.#firstPage / Page.WORDS;
    u32[job + Batch.groveTable] = table;
    u32[job + Batch.groveGroups] = groups;
    if (groups) work.dispatch(scatterShader, job, Math.min(groups, MOST_GROUPS), Math.ceil(groups / MOST_GROUPS), 1);
    work.dispatch(gatherShader, job, 1, PAGE / 4, this.#pageCount);
    this.#firstPage += this.#pageCount * Page.WORDS;
    this.#pageCount = this.#slotCount = this.groups = groves.length = 0;
  }
}
