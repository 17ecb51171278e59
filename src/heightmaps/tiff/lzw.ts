const [CLEAR, END, FIRST_FREE, CODES] = [256, 257, 258, 4096];

/**
 * Expands TIFF's LZW into at most `length` bytes. geotiff's own decoder can loop until memory runs out on a damaged
 * block, and builds a JavaScript array for every code.
 */
export function expandLzw(input: Uint8Array, length: number): Uint8Array {
  const output = new Uint8Array(length);
  // Code `c` stands for the output from `starts[c]` to `starts[c + 1]`, both included.
  const starts = new Uint32Array(CODES + 1);
  let [next, width, bits, held, read, written] = [FIRST_FREE, 9, 0, 0, 0, 0];
  while (written < length) {
    for (; held < width && read < input.length; held += 8) bits = (bits << 8) | input[read++];
    if (held < width) break;
    held -= width;
    const code = (bits >>> held) & ((1 << width) - 1);
    if (code === END) break;
    if (code === CLEAR) {
      next = FIRST_FREE;
      width = 9;
      continue;
    }
    if (code >= next) throw new Error(`LZW code ${code} is not in the table`);
    if (next <= CODES) starts[next++] = written;
    if (code < CLEAR) output[written++] = code;
    else for (let at = starts[code], last = starts[code + 1]; at <= last; ) output[written++] = output[at++];
    if (next === 1 << width && width < 12) width++;
  }
  return output.subarray(0, written);
}
