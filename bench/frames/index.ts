import { type Context, figure, note, type Row, type Timing, table } from '../harness/index.js';
import { Memory } from '../harness/memory.js';
import { screenOf } from '../harness/three.js';
import { CONTENDERS, contender, type Name, sizesOf } from './contenders.js';
import { FOREST_REACH } from './forest.js';
import { bareLandscape, CHUNK, COARSE_STEP, forestOn, type Landscape, type View, viewsOf } from './landscape.js';
import { contenderRow, type Result, summarise, targetRows } from './report.js';
import { errorOf, SCORED, traceShots } from './score.js';
import { Stage, SUN_STEP } from './stage.js';

/** Degrees. From the timed view the sun is ahead, to one side and behind; both axes of the sweep get a turn. */
export const AZIMUTHS = [335, 80, 205];
const azimuthsOf = (quick: boolean): number[] => (quick ? AZIMUTHS.slice(0, 1) : AZIMUTHS);
const TREES = 100_000;
/** Enough for every cascade to be drawn. */
const FIRST_FRAMES = 4;

interface Entry {
  name: Name;
  stage: Stage;
  memory: Memory;
}

/** Compiles and uploads all that later frames need. */
function settle(stage: Stage, view: View): void {
  // three.js uploads a mesh when it is first drawn, and memory must not differ by what was culled.
  for (const mesh of stage.scene.children) mesh.frustumCulled = false;
  stage.look(view);
  stage.frame(0, 5);
  for (const mesh of stage.scene.children) mesh.frustumCulled = true;
  for (let frame = 0; frame < FIRST_FRAMES; frame++) stage.frame(frame * SUN_STEP, 5);
  // The sky takes several uploads to settle.
  while (stage.shadows.shade?.upload());
}

async function open({ device, quick }: Context, name: Name, landscape: Landscape, view: View): Promise<Entry> {
  let stage!: Stage;
  const memory = new Memory(device);
  await memory.count(async () => {
    stage = await Stage.open(device, screenOf(quick), landscape, (given) =>
      contender(name).setUp(given, sizesOf(quick)),
    );
    settle(stage, view);
  });
  return { name, stage, memory };
}

/** For each azimuth, every contender's timing. */
async function time({ measure, quick }: Context, entries: Entry[], view: View, elevation: number) {
  const timings: Record<string, Timing>[] = [];
  for (const { stage } of entries) stage.look(view);
  for (const azimuth of azimuthsOf(quick)) {
    const runs = entries.map(
      ({ name, stage }) => [name, (turn: number) => stage.frame(azimuth + turn * SUN_STEP, elevation)] as const,
    );
    timings.push(await measure(Object.fromEntries(runs), { gpu: 'together', rounds: 100, warmUp: 1, seconds: 1.3 }));
  }
  return timings;
}

/** `--only` takes the contenders' names, `bare`, `forest`, `5`, `10` and `45`: the sun's degrees. At 45 nearly all is lit. */
export async function frames(context: Context): Promise<void> {
  const { pick, quick } = context;
  const grid = context.terrain();
  const names = [...new Set<Name>(['none', ...pick(Object.keys(CONTENDERS) as Name[])])];
  const elevations = pick(['5', '10', '45']).map(Number);
  const views = viewsOf(grid);
  const bare = bareLandscape(grid);
  const targets: Row[] = [];

  const entries: Entry[] = [];
  for (const name of names) entries.push(await open(context, name, bare, views.ridge));

  for (const cover of pick(['bare', 'forest'])) {
    if (cover === 'forest') {
      const forest = forestOn(grid, views.ridge.eye, quick ? 500 : TREES);
      for (const { stage, memory } of entries) {
        await memory.count(() => {
          stage.add(forest);
          settle(stage, views.ridge);
        });
      }
    }
    const scoredViews = cover === 'forest' ? [] : quick ? [views.air] : Object.values(views);
    const shots = await traceShots(entries[0].stage, grid, scoredViews, azimuthsOf(quick), elevations);

    for (const elevation of elevations) {
      const scored = shots.filter((shot) => shot.elevation === elevation);
      const timings = await time(context, entries, views.ridge, elevation);
      const results: Result[] = [];
      for (const { name, stage, memory } of entries) {
        const isScored = scored.length > 0 && name !== 'control';
        const error = isScored ? await errorOf(stage, scored, contender(name).period ?? 1) : undefined;
        results.push({ name, bytes: memory.bytes, error, timings: timings.map((all) => all[name]) });
      }
      const summaries = summarise(results);
      const title = `${cover === 'bare' ? 'Bare' : 'Forest'}, ${elevation}°`;
      const count = results[0].timings.flatMap(({ gpu }) => gpu).length;
      table(`${title}: ${count} frames each`, summaries.map(contenderRow));
      targets.push(...targetRows(title, summaries));
    }
  }
  for (const { stage } of entries) stage.dispose();

  if (targets.length) table('Targets', targets);
  note(`- **Scene.** ${grid.name}, ${grid.width} × ${grid.height} samples, all drawn, in culled meshes of ${CHUNK}² cells. \
\`MeshStandardNodeMaterial\`, 1920 × 1080, no antialiasing, a still camera over a ridge that sees 20 km. The sun turns \
${SUN_STEP}° a frame. The forest is ${figure(TREES)} instanced trees of 24 triangles within ${FOREST_REACH / 1000} km. \
Coarser casters have 1/${COARSE_STEP ** 2} of the ground's triangles and 4 a tree. far-shade has its defaults, through \`attach\`. \
It leaves out the sun's BRDF on hidden pixels, and the peers are given that saving too.
- **Time.** Contenders are interleaved, one frame at a time. Figures are medians, averaged over ${AZIMUTHS.length} azimuths; under 100 frames, p99 is close to the worst frame. GPU time \
is time inside passes, far-shade's sweep among them. "Added" is the median difference from the same round's frame without \
shadows, with its 95% interval. Interleaving leaves the processor's caches cold, so every main-thread figure is higher than alone. "March" is all that the drawing gains: the vertex march, the sky and the per-pixel smoothstep, less that saving.
- **Error** is direct sunlight in the wrong place, as a share of the unshadowed sunlight, on ${SCORED.join(' × ')} pixels of the \
canvas, from a ridge, a valley and the air at each azimuth. The truth is the sun's disc, ray traced against the drawn triangles.
- **Trees are timed, not scored.** Shadow maps draw each tree's outline, and far-shade a dome on its grid: not the same picture.`);
}
