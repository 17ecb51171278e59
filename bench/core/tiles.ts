import { type Canopy, createFarShade, type FarShade, type Options } from 'far-shade';
import { type Context, seededRandom, sunVector } from '../harness/index.js';

export interface SquareTile {
  originX: number;
  originZ: number;
  size: number;
  cells: number;
  heights: Float32Array<ArrayBuffer>;
  canopies: Canopy[] | Float32Array;
}

export const rolling = (x: number, z: number): number =>
  900 + 500 * Math.sin(x / 1300) * Math.cos(z / 1700) + 60 * Math.sin(x / 170 + z / 230) + 4 * Math.sin(z / 19);

export function treesOn(originX: number, originZ: number, size: number, count: number): Canopy[] {
  const random = seededRandom(1 + Math.abs(originX * 7 + originZ * 13));
  return Array.from({ length: count }, () => ({
    x: originX + size * random(),
    z: originZ + size * random(),
    r: 2 + 3 * random(),
    strength: 0.6 + 0.4 * random(),
    height: 8 + 14 * random(),
  }));
}

export function pack(trees: Canopy[]): Float32Array<ArrayBuffer> {
  const packed = new Float32Array(5 * trees.length);
  for (const [index, { x, z, r, strength = 1, height = 7 }] of trees.entries())
    packed.set([x, z, r, strength, height], 5 * index);
  return packed;
}

/** By default the usual tile: 256 m, 65 × 65 heights and 400 trees. */
export function tileAt(column: number, row: number, { size = 256, cells = 64, trees = 400 } = {}): SquareTile {
  const [originX, originZ, side] = [column * size, row * size, cells + 1];
  const heights = new Float32Array(side ** 2).map((_, i) =>
    rolling(originX + ((i % side) * size) / cells, originZ + (Math.floor(i / side) * size) / cells),
  );
  return { originX, originZ, size, cells, heights, canopies: treesOn(originX, originZ, size, trees) };
}

/** `side` × `side` tiles about the origin. */
export const tilesAround = (side: number, shape?: Parameters<typeof tileAt>[2]): SquareTile[] =>
  Array.from({ length: side ** 2 }, (_, i) =>
    tileAt((i % side) - (side >> 1), Math.floor(i / side) - (side >> 1), shape),
  );

export function settle(shade: FarShade): void {
  while (shade.upload());
}

/** A settled far shade with these tiles, a low sun, and the camera over the origin. */
export function shadeWith(
  { device, quick }: Context,
  tiles: Parameters<FarShade['write']>[0][],
  options: Options = {},
): FarShade {
  const shade = createFarShade(device, quick ? { ...options, cells: 64 } : options);
  shade.setCamera([0, 1500, 0]);
  shade.setSun(sunVector(100, 8));
  for (const tile of tiles) shade.write(tile);
  settle(shade);
  return shade;
}
