import { type Box, contains, emptyBox, extend, overlaps } from './box.js';
import type { TileRecord } from './tile.js';

interface Bucket {
  bounds: Box;
  tiles: TileRecord[];
}

/** Tiles of about one size share a bucket, 8 × 8 of them. Keys that collide only make a bucket wider. */
function keyOf(area: Box): number {
  const order = Math.round(Math.log2(Math.max(area.maxX - area.minX, area.maxZ - area.minZ)));
  const span = 2 ** (order + 4);
  const column = Math.floor((area.minX + area.maxX) / span + 0.01) & 0xfff;
  const row = Math.floor((area.minZ + area.maxZ) / span + 0.01) & 0xfff;
  return ((order & 63) << 24) | (row << 12) | column;
}

/** Finds tiles by place. */
export class TileIndex {
  readonly #buckets = new Map<number, Bucket>();
  private readonly found: TileRecord[] = [];

  add(tile: TileRecord): void {
    const key = keyOf(tile.area);
    let bucket = this.#buckets.get(key);
    if (!bucket) {
      bucket = { bounds: emptyBox(), tiles: [] };
      this.#buckets.set(key, bucket);
    }
    extend(bucket.bounds, tile.bounds);
    bucket.tiles.push(tile);
  }

  delete(tile: TileRecord): void {
    const key = keyOf(tile.area);
    const { tiles } = this.#buckets.get(key) as Bucket;
    tiles[tiles.indexOf(tile)] = tiles[tiles.length - 1];
    tiles.pop();
    if (tiles.length === 0) this.#buckets.delete(key);
  }

  /** The tile with this rectangle. */
  at(area: Box): TileRecord | undefined {
    return this.#buckets.get(keyOf(area))?.tiles.find((tile) => contains(area, tile.area) && contains(tile.area, area));
  }

  /** The tiles whose bounds meet a box. The next call reuses the list. */
  near(box: Box): TileRecord[] {
    const { found } = this;
    found.length = 0;
    for (const { bounds, tiles } of this.#buckets.values()) {
      if (!overlaps(bounds, box)) continue;
      for (const tile of tiles) if (overlaps(tile.bounds, box)) found.push(tile);
    }
    return found;
  }

  all(): TileRecord[] {
    return [...this.#buckets.values()].flatMap((bucket) => bucket.tiles);
  }
}
