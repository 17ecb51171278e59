import { type Contender, columns, type Row, type Suite, seededRandom, sunVector, table } from '../harness/index.js';
import { settle, shadeWith, tileAt, tilesAround } from './tiles.js';

/** Every call of the core, small and large. */
export const wide: Suite = async (context) => {
  const { measure, quick } = context;
  const rows: Row[] = [];
  async function time(call: string, contender: Contender | Contender['run']): Promise<void> {
    const { only } = await measure({ only: contender }, { rounds: 50, warmUp: 2, seconds: 1 });
    rows.push({ Call: call, ...columns(only) });
  }
  const sizes = (...all: number[]): number[] => (quick ? all.slice(0, 1) : all);
  const random = seededRandom(1);
  const pointsOf = (count: number): Float32Array =>
    new Float32Array(3 * count).map((_, i) => (i % 3 === 1 ? 0 : 4000 * random() - 2000));

  const shade = shadeWith(context, tilesAround(quick ? 2 : 16));
  for (const count of sizes(1, 1_000_000)) {
    const points = pointsOf(count);
    await time(`probe, ${count} points, until answered`, () => shade.probe(points));
  }
  const day = Array.from({ length: quick ? 2 : 288 }, (_, i) =>
    sunVector(1.25 * i, 20 - 45 * Math.cos((i * Math.PI) / 144)),
  );
  const points = pointsOf(quick ? 10 : 100_000);
  await time('exposure, 288 suns × 100,000 points, summed (target 50 ms)', () =>
    shade.exposure(points, day, { weights: day.map(() => 1 / 12), aboveGround: 1 }),
  );
  await time('the same, a value for each sun', () => shade.exposure(points, day, { aboveGround: 1 }));
  await time('stats, with the written shares', () => shade.stats.levels);
  await time('setFrame, setCamera and upload, rebasing the origin', (turn) => {
    shade.setFrame([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, turn, 0, 0, 1]);
    shade.setCamera([-turn, 1500, 0]);
    shade.upload();
  });
  shade.dispose();

  for (const cells of sizes(2, 64, 512, 2048, 4096)) {
    const tile = tileAt(0, 0, { size: 4 * cells, cells, trees: 0 });
    const sized = shadeWith(context, []);
    await time(`write and upload, ${cells}² cells`, () => {
      sized.write(tile);
      sized.upload();
    });
    sized.dispose();
  }

  const tile = tileAt(0, 0);
  for (const cells of sizes(256, 1024, 4096)) {
    const sized = shadeWith(context, [tile], { cells });
    await time(`one tile, atlas of ${cells}²`, () => {
      sized.write(tile);
      sized.upload();
    });
    sized.dispose();
  }

  for (const side of sizes(10, 100)) {
    const tiles = tilesAround(side, { cells: 16, trees: 20 });
    const full = shadeWith(context, tiles);
    const middle = tiles[(side + 1) * (side >> 1)];
    const rewrite = (): void => {
      full.write(middle);
      full.upload();
    };
    await time(`one tile, ${tiles.length} stored`, rewrite);
    await time(`erase one and upload, ${tiles.length} stored`, {
      before: rewrite,
      run() {
        full.erase(middle);
        full.upload();
      },
    });
    await time(`scroll by a page, ${tiles.length} stored`, {
      before: () => settle(full),
      run(turn) {
        full.setCamera([128 * (turn % 2), 1500, 128 * (turn % 2)]);
        full.upload();
      },
    });
    await time(`erase all and upload, ${tiles.length} stored`, {
      before() {
        for (const each of tiles) full.write(each);
        full.upload();
      },
      run() {
        full.erase();
        full.upload();
      },
    });
    full.dispose();
  }
  table('Calls of the core', rows);
};
