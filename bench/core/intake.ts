import type { FarShade } from 'far-shade';
import { type Contender, median, note, p99, type Row, type Suite, table, verdict } from '../harness/index.js';
import { CpuAtlas } from './cpu-atlas.js';
import { pack, type SquareTile, shadeWith, tileAt, tilesAround, treesOn } from './tiles.js';

/** Main-thread time to take in a frame's tiles, beside a CPU atlas. */
export const intake: Suite = async (context) => {
  const { device, measure, quick } = context;
  const listed = tilesAround(quick ? 2 : 16);
  const packed = listed.map((tile) => ({
    ...tile,
    canopies: pack(treesOn(tile.originX, tile.originZ, tile.size, 400)),
  }));
  const [shade, plain] = [shadeWith(context, listed), shadeWith(context, listed, { sweep: false, levels: 1 })];
  const atlas = new CpuAtlas(device);
  const rows: Row[] = [];

  async function race(name: string, world: SquareTile[], count: number, target: number): Promise<void> {
    /** The frame's encoder and its submission are the host's, and there with or without shade, so they are not timed. */
    function contender(write: (tile: SquareTile) => void, upload: (encoder: GPUCommandEncoder) => void): Contender {
      let tiles: SquareTile[] = [];
      let encoder: GPUCommandEncoder;
      return {
        before(turn) {
          tiles = Array.from({ length: count }, (_, i) => world[(turn * count + i) % world.length]);
          encoder = device.createCommandEncoder();
        },
        run() {
          for (const tile of tiles) write(tile);
          upload(encoder);
          queueMicrotask(() => device.queue.submit([encoder.finish()]));
        },
      };
    }
    const ours = (of: FarShade): Contender => contender(of.write, (encoder) => of.upload(encoder));
    const timings = await measure(
      {
        full: ours(shade),
        like: ours(plain),
        whole: contender(
          (tile) => atlas.write(tile),
          () => atlas.uploadWhole(),
        ),
        rectangles: contender(
          (tile) => atlas.write(tile),
          () => atlas.uploadChanged(),
        ),
      },
      { rounds: 150, warmUp: Math.ceil(150 / count) + 5, seconds: 1.5, gpu: 'none' },
    );
    const [full, like, whole, rectangles] = [timings.full, timings.like, timings.whole, timings.rectangles].map(
      ({ main }) => median(main),
    );
    const ratio = (theirs: number, mine: number, least: number): string =>
      `${(theirs / mine).toFixed(1)}x, ${verdict(theirs / mine >= least)}`;
    rows.push({
      'In a frame': name,
      'far-shade': full,
      p99: p99(timings.full.main),
      'Writer alone': like,
      'CPU atlas, whole': whole,
      'CPU atlas, rectangles': rectangles,
      Target: `${target}x; 2x`,
      'Against whole': ratio(whole, full, target),
      'Against rectangles': ratio(rectangles, full, 2),
    });
  }

  for (const [form, world] of [
    ['packed', packed],
    ['as objects', listed],
  ] as const) {
    for (const count of quick ? [1] : [1, 4, 16, 256])
      await race(`${count} × 400 trees ${form}`, world, count, count > 1 ? 20 : 10);
  }
  await race('1 × 10,000 trees packed', [{ ...tileAt(0, 0), canopies: pack(treesOn(0, 0, 256, 10_000)) }], 1, 20);
  table('Taking in tiles of 65 × 65 heights: write and upload, main thread, in µs', rows);
  note(
    'far-shade checks every value, and encodes three levels, their sweeps and the sky. The writer alone is `sweep: false` on one level, which is what the CPU atlas makes.',
  );
  for (const owner of [shade, plain, atlas]) owner.dispose();
};
