/** A block's rows, as the predictor sees them. */
export interface Rows {
  /** Bytes in a row. */
  rowBytes: number;
  /** Bytes in a sample. */
  size: number;
  /** Samples from one pixel to the next. */
  channels: number;
  littleEndian: boolean;
}

/** Adds to each sample the one on its left, byte by byte with a carry, which serves every size and byte order. */
function addIntegers(row: Uint8Array, { size, channels, littleEndian }: Rows): void {
  const pixel = size * channels;
  const step = littleEndian ? 1 : -1;
  for (let lowest = pixel + (littleEndian ? 0 : size - 1); lowest < row.length; lowest += size) {
    for (let byte = 0, at = lowest, sum = 0; byte < size; byte++, at += step) {
      sum = (sum >> 8) + row[at] + row[at - pixel];
      row[at] = sum;
    }
  }
}

/** The row holds all the samples' highest bytes, then all their next, each as a difference from the one before. */
function addFloats(row: Uint8Array, { size, channels, littleEndian }: Rows): void {
  const planes = row.slice();
  for (let at = channels; at < planes.length; at++) planes[at] += planes[at - channels];
  for (let plane = 0, from = 0; plane < size; plane++) {
    for (let at = littleEndian ? size - 1 - plane : plane; at < row.length; at += size) row[at] = planes[from++];
  }
}

/** Undoes the predictor in place. geotiff's own ignores the file's byte order and refuses 64-bit samples. */
export function undoPredictor(block: Uint8Array, predictor: number, rows: Rows): void {
  if (predictor === 1) return;
  if (predictor !== 2 && predictor !== 3) throw new Error(`expected TIFF predictor 1, 2 or 3, got ${predictor}`);
  const add = predictor === 2 ? addIntegers : addFloats;
  for (let at = 0; at < block.length; at += rows.rowBytes) add(block.subarray(at, at + rows.rowBytes), rows);
}
