/** Reads the sample at a byte offset. */
export type SampleReader = (view: DataView, at: number, littleEndian: boolean) => number;

function float16(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return Number.NaN;
  return (bits >> 15 ? -1 : 1) * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}

export const SAMPLE_READERS: Record<string, SampleReader> = {
  uint8: (view, at) => view.getUint8(at),
  int8: (view, at) => view.getInt8(at),
  uint16: (view, at, little) => view.getUint16(at, little),
  int16: (view, at, little) => view.getInt16(at, little),
  uint32: (view, at, little) => view.getUint32(at, little),
  int32: (view, at, little) => view.getInt32(at, little),
  uint64: (view, at, little) => Number(view.getBigUint64(at, little)),
  int64: (view, at, little) => Number(view.getBigInt64(at, little)),
  float16: (view, at, little) => float16(view.getUint16(at, little)),
  float32: (view, at, little) => view.getFloat32(at, little),
  float64: (view, at, little) => view.getFloat64(at, little),
};

/** Fills `values` from samples that lie `stride` bytes apart. */
export function readSamples(
  values: Float32Array,
  read: SampleReader,
  view: DataView,
  start: number,
  stride: number,
  littleEndian: boolean,
): Float32Array {
  for (let i = 0; i < values.length; i++) values[i] = read(view, start + i * stride, littleEndian);
  return values;
}
