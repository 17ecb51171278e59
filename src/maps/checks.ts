import { object, refuse } from '../checks.js';

export function checkFunction(field: string, value: unknown): void {
  if (typeof value !== 'function') refuse(field, 'a function', value);
}

export function checkOptionNames(call: string, options: object, names: readonly string[]): void {
  for (const name of Object.keys(object(`${call}'s options`, options))) {
    if (!names.includes(name)) refuse(call, `options among ${names.join(', ')}`, name);
  }
}
