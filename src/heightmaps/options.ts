import { object, refuse } from '../checks.js';
import { METRES_PER } from './raster.js';
import type { ReadOptions } from './types.js';

/** The file can be read once these options are given. */
export class MissingOptionError extends Error {
  override name = 'MissingOptionError';
  /** The names of the options to give. */
  readonly options: readonly (keyof ReadOptions)[];

  constructor(options: readonly (keyof ReadOptions)[], message: string) {
    super(message);
    this.options = options;
  }
}

/** What is expected, in words and as a test. */
export type Rule = [expected: string, holds: (value: unknown) => boolean];

const isPositive = (value: unknown): boolean => Number.isFinite(value) && (value as number) > 0;
const isPairOf = (value: unknown, holds: Rule[1]): boolean =>
  Array.isArray(value) && value.length === 2 && holds(value[0]) && holds(value[1]);
const oneOf = (...names: string[]): Rule => [
  names.map((name) => `'${name}'`).join(' or '),
  (value) => names.includes(value as string),
];

export const METRES: Rule = ['a finite number of metres', Number.isFinite];
export const LENGTH: Rule = ['a positive number of metres', isPositive];
export const COUNT: Rule = ['a whole, positive number', (value) => Number.isInteger(value) && isPositive(value)];

export const READ_RULES: Record<keyof ReadOptions, Rule> = {
  name: ['a string', (value) => typeof value === 'string'],
  cellSize: ['a positive number of metres, or [x, z]', (value) => isPositive(value) || isPairOf(value, isPositive)],
  heightRange: ['[low, high], two finite heights in metres', (value) => isPairOf(value, Number.isFinite)],
  encoding: oneOf('terrarium', 'terrain-rgb'),
  heightUnit: oneOf(...Object.keys(METRES_PER)),
  width: COUNT,
  height: COUNT,
  sampleType: oneOf('uint8', 'uint16', 'int16', 'float32'),
  byteOrder: oneOf('little', 'big'),
};

export function check(field: string, value: unknown, [expected, holds]: Rule): void {
  if (!holds(value)) refuse(field, expected, value);
}

/** An option that is `undefined` or `null` counts as left out. */
export function checkOptions(options: object, rules: Record<string, Rule>): void {
  for (const [name, value] of Object.entries(object('options', options))) {
    check('option name', name, oneOf(...Object.keys(rules)));
    if (value !== undefined && value !== null) check(name, value, rules[name]);
  }
}
