/** Floats in a chunk: 1 MiB, which browsers and Dawn pass to the GPU without allocating. */
const CHUNK = 2 ** 18;
const CHUNKS_KEPT = 16;

/** Reused CPU memory in which tiles wait for `upload`. */
export class Staging {
  /** After `reserve`: where the room is. */
  chunk = new Float32Array(0);
  at = 0;
  private readonly kept: Float32Array<ArrayBuffer>[] = [];
  private taken = 0;
  /** The last chunk made for one large tile, which is likely to come again, for as long as memory is not short. */
  private large: WeakRef<Float32Array<ArrayBuffer>> | undefined;
  private largeInUse = false;

  /** Finds room, which stays free until `at` is moved past it. */
  reserve(words: number): void {
    if (this.at + words <= this.chunk.length) return;
    this.at = 0;
    if (words > CHUNK) {
      const spare = this.largeInUse ? undefined : this.large?.deref();
      this.chunk = spare && spare.length >= words ? spare : new Float32Array(words);
      this.large = new WeakRef(this.chunk);
      this.largeInUse = true;
    } else {
      this.chunk = this.kept[this.taken++] ?? new Float32Array(CHUNK);
      if (this.taken > this.kept.length && this.taken <= CHUNKS_KEPT) this.kept.push(this.chunk);
    }
  }

  reset(): void {
    this.taken = this.at = 0;
    this.largeInUse = false;
    this.chunk = NOTHING;
  }
}

const NOTHING = new Float32Array(0);
