import type { Box } from './box.js';
import type { Area, Vector3Like } from './types.js';

/** Beyond this many metres a double no longer tells texels apart well. */
export const FARTHEST = 1e12;

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  if (typeof value !== 'object' || value === null) return String(value);
  const { length } = value as ArrayLike<unknown>;
  if (Array.isArray(value) && length <= 16)
    return `[${value.map((item) => (Array.isArray(item) ? '[…]' : describe(item))).join(', ')}]`;
  return `${value.constructor?.name ?? 'Object'}${length === undefined ? '' : ` of length ${length}`}`;
}

export function refuse(field: string, expected: string, got: unknown): never {
  throw new RangeError(`far-shade: ${field}: expected ${expected}; got ${describe(got)}.`);
}

export type Check = (field: string, value: unknown) => number;

export function between(field: string, value: unknown, low: number, high: number): number {
  return typeof value === 'number' && value >= low && value <= high
    ? value
    : refuse(field, `a number from ${low} to ${high}`, value);
}

export function whole(field: string, value: unknown, low: number, high: number): number {
  const fits = Number.isInteger(value) && (value as number) >= low && (value as number) <= high;
  return fits ? (value as number) : refuse(field, `a whole number from ${low} to ${high}`, value);
}

export const isNear = (value: unknown): value is number => typeof value === 'number' && Math.abs(value) <= FARTHEST;

export const finite: Check = (field, value) =>
  isNear(value) ? value : refuse(field, 'a finite number, within ±1e12', value);

export const positive: Check = (field, value) =>
  typeof value === 'number' && value > 0 && value <= FARTHEST
    ? value
    : refuse(field, 'a positive, finite number', value);

export const share: Check = (field, value) => between(field, value, 0, 1);

export function object<T>(field: string, value: T): T {
  return typeof value === 'object' && value !== null ? value : refuse(field, 'an object', value);
}

/** Makes the check that a call begins with. */
export function aliveCheck(isDisposed: () => boolean): (call: string) => void {
  return (call) => {
    if (isDisposed()) throw new Error(`far-shade: ${call} was called after dispose.`);
  };
}

export function checkFunction(field: string, value: unknown): void {
  if (typeof value !== 'function') refuse(field, 'a function', value);
}

export function checkNames(field: string, given: object, names: readonly string[]): void {
  for (const name of Object.keys(object(field, given))) {
    if (!names.includes(name)) refuse(field, `only ${names.join(', ')}`, name);
  }
}

export function isList(value: unknown): value is ArrayLike<number> {
  return typeof value === 'object' && typeof (value as ArrayLike<number> | null)?.length === 'number';
}

/** One axis of a number or an `[x, z]` pair. */
export function axis(field: string, pair: unknown, index: 0 | 1, check: Check): number {
  if (!isList(pair)) return check(field, pair);
  return pair.length === 2 ? check(field, pair[index]) : refuse(field, 'a number or [x, z]', pair);
}

/** Fills `target` with a checked vector, and makes no garbage. */
export function readVector(field: string, vector: Vector3Like, target: Float64Array): Float64Array {
  // Each shape has a path of its own: a load that sees both would box its numbers.
  const expected = 'three numbers, as [x, y, z] or { x, y, z }';
  if (isList(vector)) {
    if (
      vector.length !== 3 ||
      typeof vector[0] !== 'number' ||
      typeof vector[1] !== 'number' ||
      typeof vector[2] !== 'number'
    )
      refuse(field, expected, vector);
    target.set(vector);
  } else {
    const { x, y, z } = object(field, vector);
    if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number') refuse(field, expected, vector);
    target[0] = x;
    target[1] = y;
    target[2] = z;
  }
  for (let axis = 0; axis < 3; axis++) {
    if (!Number.isFinite(target[axis])) refuse(`${field}.${'xyz'[axis]}`, 'a finite number', target[axis]);
  }
  return target;
}

export const sameVector = (a: Float64Array, b: Float64Array): boolean =>
  a[0] === b[0] && a[1] === b[1] && a[2] === b[2];

export function readArea(field: string, area: Area): Box {
  const minX = finite('originX', object(field, area).originX);
  const minZ = finite('originZ', area.originZ);
  const maxX = minX + axis('size', area.size, 0, positive);
  const maxZ = minZ + axis('size', area.size, 1, positive);
  if (!(maxX - minX >= 1e-5 && maxZ - minZ >= 1e-5))
    refuse('size', 'a size that can be told from 0: 0.01 mm or more', area.size);
  return { minX, minZ, maxX, maxZ };
}
