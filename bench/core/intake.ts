import type { Canopy } from 'far-shade';
import { figure, median, note, p99, type Row, type Suite, table, verdict } from '../harness/index.js';
import { CpuAtlas } from './cpu-atlas.js';
import { pack, type SquareTile, shadeWith, tileAt, tilesAround, treesOn } from './tiles.js';

/** Frames in a row for one contender. The first finds the caches full of the others' data. */
const BURST = 6;

interface Contender {
  write(tile: SquareTile): void;
  upload(encoder: GPUCommandEncoder): unknown;
}

/** Main-thread time to take in a frame's tiles, beside a CPU atlas. */
export const intake: Suite = async (context) => {
  const { device, quick } = context;
  const listed = tilesAround(quick ? 2 : 16);
  const packed = listed.map((tile) => ({ ...tile, canopies: pack(tile.canopies as Canopy[]) }));
  const shade = shadeWith(context, listed);
  const atlas = new CpuAtlas(device);
  const contenders: Contender[] = [
    shade,
    { write: (tile) => atlas.write(tile), upload: () => atlas.uploadWhole() },
    { write: (tile) => atlas.write(tile), upload: () => atlas.uploadChanged() },
  ];
  let written = 0;

  /** Microseconds in `write`, and in all. The encoder and its submission are the host's, and are not timed. */
  async function frame(contender: Contender, world: SquareTile[], count: number): Promise<[number, number]> {
    const encoder = device.createCommandEncoder();
    const start = performance.now();
    for (let tile = 0; tile < count; tile++) contender.write(world[written++ % world.length]);
    const middle = performance.now();
    contender.upload(encoder);
    const end = performance.now();
    device.queue.submit([encoder.finish()]);
    await device.queue.onSubmittedWorkDone();
    return [1000 * (middle - start), 1000 * (end - start)];
  }

  const rows: Row[] = [];
  async function race(name: string, world: SquareTile[], count: number, target: number): Promise<void> {
    const samples = contenders.map(() => ({ writes: [] as number[], warm: [] as number[], cold: [] as number[] }));
    const deadline = performance.now() + 1000;
    for (let round = 0; round < (quick ? 1 : 2) || (!quick && performance.now() < deadline); round++) {
      for (const [index, contender] of contenders.entries()) {
        for (let turn = 0; turn < BURST; turn++) {
          const [writes, all] = await frame(contender, world, count);
          samples[index][turn ? 'warm' : 'cold'].push(all);
          if (turn) samples[index].writes.push(writes);
        }
      }
    }
    const [ours, whole, rectangles] = samples.map(({ warm }) => median(warm));
    const ratio = (theirs: number, least: number): string =>
      `${(theirs / ours).toFixed(1)}x of ${least}x: ${verdict(theirs / ours >= least)}`;
    rows.push({
      'In a frame': name,
      'far-shade': ours,
      p99: p99(samples[0].warm),
      'of it, write': median(samples[0].writes),
      'CPU atlas, whole': whole,
      'CPU atlas, rectangles': rectangles,
      'Against whole': ratio(whole, target),
      'Against rectangles': ratio(rectangles, 2),
      'Cold, the three': samples.map(({ cold }) => figure(median(cold))).join(' / '),
    });
  }

  // Half a minute's frames of a game, so that the JavaScript is compiled.
  for (let turn = 0; turn < (quick ? 0 : 2000); turn++)
    await frame(contenders[turn % 8 ? 0 : 2], turn % 3 ? packed : listed, 1);
  for (const count of quick ? [1] : [1, 4, 16, 256])
    await race(`${count} × 400 trees, packed`, packed, count, count > 1 ? 20 : 10);
  for (const count of quick ? [1] : [1, 4, 16, 256])
    await race(`${count} × 400 trees, objects`, listed, count, count > 1 ? 20 : 10);
  await race('1 × 10,000 trees, packed', [{ ...tileAt(0, 0), canopies: pack(treesOn(0, 0, 256, 10_000)) }], 1, 20);
  table('Taking in tiles of 65 × 65 heights: write and upload, main thread, in µs', rows);
  note(
    `Contenders take turns of ${BURST} frames; the first of each is "cold". far-shade checks every value and encodes three levels, their sweeps and the sky; the CPU atlas checks nothing and makes one level.`,
  );
  shade.dispose();
  atlas.dispose();
};
