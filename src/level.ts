import { type Box, emptyBox, extend } from './box.js';
import type { Settings } from './options.js';
import { FAR_SHADE_PAGE as PAGE } from './shaders.generated.js';
import { windowCorner } from './viewpoint.js';

/** A page's bits for the texels `min` to `max` of the window. */
export function pageBits(page: number, min: number, max: number): number {
  return (-1 << Math.max(min - page * PAGE, 0)) & (-1 >>> Math.max(page * PAGE + PAGE - 1 - max, 0));
}

/** One level's window, and which of its texels must be rebuilt. Pages and texels count from the window's corner. */
export class Level {
  readonly cellSize: number;
  readonly cells: number;
  /** Pages a side. */
  readonly pages: number;
  /** The window's first texel in the world. */
  cornerX = 0;
  cornerZ = 0;
  /** For each page, a bit for each dirty column and row, and whether the window has just moved over it. */
  readonly columns: Int32Array;
  readonly rows: Int32Array;
  readonly exposed: Uint8Array;
  readonly dirtyInRow: Int32Array;
  dirtyPages = 0;
  hasExposed = false;
  /** The texels around all that is dirty. */
  dirty = emptyBox();
  private readonly texels = emptyBox();

  constructor(
    readonly index: number,
    settings: Settings,
  ) {
    this.cellSize = settings.cellSize * 4 ** index;
    this.cells = settings.cells;
    this.pages = settings.cells / PAGE;
    this.columns = new Int32Array(this.pages ** 2);
    this.rows = new Int32Array(this.pages ** 2);
    this.exposed = new Uint8Array(this.pages ** 2);
    this.dirtyInRow = new Int32Array(this.pages);
    this.moveTo(0, 0, false);
  }

  /** Centres the window on a finest texel. Returns how many texels it moved. */
  moveTo(centreX: number, centreZ: number, marks: boolean): number {
    const x = windowCorner(centreX, this.index, this.cells) - this.cornerX;
    const z = windowCorner(centreZ, this.index, this.cells) - this.cornerZ;
    this.cornerX += x;
    this.cornerZ += z;
    const last = this.cells - 1;
    const low = (moved: number): number => (moved > 0 ? Math.max(this.cells - moved, 0) : 0);
    const high = (moved: number): number => (moved > 0 ? last : Math.min(-moved - 1, last));
    if (marks && x) this.markTexels({ minX: low(x), minZ: 0, maxX: high(x), maxZ: last }, true);
    if (marks && z) this.markTexels({ minX: 0, minZ: low(z), maxX: last, maxZ: high(z) }, true);
    return Math.max(Math.abs(x), Math.abs(z));
  }

  /** The window's texels in a box of metres widened by `pad` texels, or null. The next call reuses the result. */
  texelsIn(box: Box, pad: number): Box | null {
    const { texels, cellSize, cells } = this;
    // A tile's edge on a texel counts, however the division rounds.
    const reach = pad + 1e-6;
    texels.minX = Math.max(Math.ceil(box.minX / cellSize - reach) - this.cornerX, 0);
    texels.minZ = Math.max(Math.ceil(box.minZ / cellSize - reach) - this.cornerZ, 0);
    texels.maxX = Math.min(Math.floor(box.maxX / cellSize + reach) - this.cornerX, cells - 1);
    texels.maxZ = Math.min(Math.floor(box.maxZ / cellSize + reach) - this.cornerZ, cells - 1);
    return texels.minX <= texels.maxX && texels.minZ <= texels.maxZ ? texels : null;
  }

  /** The ground under a box of texels, widened by `pad` of them. */
  metresOf(texels: Box, pad: number): Box {
    return {
      minX: (this.cornerX + texels.minX - pad) * this.cellSize,
      minZ: (this.cornerZ + texels.minZ - pad) * this.cellSize,
      maxX: (this.cornerX + texels.maxX + pad) * this.cellSize,
      maxZ: (this.cornerZ + texels.maxZ + pad) * this.cellSize,
    };
  }

  /** Texels are rebuilt in 2 × 2 blocks, so the box is widened to whole ones. */
  markTexels(texels: Box, exposed: boolean): void {
    texels.minX &= ~1;
    texels.minZ &= ~1;
    texels.maxX |= 1;
    texels.maxZ |= 1;
    const { minX, minZ, maxX, maxZ } = texels;
    extend(this.dirty, texels);
    this.hasExposed ||= exposed;
    for (let row = (minZ / PAGE) | 0; row * PAGE <= maxZ; row++) {
      const rows = pageBits(row, minZ, maxZ);
      for (let column = (minX / PAGE) | 0; column * PAGE <= maxX; column++) {
        const page = row * this.pages + column;
        if (this.rows[page] === 0) {
          this.dirtyInRow[row]++;
          this.dirtyPages++;
        }
        this.rows[page] |= rows;
        this.columns[page] |= pageBits(column, minX, maxX);
        this.exposed[page] |= +exposed;
      }
    }
  }

  clean(): void {
    const from = Math.floor(this.dirty.minZ / PAGE) * this.pages;
    const to = Math.ceil(this.dirty.maxZ / PAGE) * this.pages;
    this.columns.fill(0, from, to);
    this.rows.fill(0, from, to);
    this.exposed.fill(0, from, to);
    this.dirtyInRow.fill(0);
    this.dirtyPages = 0;
    this.hasExposed = false;
    this.dirty = emptyBox();
  }

  /** The share of the window's texels that lie in any of these boxes. */
  shareIn(boxes: Box[]): number {
    const bits = new Int32Array(this.cells * this.pages);
    for (const box of boxes) {
      const texels = this.texelsIn(box, 0);
      if (!texels) continue;
      for (let column = (texels.minX / PAGE) | 0; column * PAGE <= texels.maxX; column++) {
        const columns = pageBits(column, texels.minX, texels.maxX);
        for (let row = texels.minZ; row <= texels.maxZ; row++) bits[column * this.cells + row] |= columns;
      }
    }
    let count = 0;
    for (let word of bits) {
      if (word === -1) count += PAGE;
      else for (; word; word &= word - 1) count++;
    }
    return count / this.cells ** 2;
  }
}
