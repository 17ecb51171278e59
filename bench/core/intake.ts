import { columns, median, note, type Row, type Suite, table, verdict } from '../harness/index.js';
import { CpuAtlas } from './cpu-atlas.js';
import { pack, type SquareTile, shadeWith, tileAt, tilesAround, treesOn } from './tiles.js';

/** Main-thread time to take in a frame's tiles, beside a CPU atlas. */
export const intake: Suite = async (context) => {
  const { device, measure, quick } = context;
  const world = tilesAround(quick ? 2 : 16);
  const shade = shadeWith(context, world);
  const [whole, rectangles] = [new CpuAtlas(device), new CpuAtlas(device)];
  const rows: Row[] = [];

  async function race(name: string, frame: (turn: number) => SquareTile[], target: number): Promise<void> {
    const contender = (write: (tile: SquareTile) => void, upload: () => void) => {
      let tiles: SquareTile[] = [];
      return {
        before(turn: number) {
          tiles = frame(turn);
        },
        run() {
          for (const tile of tiles) write(tile);
          upload();
        },
      };
    };
    const timings = await measure(
      {
        ours: contender(shade.write, () => shade.upload()),
        whole: contender(
          (tile) => whole.write(tile),
          () => whole.uploadWhole(),
        ),
        rectangles: contender(
          (tile) => rectangles.write(tile),
          () => rectangles.uploadChanged(),
        ),
      },
      { rounds: 200, warmUp: Math.ceil(400 / frame(0).length) + 10, seconds: 3 },
    );
    const [ours, againstWhole, againstRectangles] = [timings.ours, timings.whole, timings.rectangles].map(({ main }) =>
      median(main),
    );
    rows.push({
      'In a frame': name,
      ...columns(timings.ours),
      'CPU atlas, whole': againstWhole,
      'Times less': againstWhole / ours,
      Target: `${target}x ${verdict(againstWhole / ours >= target)}`,
      'CPU atlas, rectangles': againstRectangles,
      'Times less than that': againstRectangles / ours,
      'Target 2x': verdict(againstRectangles / ours >= 2),
    });
  }

  for (const count of quick ? [1] : [1, 4, 16, 256]) {
    await race(
      `${count} tiles`,
      (turn) => Array.from({ length: count }, (_, i) => world[(turn * count + i) % world.length]),
      count > 1 ? 20 : 10,
    );
  }
  const forest = [{ ...tileAt(0, 0), canopies: pack(treesOn(0, 0, 256, 10_000)) }];
  await race('1 tile, 10,000 packed trees', () => forest, 20);
  table('Taking in tiles of 65 × 65 heights and 400 trees: write, upload and submit, in µs', rows);
  note('GPU time includes the sweep of all three levels and a share of the sky.');
  for (const owner of [shade, whole, rectangles]) owner.dispose();
};
