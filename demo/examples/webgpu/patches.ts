// CDLOD: the land is a quadtree of square patches, each the same grid of quads, and finer the nearer the camera is.

/** Metres and cells a side of the land, which is centred on the origin. */
export const SIZE = 8192;
export const CELLS = 1024;
/** Quads a side of a patch. */
export const QUADS = 32;
/**
 * A patch is drawn out to RANGE of its own sides from the camera, and from MORPH_START of that on it turns into its
 * parent. No crack opens while `RANGE + 2√2 ≤ 2 × RANGE × MORPH_START`, since its coarser neighbour is still unmorphed.
 */
export const RANGE = 5;
export const MORPH_START = 0.8;

const FINEST = (SIZE / CELLS) * QUADS;
export const MOST_PATCHES = (SIZE / FINEST) ** 2;

/** The least x, the least z and the side of each patch to draw, in metres. */
export function selectPatches(eyeX: number, eyeZ: number, x = -SIZE / 2, z = -SIZE / 2, side = SIZE): number[] {
  const half = side / 2;
  const gap = (eye: number, least: number): number => Math.max(Math.abs(eye - least - half) - half, 0);
  if (side === FINEST || Math.hypot(gap(eyeX, x), gap(eyeZ, z)) > RANGE * half) return [x, z, side];
  return [0, 1, 2, 3].flatMap((child) =>
    selectPatches(eyeX, eyeZ, x + half * (child & 1), z + half * (child >> 1), half),
  );
}

/** One patch's triangles. Vertex `i` is at column `i % (QUADS + 1)`. */
export const patchIndices = Uint16Array.from(
  Array.from({ length: QUADS ** 2 }, (_, quad) => {
    const north = quad + Math.floor(quad / QUADS);
    const south = north + QUADS + 1;
    return [north, south, north + 1, north + 1, south, south + 1];
  }).flat(),
);
