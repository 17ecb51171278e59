import type { Box } from './box.js';
import type { Settings } from './options.js';
import { FAR_SHADE_PAGE as PAGE } from './shaders.generated.js';
import { windowCorner } from './viewpoint.js';

/** A closed rectangle of a window's texels. Not a `Box`, whose fields the JavaScript engine keeps as boxed doubles. */
export interface Texels {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

const none = (): Texels => ({ left: 1 << 20, top: 1 << 20, right: -1, bottom: -1 });

/** The page that holds a texel of the window. Integer arithmetic, which is faster here than dividing. */
export const pageOf = (texel: number): number => texel >> 5;

/** A page's bits for the texels `min` to `max` of the window. */
export function pageBits(page: number, min: number, max: number): number {
  return (page === pageOf(min) ? -1 << min : -1) & (page === pageOf(max) ? ~(-2 << max) : -1);
}

/** One level's window, and which of its texels must be rebuilt. Pages and texels count from the window's corner. */
export class Level {
  readonly cellSize: number;
  readonly perMetre: number;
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
  dirty = none();
  private readonly texels = none();

  constructor(
    readonly index: number,
    settings: Settings,
  ) {
    this.cellSize = settings.cellSize * 4 ** index;
    this.perMetre = 1 / this.cellSize;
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
    const low = (moved: number): number => (moved > 0 ? Math.max(this.cells - moved, 0) | 0 : 0);
    const high = (moved: number): number => (moved > 0 ? last : Math.min(-moved - 1, last) | 0);
    if (marks && x) this.markTexels({ left: low(x), top: 0, right: high(x), bottom: last }, true);
    if (marks && z) this.markTexels({ left: 0, top: low(z), right: last, bottom: high(z) }, true);
    return Math.max(Math.abs(x), Math.abs(z));
  }

  /** The window's texels in a box of metres widened by `pad` texels, or null. The next call reuses the result. */
  texelsIn(box: Box, pad: number): Texels | null {
    const { texels, perMetre, cornerX, cornerZ } = this;
    const last = this.cells - 1;
    // A tile's edge on a texel counts, however the product rounds.
    const reach = pad + 1e-6;
    const minX = Math.ceil(box.minX * perMetre - reach) - cornerX;
    const minZ = Math.ceil(box.minZ * perMetre - reach) - cornerZ;
    const maxX = Math.floor(box.maxX * perMetre + reach) - cornerX;
    const maxZ = Math.floor(box.maxZ * perMetre + reach) - cornerZ;
    if (!(minX <= maxX && minZ <= maxZ && minX <= last && minZ <= last && maxX >= 0 && maxZ >= 0)) return null;
    texels.left = minX > 0 ? minX | 0 : 0;
    texels.top = minZ > 0 ? minZ | 0 : 0;
    texels.right = maxX < last ? maxX | 0 : last;
    texels.bottom = maxZ < last ? maxZ | 0 : last;
    return texels;
  }

  /** The ground under a box of texels, widened by `pad` of them. */
  metresOf(texels: Texels, pad: number): Box {
    return {
      minX: (this.cornerX + texels.left - pad) * this.cellSize,
      minZ: (this.cornerZ + texels.top - pad) * this.cellSize,
      maxX: (this.cornerX + texels.right + pad) * this.cellSize,
      maxZ: (this.cornerZ + texels.bottom + pad) * this.cellSize,
    };
  }

  /** Texels are rebuilt in 2 × 2 blocks, so the box is widened to whole ones. */
  markTexels(texels: Texels, exposed: boolean): void {
    const left = texels.left & ~1;
    const top = texels.top & ~1;
    const right = texels.right | 1;
    const bottom = texels.bottom | 1;
    const { dirty } = this;
    dirty.left = Math.min(dirty.left, left);
    dirty.top = Math.min(dirty.top, top);
    dirty.right = Math.max(dirty.right, right);
    dirty.bottom = Math.max(dirty.bottom, bottom);
    this.hasExposed ||= exposed;
    for (let row = pageOf(top); row <= pageOf(bottom); row++) {
      const rows = pageBits(row, top, bottom);
      for (let column = pageOf(left); column <= pageOf(right); column++) {
        const page = row * this.pages + column;
        if (this.rows[page] === 0) {
          this.dirtyInRow[row]++;
          this.dirtyPages++;
        }
        this.rows[page] |= rows;
        this.columns[page] |= pageBits(column, left, right);
        this.exposed[page] |= +exposed;
      }
    }
  }

  clean(): void {
    const { left, top, right, bottom } = this.dirty;
    for (let row = pageOf(top); row <= pageOf(bottom); row++) {
      this.dirtyInRow[row] = 0;
      for (let page = row * this.pages + pageOf(left); page <= row * this.pages + pageOf(right); page++)
        this.columns[page] = this.rows[page] = this.exposed[page] = 0;
    }
    this.dirtyPages = 0;
    this.hasExposed = false;
    this.dirty = none();
  }

  /** The share of the window's texels that lie in any of these boxes. */
  shareIn(boxes: Box[]): number {
    const bits = new Int32Array(this.cells * this.pages);
    for (const box of boxes) {
      const texels = this.texelsIn(box, 0);
      if (!texels) continue;
      for (let column = pageOf(texels.left); column <= pageOf(texels.right); column++) {
        const columns = pageBits(column, texels.left, texels.right);
        for (let row = texels.top; row <= texels.bottom; row++) bits[column * this.cells + row] |= columns;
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
