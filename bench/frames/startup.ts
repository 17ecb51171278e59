import { execFileSync } from 'node:child_process';
import { type Context, figure, median, note, table, verdict } from '../harness/index.js';
import { screenOf } from '../harness/three.js';
import { contender, type Name, sizesOf } from './contenders.js';
import { bareLandscape, viewsOf } from './landscape.js';
import { Stage } from './stage.js';

const NAMES: Name[] = ['none', 'far-shade'];
const PROCESSES = 2;
const TARGET_MS = 50;

/** Milliseconds of the main thread. `compiling` is a part of the other two. */
interface Start {
  setUp: number;
  frame: number;
  compiling: number;
}

async function firstFrame({ device, quick, terrain }: Context, name: Name): Promise<Start> {
  const start: Start = { setUp: 0, frame: 0, compiling: 0 };
  function timed<T>(part: keyof Start, work: () => T): T {
    const from = performance.now();
    const result = work();
    start[part] += performance.now() - from;
    return result;
  }
  for (const call of ['createShaderModule', 'createComputePipeline', 'createRenderPipeline'] as const) {
    const compile = device[call].bind(device) as (descriptor: unknown) => unknown;
    Object.assign(device, { [call]: (descriptor: unknown) => timed('compiling', () => compile(descriptor)) });
  }
  const stage = await Stage.open(device, screenOf(quick), bareLandscape(terrain()), (given) => {
    const shadows = timed('setUp', () => contender(name).setUp(given, sizesOf(quick)));
    return { ...shadows, add: (landscape) => timed('setUp', () => shadows.add?.(landscape)) };
  });
  stage.look(viewsOf(terrain()).ridge);
  timed('frame', () => stage.frame(80, 10));
  return start;
}

/** Runs this same bundle again for each sample, so that no compiler or cache is warm. */
export async function startup(context: Context): Promise<void> {
  const sampled = process.env.BENCH_FIRST_FRAME as Name | undefined;
  if (sampled) return console.log(JSON.stringify(await firstFrame(context, sampled)));

  const sample = (name: Name): Start => {
    const caches = { __GL_SHADER_DISK_CACHE: '0', MESA_SHADER_CACHE_DISABLE: 'true' };
    const env = { ...process.env, ...caches, BENCH_FIRST_FRAME: name };
    const output = execFileSync(process.execPath, [process.argv[1], 'startup', ...context.flags], { env });
    return JSON.parse(/^\{.*\}$/m.exec(`${output}`)?.[0] ?? '');
  };
  const rounds = Array.from({ length: context.quick ? 1 : PROCESSES }, () => NAMES.map(sample));
  const of = (index: number, part: (start: Start) => number): number => median(rounds.map((all) => part(all[index])));
  const added = (index: number, part: (start: Start) => number): number => of(index, part) - of(0, part);
  const whole = ({ setUp, frame }: Start): number => setUp + frame;
  const script = (start: Start): number => whole(start) - start.compiling;
  table(
    'From nothing to the first frame in three.js, cold: ms of main thread',
    NAMES.map((name, index) => ({
      Shadows: contender(name).label,
      'set-up, with all tiles': of(index, ({ setUp }) => setUp),
      'first frame': of(index, ({ frame }) => frame),
      'of both, compiling': of(index, ({ compiling }) => compiling),
      added: added(index, whole),
      'added, less compiling': added(index, script),
    })),
  );
  const [all, own] = [whole, script].map((part) => added(NAMES.indexOf('far-shade'), part));
  note(`Dawn in Node compiles shaders on the main thread; a browser does so in its GPU process. Against ${TARGET_MS} ms, \
far-shade adds ${figure(own)} ms without compiling (${verdict(own <= TARGET_MS)}) and ${figure(all)} ms with it \
(${verdict(all <= TARGET_MS)}).`);
}
