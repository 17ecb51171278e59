/** A closed rectangle of ground. */
export interface Box {
  minX: number;
  minZ: number;
  maxX: number;
  maxZ: number;
}

/** Metres within which two edges are the same edge, whatever sums the host reached them by. */
const SLACK = 1e-6;

export const emptyBox = (): Box => ({ minX: Infinity, minZ: Infinity, maxX: -Infinity, maxZ: -Infinity });

export function extend(box: Box, other: Box): Box {
  box.minX = Math.min(box.minX, other.minX);
  box.minZ = Math.min(box.minZ, other.minZ);
  box.maxX = Math.max(box.maxX, other.maxX);
  box.maxZ = Math.max(box.maxZ, other.maxZ);
  return box;
}

export const intersection = (a: Box, b: Box): Box => ({
  minX: Math.max(a.minX, b.minX),
  minZ: Math.max(a.minZ, b.minZ),
  maxX: Math.min(a.maxX, b.maxX),
  maxZ: Math.min(a.maxZ, b.maxZ),
});

export const overlaps = (a: Box, b: Box): boolean =>
  a.minX <= b.maxX && a.maxX >= b.minX && a.minZ <= b.maxZ && a.maxZ >= b.minZ;

export const contains = (outer: Box, inner: Box): boolean =>
  inner.minX >= outer.minX - SLACK &&
  inner.maxX <= outer.maxX + SLACK &&
  inner.minZ >= outer.minZ - SLACK &&
  inner.maxZ <= outer.maxZ + SLACK;

export const distanceTo = (box: Box, x: number, z: number): number =>
  Math.max(box.minX - x, x - box.maxX, box.minZ - z, z - box.maxZ, 0);
