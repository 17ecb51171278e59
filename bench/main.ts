import { parseArgs } from 'node:util';
import { openDawn } from './harness/dawn.js';
import {
  CLOCKS,
  type Context,
  type Grid,
  loadTerrain,
  measurer,
  note,
  quantile,
  type Suite,
  table,
} from './harness/index.js';

const core =
  (name: string): Suite =>
  async (context) =>
    (await import('./core/index.js')).suites[name](context);

// Loaded late, because engines read WebGPU's globals as they load.
const suites: Record<string, Suite> = {
  frames: async (context) => (await import('./frames/index.js')).frames(context),
  startup: async (context) => (await import('./frames/startup.js')).startup(context),
  demo: async (context) => (await import('./frames/demo.js')).demo(context),
  adapters: async (context) => (await import('./frames/engines/index.js')).adapters(context),
  intake: core('intake'),
  changes: core('changes'),
  wide: core('wide'),
  sources: core('sources'),
  soak: core('soak'),
  heightmaps: async () => table('Heightmap readers', await (await import('./heightmaps.js')).heightmaps()),
};

const USAGE = `npm run bench -- [suite…] [--only name,…] [--terrain FILE.f32] [--quick] [--bundle]
Suites: ${Object.keys(suites).join(', ')}. All run by default.`;

function readArguments() {
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: { quick: { type: 'boolean', default: false }, terrain: { type: 'string' }, only: { type: 'string' } },
    });
    const unknown = positionals.find((name) => !Object.hasOwn(suites, name));
    if (unknown) throw new Error(`There is no suite "${unknown}".`);
    return { ...values, names: positionals.length ? positionals : Object.keys(suites) };
  } catch (error) {
    console.error(`${(error as Error).message}\n${USAGE}`);
    process.exit(2);
  }
}

const { names, quick, terrain, only } = readArguments();
const { device, hardware, errors } = await openDawn();
const listed = only?.split(',') ?? [];
const offered = new Set<string>();
const speeds: number[] = [];
let grid: Grid | undefined;
const context: Context = {
  device,
  quick,
  flags: [...(quick ? ['--quick'] : []), ...(terrain ? ['--terrain', terrain] : [])],
  measure: measurer(device, quick, speeds),
  terrain: () => (grid ??= loadTerrain(terrain, quick)),
  pick(choices, usual = choices) {
    for (const name of choices) offered.add(name);
    const picked = choices.filter((name) => listed.includes(name));
    return picked.length ? picked : [...usual];
  },
};

console.log(`# far-shade benchmarks\n\n${hardware}\n\n${quick ? 'A quick run: its figures mean nothing.' : CLOCKS}`);
let failed = false;
for (const name of names) {
  note(`## ${name}`);
  const start = performance.now();
  try {
    await suites[name](context);
    await device.queue.onSubmittedWorkDone();
    if (errors.length) throw new Error(`${errors.length} GPU errors. The first: ${errors[0]}`);
    const slowest = Math.round((100 * quantile(speeds, 0.05)) / quantile(speeds, 0.95));
    const clock = speeds.length ? ` Before 19 samples in 20 the GPU ran at ${slowest}% of its best speed or more.` : '';
    note(`Took ${Math.round((performance.now() - start) / 1000)} s.${clock}`);
  } catch (error) {
    failed = true;
    note(`**Failed.** ${error instanceof Error ? error.stack : error}`);
  }
  errors.length = speeds.length = 0;
}
for (const name of listed.filter((each) => !offered.has(each))) {
  failed = true;
  note(`**Ignored:** \`--only ${name}\`. These suites take: ${[...offered].join(', ') || 'none'}.`);
}
// Dawn keeps the event loop alive.
process.stdout.write('', () => process.exit(+failed));
