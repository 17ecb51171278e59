export function refuse(field: string, expected: string, value: unknown): never {
  const got = typeof value === 'string' ? JSON.stringify(value) : String(value);
  throw new RangeError(`far-shade: ${field}: expected ${expected}, got ${got}`);
}

export function checkNumber(field: string, value: unknown, least = -Infinity, most = Infinity): number {
  if (typeof value === 'number' && Number.isFinite(value) && value >= least && value <= most) return value;
  return refuse(field, least === -Infinity ? 'a finite number' : `a number from ${least} to ${most}`, value);
}

export function checkPositive(field: string, value: unknown): number {
  return checkNumber(field, value) > 0 ? (value as number) : refuse(field, 'a positive number', value);
}

export function checkInteger(field: string, value: unknown, least: number, most: number): number {
  if (!Number.isInteger(value)) refuse(field, `a whole number from ${least} to ${most}`, value);
  return checkNumber(field, value, least, most);
}

export function checkFunction(field: string, value: unknown): void {
  if (typeof value !== 'function') refuse(field, 'a function', value);
}

export function checkOptionNames(call: string, options: object, names: readonly string[]): void {
  if (typeof options !== 'object' || options === null) refuse(call, 'an object of options', options);
  for (const name of Object.keys(options)) {
    if (!names.includes(name)) refuse(call, `options among ${names.join(', ')}`, name);
  }
}
