import { createFarShade, type Tile } from 'far-shade';
import {
  type Context,
  columns,
  median,
  note,
  p99,
  type Row,
  type Suite,
  sunVector,
  type Timing,
  table,
  tilesOf,
  verdict,
} from '../harness/index.js';
import { pack, settle, shadeWith, tileAt, tilesAround, treesOn } from './tiles.js';

const row = (change: string, timing: Timing, target = '', holds?: boolean): Row => ({
  Change: change,
  ...columns(timing),
  Target: holds === undefined ? '' : `${target}: ${verdict(holds)}`,
});

async function sunMoves(context: Context): Promise<Row[]> {
  const { measure, terrain, quick } = context;
  const grid = terrain();
  const rows: Row[] = [];
  const ground = tilesOf(grid).map((tile) => ({
    ...tile,
    originX: tile.originX - (grid.width * grid.cellSize) / 2,
    originZ: tile.originZ - (grid.height * grid.cellSize) / 2,
  }));
  for (const forest of [[], tilesAround(quick ? 2 : 16)]) {
    const shade = shadeWith(context, [...ground, ...forest]);
    const { move } = await measure({
      move(turn) {
        shade.setSun(sunVector(1.7 * turn, 8));
        shade.upload();
      },
    });
    rows.push(
      row(forest.length ? 'Sun move, with a forest' : 'Sun move', move, '100 µs of GPU', median(move.gpu) <= 100),
    );
    shade.dispose();
  }
  return rows;
}

async function stillFrames(context: Context): Promise<Row> {
  const shade = shadeWith(context, tilesAround(2));
  const [sun, camera] = [sunVector(100, 8), [0.5, 1500.5, 0.5]];
  let worked = false;
  const frames = (count: number): void => {
    for (let frame = 0; frame < count; frame++) {
      shade.setSun(sun);
      shade.setCamera(camera);
      worked = shade.upload() || worked;
    }
  };
  const { still } = await context.measure({ still: () => frames(1) });
  const count = 20_000;
  const growths = Array.from({ length: 21 }, () => {
    const before = process.memoryUsage().heapUsed;
    frames(count);
    return Math.abs(process.memoryUsage().heapUsed - before) / count;
  });
  shade.dispose();
  const bytes = median(growths);
  return row(
    `Still frame: ${bytes.toFixed(1)} bytes allocated`,
    still,
    'no GPU work, no allocation',
    !worked && bytes < 1,
  );
}

/** At 300 m/s and 60 frames a second, a front of 16 tiles is due every 51 frames; they arrive spread over those. */
async function flight(context: Context): Promise<Row> {
  const ahead = tilesAround(context.quick ? 2 : 16);
  const shade = shadeWith(context, ahead);
  let written = 0;
  const fly: Timing = { main: [], gpu: [], passes: [] };
  const [frames, warmUp] = context.quick ? [3, 0] : [9000, 2000];
  for (let frame = 0; frame < frames; frame++) {
    const due: Tile[] = [];
    for (; written < (frame * 5 * 16) / 256; written++) due.push(tileAt(8 + (written >> 4), (written & 15) - 8));
    const encoder = context.device.createCommandEncoder();
    const start = performance.now();
    shade.setCamera([5 * frame, 1500, 0]);
    shade.setSun(sunVector(100 + frame / 100, 8));
    for (const tile of due) shade.write(tile);
    shade.upload(encoder);
    if (frame >= warmUp) fly.main.push(1000 * (performance.now() - start));
    context.device.queue.submit([encoder.finish()]);
    await context.device.queue.onSubmittedWorkDone();
  }
  const { dropped } = shade.stats.tiles;
  shade.dispose();
  return row(
    `Flying at 300 m/s, ${written} tiles arriving and ${dropped} dropped`,
    fly,
    '250 µs main p99',
    p99(fly.main) <= 250,
  );
}

async function jump(context: Context): Promise<Row> {
  const here = tilesAround(context.quick ? 2 : 26);
  const there = here.map((tile, i) => tileAt(tile.originX / 256 + 195, tile.originZ / 256, { trees: 400 - (i % 7) }));
  const shade = shadeWith(context, [...here, ...there]);
  const { leap } = await context.measure(
    {
      leap: {
        before: () => settle(shade),
        run(turn) {
          shade.setCamera([turn % 2 ? 0 : 50_000, 1500, 0]);
          shade.upload();
        },
      },
    },
    { rounds: 60, warmUp: 20 },
  );
  const mebibytes = shade.stats.bytes.tiles / 2 ** 20;
  shade.dispose();
  return row(
    `Jump of 50 km, ${mebibytes.toFixed(1)} MiB of tiles stored`,
    leap,
    '1 ms of each',
    Math.max(median(leap.main), median(leap.gpu)) <= 1000,
  );
}

async function millionTrees(context: Context): Promise<Row[]> {
  const count = context.quick ? 1000 : 1_000_000;
  const single = {
    ...tileAt(0, 0, { size: 4096, trees: 0 }),
    originX: -2048,
    originZ: -2048,
    canopies: pack(treesOn(-2048, -2048, 4096, count)),
  };
  const spread = tilesAround(16, { trees: 0 }).map((tile) => ({
    ...tile,
    canopies: pack(treesOn(tile.originX, tile.originZ, 256, Math.ceil(count / 256))),
  }));
  const rows: Row[] = [];
  for (const tiles of [[single], spread]) {
    const shade = shadeWith(context, tiles);
    const { plant } = await context.measure(
      {
        plant() {
          for (const tile of tiles) shade.write(tile);
          shade.upload();
        },
      },
      { rounds: 20 },
    );
    rows.push(row(`A million trees in ${tiles.length} tiles`, plant, '2 ms of GPU', median(plant.gpu) <= 2000));
    shade.dispose();
  }
  return rows;
}

async function start({ device, measure, quick }: Context): Promise<Row> {
  const tiles = tilesAround(4);
  const { first } = await measure(
    {
      first() {
        const shade = createFarShade(device, quick ? { cells: 64 } : {});
        for (const tile of tiles) shade.write(tile);
        shade.upload();
        shade.dispose();
      },
    },
    { rounds: 20 },
  );
  return row('Create, take in 16 tiles, dispose; pipelines already compiled', first);
}

/** What each kind of frame costs. */
export const changes: Suite = async (context) => {
  const rows = [...(await sunMoves(context)), await stillFrames(context), await flight(context), await jump(context)];
  table('What a change costs', [...rows, ...(await millionTrees(context)), await start(context)]);
  note('Main is the calls and the submit, but in flight the encoder is the host’s. GPU is the compute pass.');
};
