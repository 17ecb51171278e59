import { unnamedUnitToMetres } from './cell-size.js';
import { checkSize, clearNoData, METRES_PER, NO_CELL_SIZE, type Raster, textAt, truncated } from './raster.js';
import type { ReadOptions } from './types.js';

const HEADER_LINE = /\s*(ncols|nrows|[xy]ll(?:corner|cent(?:er|re))|cellsize|d[xy]|nodata(?:_value)?)[ \t]+(\S+)/giy;
/** Bytes in which the header must end. */
const HEADER_BYTES = 4096;

/** How C libraries, GRASS and R print a missing number. */
const NOT_A_NUMBER = /^([+-]?(nan(\(ind\))?|inf(inity)?|1\.#(inf|ind|qnan)0*)|null|na|\*)$/i;
const POWERS_OF_TEN = Float64Array.from({ length: 309 }, (_, power) => Number(`1e${power}`));
const [NEWLINE, SPACE, PLUS, MINUS, POINT, COMMA, ZERO, LOWER_E, UPPER_E] = new TextEncoder().encode('\n +-.,0eE');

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

const isDigit = (byte: number): boolean => byte >= ZERO && byte <= ZERO + 9;

function lineAt(bytes: Uint8Array, at: number): number {
  return bytes.subarray(0, at).reduce((line, byte) => line + Number(byte === NEWLINE), 1);
}

/**
 * Fills `values` and returns how many the file holds. Rows may wrap anywhere, and ArcGIS writes the decimal comma of its
 * user's locale. It works on bytes: a large grid is longer than the longest string, and a string for each number
 * costs many times the rest.
 */
function readValues(bytes: Uint8Array, from: number, values: Float32Array): number {
  let count = 0;
  // Where the first number like 1,234 starts. It is in doubt unless another comma can only be a decimal one.
  let doubtful = -1;
  let decimalCommas = false;
  for (let at = from; at < bytes.length; at++) {
    if (bytes[at] <= SPACE) continue;
    const start = at;
    if (bytes[at] === MINUS || bytes[at] === PLUS) at++;
    let [whole, digits, mark, decimals, exponent] = [0, 0, 0, 0, 0];
    for (; at < bytes.length; at++) {
      const byte = bytes[at];
      if (isDigit(byte)) {
        whole = whole * 10 + (byte - ZERO);
        digits++;
        if (mark) decimals++;
      } else if (!mark && (byte === POINT || byte === COMMA)) mark = byte;
      else break;
    }
    if (bytes[at] === LOWER_E || bytes[at] === UPPER_E) {
      const sign = bytes[++at];
      if (sign === MINUS || sign === PLUS) at++;
      if (!isDigit(bytes[at])) digits = 0;
      for (; isDigit(bytes[at]); at++) exponent = exponent * 10 + (bytes[at] - ZERO);
      if (sign === MINUS) exponent = -exponent;
    }
    if (digits === 0 || bytes[at] > SPACE) {
      while (bytes[at] > SPACE) at++;
      const word = textAt(bytes, start, Math.min(at - start, 40));
      if (!NOT_A_NUMBER.test(word)) {
        throw new Error(
          `line ${lineAt(bytes, start)}: expected numbers with spaces between them, got ${JSON.stringify(word)}`,
        );
      }
      values[count++] = Number.NaN;
      continue;
    }
    if (mark === COMMA && decimals > 0) {
      if (digits !== 4 || decimals !== 3 || whole < 1000) decimalCommas = true;
      else if (doubtful < 0) doubtful = start;
    }
    const power = POWERS_OF_TEN[Math.min(Math.abs(exponent - decimals), POWERS_OF_TEN.length - 1)];
    const size = exponent > decimals ? whole * power : whole / power;
    values[count++] = bytes[start] === MINUS ? -size : size;
  }
  if (doubtful >= 0 && !decimalCommas) {
    const word = textAt(bytes, doubtful, 7).split(/\s/)[0];
    throw new Error(
      `line ${lineAt(bytes, doubtful)}: the comma in ${word} may mark decimals or thousands. Save it without commas`,
    );
  }
  return count;
}

export function readAsciiGrid(bytes: Uint8Array, options: ReadOptions): Raster {
  const { words, end } = readHeader(bytes);
  const field = (key: string): number | undefined => {
    const word = words.get(key);
    if (word === undefined) return undefined;
    const value = Number(word.replace(',', '.'));
    if (Number.isNaN(value) && !NOT_A_NUMBER.test(word))
      throw new Error(`${key}: expected a number, got ${JSON.stringify(word.slice(0, 40))}`);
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
