import { unnamedUnitToMetres } from './cell-size.js';
import { checkSize, clearNoData, METRES_PER, NO_CELL_SIZE, type Raster, textAt, truncated } from './raster.js';
import type { ReadOptions } from './types.js';

const HEADER_LINE = /\s*(ncols|nrows|[xy]ll(?:corner|cent(?:er|re))|cellsize|d[xy]|nodata(?:_value)?)[ \t]+(\S+)/giy;
/** Bytes in which the header must end. */
const HEADER_BYTES = 4096;

/** ArcGIS writes the decimal comma of the user's locale. */
const NUMBER = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i;
/** If every comma in a file stands like this, they may all mark thousands. */
const THOUSANDS = /^-?[1-9],\d{3}$/;
/** How C libraries, GRASS and R print a missing number. */
const NOT_A_NUMBER = /^([+-]?(nan(\(ind\))?|inf(inity)?|1\.#(inf|ind|qnan)0*)|null|na|\*)$/i;
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const [NEWLINE, SPACE, MINUS, POINT, ZERO] = [...'\n -.0'].map((character) => character.charCodeAt(0));

function toNumber(word: string): number | undefined {
  if (word.length < 400 && NUMBER.test(word)) return Number(word.replace(',', '.'));
  return NOT_A_NUMBER.test(word) ? Number.NaN : undefined;
}

/** The header's words by their lower-case keys, and the byte at which it ends. */
function readHeader(bytes: Uint8Array): { words: Map<string, string>; end: number } {
  // A byte order mark stays in the text, where it counts as white space, so that the bytes can be counted back.
  const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes.subarray(0, HEADER_BYTES));
  const words = new Map<string, string>();
  let read = '';
  for (const [line, key, word] of text.matchAll(HEADER_LINE)) {
    words.set(key.toLowerCase().replace('_value', '').replace('centre', 'center'), word);
    read += line;
  }
  return { words, end: new TextEncoder().encode(read).length };
}

export function isAsciiGrid(bytes: Uint8Array): boolean {
  return readHeader(bytes).words.size > 0;
}

function lineAt(bytes: Uint8Array, at: number): number {
  return bytes.subarray(0, at).reduce((line, byte) => line + Number(byte === NEWLINE), 1);
}

/**
 * Fills `values` and returns how many the file holds. Rows may wrap anywhere. It works on bytes because a large grid is
 * longer than the longest string.
 */
function readValues(bytes: Uint8Array, from: number, values: Float32Array): number {
  let count = 0;
  let doubtful: { word: string; start: number } | undefined;
  let decimalCommas = false;
  for (let at = from; at < bytes.length; at++) {
    if (bytes[at] <= SPACE) continue;
    const start = at;
    const negative = bytes[at] === MINUS;
    if (negative) at++;
    let [whole, digits, point, plain] = [0, 0, -1, true];
    for (; at < bytes.length && bytes[at] > SPACE; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >= 0 && digit <= 9) {
        whole = whole * 10 + digit;
        digits++;
      } else if (bytes[at] === POINT && point < 0) point = digits;
      else plain = false;
    }
    if (plain && digits > 0 && digits < POWERS_OF_TEN.length) {
      values[count++] = (negative ? -whole : whole) / POWERS_OF_TEN[point < 0 ? 0 : digits - point];
      continue;
    }
    const word = textAt(bytes, start, Math.min(at - start, 400));
    const value = toNumber(word);
    if (value === undefined) {
      const got = JSON.stringify(word.slice(0, 40));
      throw new Error(`line ${lineAt(bytes, start)}: expected numbers with spaces between them, got ${got}`);
    }
    if (THOUSANDS.test(word)) doubtful ??= { word, start };
    else decimalCommas ||= /,\d/.test(word);
    values[count++] = value;
  }
  if (doubtful && !decimalCommas) {
    const line = lineAt(bytes, doubtful.start);
    throw new Error(
      `line ${line}: the comma in ${doubtful.word} may mark decimals or thousands. Save it without commas`,
    );
  }
  return count;
}

export function readAsciiGrid(bytes: Uint8Array, options: ReadOptions): Raster {
  const { words, end } = readHeader(bytes);
  const field = (key: string): number | undefined => {
    const word = words.get(key);
    if (word === undefined) return undefined;
    const value = toNumber(word);
    if (value === undefined) throw new Error(`${key}: expected a number, got ${JSON.stringify(word.slice(0, 40))}`);
    return value;
  };

  const [width, height] = [field('ncols'), field('nrows')];
  if (width === undefined || height === undefined) {
    throw truncated(`expected ncols and nrows in the header, got only ${[...words.keys()].join(', ')}`);
  }
  checkSize(width, height);
  const expected = `expected ${width * height} heights (ncols ${width} × nrows ${height})`;
  if (bytes.length - end < 2 * width * height) throw truncated(`${expected}, got ${bytes.length - end} bytes of them`);
  const values = new Float32Array(width * height);
  const count = readValues(bytes, end, values);
  if (count !== values.length) throw truncated(`${expected}, got ${count}`);
  clearNoData(values, field('nodata'));

  const [stepX, stepY] = [field('dx') ?? field('cellsize'), field('dy') ?? field('cellsize')];
  const centre = (axis: string, samples: number, step: number): number =>
    (field(`${axis}llcorner`) ?? (field(`${axis}llcenter`) ?? Number.NaN) - step / 2) + (samples * step) / 2;
  let cellSize: Raster['cellSize'] = NO_CELL_SIZE;
  if (stepX !== undefined && stepY !== undefined) {
    cellSize = [stepX, stepY].every((step) => step > 0 && step < Number.POSITIVE_INFINITY)
      ? unnamedUnitToMetres({ stepX, stepY, centreX: centre('x', width, stepX), centreY: centre('y', height, stepY) })
      : `its cellsize is ${stepX} by ${stepY}, where a positive one was expected`;
  }
  return { width, height, values, cellSize, toMetres: { scale: METRES_PER[options.heightUnit ?? 'm'], base: 0 } };
}
