import type { Box } from './box.js';
import { type Level, pageBits } from './level.js';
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
  /** The batch: where its pages' records start, their number, and the slots of scratch that they have taken. */
  private firstPage = 0;
  private pageCount = 0;
  private slotCount = 0;
  /** For each grove of the batch: its index, and the workgroup after its last. */
  private readonly groves: number[] = [];
  private groups = 0;
  /** The rows of pages in hand. */
  private firstRow = 0;
  private lastRow = 0;

  constructor(
    private readonly settings: Settings,
    private readonly world: World,
    private readonly work: WorkList,
  ) {
    this.records = new Int32Array(world.levels[0].pages ** 2);
  }

  /** Dispatches the rebuilding of all dirty texels, coarse levels first. Returns the number of pages. */
  run(): number {
    const { levels, stubs, tilesWithCanopy } = this.world;
    const total = levels.reduce((sum, level) => sum + level.dirtyPages, 0);
    const slots = tilesWithCanopy ? scratchSlots(this.settings) : Infinity;
    this.firstPage = this.work.reserve(total * Page.WORDS, Page.WORDS);
    for (let index = levels.length - 1; index >= 0; index--) {
      const level = levels[index];
      if (!level.dirtyPages) continue;
      // An exposed page may stand in for a dropped tile with the coarser level, which must be finished by then.
      if (stubs.size && level.hasExposed) this.dispatchBatch();
      const end = Math.floor(level.dirty.maxZ / PAGE) + 1;
      for (let row = Math.floor(level.dirty.minZ / PAGE); row < end; ) {
        // Any page of a band may turn out to need a slot.
        let room = Math.min(slots - this.slotCount, MOST_GROUPS - this.pageCount);
        this.firstRow = row;
        while (row < end && level.dirtyInRow[row] <= room) room -= level.dirtyInRow[row++];
        this.lastRow = row - 1;
        if (row > this.firstRow) this.addBand(level);
        else this.dispatchBatch();
      }
    }
    this.dispatchBatch();
    return total;
  }

  private addBand(level: Level): void {
    const { work, firstRow, lastRow } = this;
    const { dirty } = level;
    const { u32 } = work;
    for (let row = firstRow; row <= lastRow; row++) {
      for (let column = (dirty.minX / PAGE) | 0; column * PAGE <= dirty.maxX; column++) {
        const page = row * level.pages + column;
        if (level.rows[page] === 0) continue;
        const at = this.firstPage + this.pageCount++ * Page.WORDS;
        this.records[page] = at;
        u32[at + Page.corner] = column * PAGE;
        u32[at + Page.corner + 1] = row * PAGE;
        u32[at + Page.columns] = level.columns[page];
        u32[at + Page.rows] = level.rows[page];
        u32[at + Page.level] = level.index;
        u32[at + Page.exposed] = level.exposed[page];
        u32[at + Page.firstPiece] = END;
        u32[at + Page.slot] = NO_SLOT;
      }
    }

    const band = {
      minX: dirty.minX,
      minZ: Math.max(dirty.minZ, firstRow * PAGE),
      maxX: dirty.maxX,
      maxZ: Math.min(dirty.maxZ, lastRow * PAGE + PAGE - 1),
    };
    for (const tile of this.world.index.near(level.metresOf(band, 1.5))) {
      if (tile.state === 'stored') {
        this.addPieces(level, tile, HEIGHTS, tile.area, 0);
        if (tile.grid) this.addPieces(level, tile, CANOPY_GRID, tile.area, 0);
        else if (tile.treeCount) this.addGrove(level, tile);
      } else if (tile.state === 'dropped') {
        this.addPieces(level, tile, DROPPED, tile.area, 0);
        if (tile.hasCanopy) this.addPieces(level, tile, DROPPED_TREES, tile.bounds, 1);
      }
    }
    if (this.world.stubs.size === 0) return;
    for (const tile of this.world.erased) {
      if (tile.hasCanopy) this.addPieces(level, tile, ERASED_TREES, tile.bounds, 1);
    }
  }

  /** Links a piece to each page of the band that has dirty texels in `box`. */
  private addPieces(level: Level, tile: TileRecord, kind: number, box: Box, pad: number): void {
    const texels = level.texelsIn(box, pad);
    if (!texels) return;
    const { work } = this;
    const { minX, minZ, maxX, maxZ } = texels;
    const { area } = tile;
    const grid = kind === CANOPY_GRID ? tile.grid : null;
    const cellsX = grid ? grid.cellsX : tile.cellsX;
    const cellsZ = grid ? grid.cellsZ : tile.cellsZ;
    const perMetreX = cellsX / (area.maxX - area.minX);
    const perMetreZ = cellsZ / (area.maxZ - area.minZ);
    for (let row = Math.max((minZ / PAGE) | 0, this.firstRow); row <= this.lastRow && row * PAGE <= maxZ; row++) {
      const rows = pageBits(row, minZ, maxZ);
      for (let column = (minX / PAGE) | 0; column * PAGE <= maxX; column++) {
        const page = row * level.pages + column;
        const columns = pageBits(column, minX, maxX);
        if (!(level.rows[page] & rows && level.columns[page] & columns)) continue;
        const at = work.reserve(Piece.WORDS, Piece.WORDS);
        const { u32, f32 } = work;
        f32[at + Piece.start] = ((level.cornerX + column * PAGE) * level.cellSize - area.minX) * perMetreX;
        f32[at + Piece.start + 1] = ((level.cornerZ + row * PAGE) * level.cellSize - area.minZ) * perMetreZ;
        f32[at + Piece.pace] = level.cellSize * perMetreX;
        f32[at + Piece.pace + 1] = level.cellSize * perMetreZ;
        u32[at + Piece.cells] = cellsX;
        u32[at + Piece.cells + 1] = cellsZ;
        u32[at + Piece.rank] = tile.fineness;
        u32[at + Piece.rank + 1] = tile.order;
        u32[at + Piece.columns] = columns;
        u32[at + Piece.rows] = rows;
        u32[at + Piece.kind] = kind;
        u32[at + Piece.samples] = tile.address + (grid ? tile.heightWords : 0);
        f32[at + Piece.strength] = grid ? grid.strength : 0;
        const link = this.records[page] + Page.firstPiece;
        u32[at + Piece.next] = u32[link];
        u32[link] = at / Piece.WORDS;
      }
    }
  }

  private addGrove(level: Level, tile: TileRecord): void {
    const texels = level.texelsIn(tile.bounds, 1);
    if (!texels) return;
    const { work } = this;
    const { minX, minZ, maxX, maxZ } = texels;
    const firstColumn = (minX / PAGE) | 0;
    const firstRow = Math.max((minZ / PAGE) | 0, this.firstRow);
    const width = ((maxX / PAGE) | 0) - firstColumn + 1;
    const height = Math.min((maxZ / PAGE) | 0, this.lastRow) - firstRow + 1;
    if (height <= 0) return;
    const slots = work.reserve(width * height, 1);
    let needed = false;
    for (let row = firstRow, at = slots; row < firstRow + height; row++) {
      for (let column = firstColumn; column < firstColumn + width; column++) {
        const page = row * level.pages + column;
        const dirty =
          level.rows[page] & pageBits(row, minZ, maxZ) && level.columns[page] & pageBits(column, minX, maxX);
        work.u32[at++] = dirty ? this.slotOf(page) : NO_SLOT;
        needed ||= dirty !== 0;
      }
    }
    if (!needed) return;
    const at = work.reserve(Grove.WORDS, Grove.WORDS);
    const { u32, f32 } = work;
    const { area, treesInWorld } = tile;
    const baseX = treesInWorld ? Math.fround(area.minX) : 0;
    const baseZ = treesInWorld ? Math.fround(area.minZ) : 0;
    f32[at + Grove.base] = baseX;
    f32[at + Grove.base + 1] = baseZ;
    f32[at + Grove.origin] = (treesInWorld ? baseX : area.minX) / level.cellSize - level.cornerX - firstColumn * PAGE;
    f32[at + Grove.origin + 1] = (treesInWorld ? baseZ : area.minZ) / level.cellSize - level.cornerZ - firstRow * PAGE;
    u32[at + Grove.pages] = width;
    u32[at + Grove.pages + 1] = height;
    u32[at + Grove.slots] = slots;
    u32[at + Grove.trees] = tile.address + tile.heightWords;
    u32[at + Grove.count] = tile.treeCount;
    u32[at + Grove.firstGroup] = this.groups;
    f32[at + Grove.texelsPerMetre] = 1 / level.cellSize;
    f32[at + Grove.reachPerMetre] = Math.sqrt(this.settings.canopySpread) / level.cellSize;
    u32[at + Grove.level] = level.index;
    this.groups += Math.ceil(tile.treeCount / TREES_PER_GROUP);
    this.groves.push(at / Grove.WORDS, this.groups);
  }

  private slotOf(page: number): number {
    const { u32 } = this.work;
    const at = this.records[page] + Page.slot;
    if (u32[at] === NO_SLOT) u32[at] = this.slotCount++;
    return u32[at];
  }

  private dispatchBatch(): void {
    if (this.pageCount === 0) return;
    const { work, groves, groups } = this;
    const table = work.reserve(groups, 1);
    const job = work.job();
    const { u32 } = work;
    for (let index = 0, group = 0; index < groves.length; index += 2) {
      while (group < groves[index + 1]) u32[table + group++] = groves[index];
    }
    u32[job + Batch.firstPage] = this.firstPage / Page.WORDS;
    u32[job + Batch.groveTable] = table;
    u32[job + Batch.groveGroups] = groups;
    if (groups) work.dispatch(scatterShader, job, Math.min(groups, MOST_GROUPS), Math.ceil(groups / MOST_GROUPS), 1);
    work.dispatch(gatherShader, job, 1, 4, this.pageCount);
    this.firstPage += this.pageCount * Page.WORDS;
    this.pageCount = this.slotCount = this.groups = groves.length = 0;
  }
}
