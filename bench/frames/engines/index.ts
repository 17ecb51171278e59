import { tile, towardSunAt, trees } from '../../../demo/examples/terrain.js';
import { TextureCanvas } from '../../harness/canvas.js';
import {
  type Contender,
  type Context,
  differences,
  figure,
  median,
  medianMargin,
  note,
  p99,
  type Row,
  table,
} from '../../harness/index.js';
import { MATERIALS, type Setting } from './engine.js';

const ENGINES = {
  three: () => import('./three.js'),
  babylon: () => import('./babylon.js'),
  playcanvas: () => import('./playcanvas.js'),
};
type Engine = keyof typeof ENGINES;

const BOXES = 200;
/** When the examples' sun is lowest. */
const DUSK = 7.5 * Math.PI;

/** A scene that has settled, and the light in its picture. */
async function open(engine: Engine, setting: Omit<Setting, 'canvas'>, frames: number, errors: string[]) {
  const canvas = new TextureCanvas(128, 72);
  const running = await (await ENGINES[engine]()).start({ ...setting, canvas });
  running.device.addEventListener('uncapturederror', ({ error }) => errors.push(error.message));
  running.shade?.write(tile);
  for (let frame = 0; frame < frames; frame++) {
    running.frame(towardSunAt(DUSK));
    await running.device.queue.onSubmittedWorkDone();
  }
  const light = (await canvas.pixels()).reduce((sum, byte, i) => sum + (i % 4 === 1 ? byte : 0), 0);
  return { ...running, light };
}

async function rowsFor({ device, quick, measure }: Context, engine: Engine, count: number): Promise<Row[]> {
  const errors: string[] = [];
  const boxes = trees.slice(0, count);
  const frames = quick ? 3 : 20;
  const plain = await open(engine, { device, boxes }, frames, errors);
  const shaded = await open(
    engine,
    { device, boxes, options: quick ? { cells: 64, cellSize: 32 } : {} },
    frames,
    errors,
  );
  if (!(shaded.light > 0 && shaded.light < 0.9 * plain.light)) {
    throw new Error(`${engine} shows no shade: its light is ${shaded.light} with far-shade, ${plain.light} without.`);
  }
  const rows: Row[] = [];
  for (const [sun, pace] of Object.entries({ still: 0, moving: 1 / 60 })) {
    const contender = (running: typeof plain): Contender => ({
      before: () => Promise.all([plain, shaded].map((each) => each.device.queue.onSubmittedWorkDone())),
      run: (turn) => running.frame(towardSunAt(DUSK + turn * pace)),
    });
    const plan = { gpu: 'none', rounds: 300, warmUp: 20, seconds: 0.4 } as const;
    const timings = await measure({ plain: contender(plain), shaded: contender(shaded) }, plan);
    const added = differences(timings.shaded.main, timings.plain.main);
    rows.push({
      Engine: engine,
      meshes: count + 1,
      sun,
      'without, µs': median(timings.plain.main),
      'with, µs': median(timings.shaded.main),
      'with, p99': p99(timings.shaded.main),
      'added, µs': `${figure(Math.round(median(added)))} ± ${Math.ceil(medianMargin(added))}`,
    });
  }
  for (const running of [plain, shaded]) {
    running.shade?.dispose();
    running.dispose();
  }
  if (errors.length) throw new Error(`${engine}: ${errors[0]}`);
  return rows;
}

/** `--only` takes the engines. */
export async function adapters(context: Context): Promise<void> {
  const rows: Row[] = [];
  try {
    for (const engine of context.pick(Object.keys(ENGINES) as Engine[])) {
      rows.push(...(await rowsFor(context, engine, context.quick ? 10 : BOXES)));
    }
  } finally {
    table('Main thread for a frame, without far-shade and with `attach`', rows);
  }
  note(`Meshes share ${MATERIALS} materials. "Added" is the median of paired differences, with its 95% interval.`);
}
