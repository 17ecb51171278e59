/** Two views of the same memory. */
export interface Chunk {
  floats: Float32Array<ArrayBuffer>;
  bits: Int32Array;
}

/** Words in a chunk: 1 MiB, which browsers and Dawn pass to the GPU without allocating. */
const CHUNK = 2 ** 18;
const CHUNKS_KEPT = 16;

function createChunk(words: number): Chunk {
  const floats = new Float32Array(words);
  return { floats, bits: new Int32Array(floats.buffer) };
}

const NOTHING = createChunk(0);

/** Reused CPU memory in which tiles wait for `upload`. */
export class Staging {
  /** After `reserve`: where the room is. */
  chunk = NOTHING;
  at = 0;
  readonly #kept: Chunk[] = [];
  #taken = 0;
  /** The last chunk made for one large tile, which is likely to come again, until the garbage collector takes it. */
  #large: WeakRef<Chunk> | undefined;
  #largeInUse = false;

  /** Finds room, which stays free until `at` is moved past it. */
  reserve(words: number): void {
    if (this.at + words <= this.chunk.floats.length) return;
    this.at = 0;
    if (words > CHUNK) {
      const spare = this.#largeInUse ? undefined : this.#large?.deref();
      this.chunk = spare && spare.floats.length >= words ? spare : createChunk(words);
      this.#large = new WeakRef(this.chunk);
      this.#largeInUse = true;
    } else {
      this.chunk = this.#kept[this.#taken++] ?? createChunk(CHUNK);
      if (this.#taken > this.#kept.length && this.#taken <= CHUNKS_KEPT) this.#kept.push(this.chunk);
    }
  }

  reset(): void {
    this.#taken = this.at = 0;
    this.#largeInUse = false;
    this.chunk = NOTHING;
  }
}
