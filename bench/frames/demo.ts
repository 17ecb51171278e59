import { demoScene } from '../demo-scene.js';
import { type Context, columns, note, table } from '../harness/index.js';
import { openRenderer, screenOf } from '../harness/three.js';

/** `--only` takes other modes. Each generates the terrain anew, which takes seconds. */
export async function demo({ device, quick, measure, pick }: Context): Promise<void> {
  const runs: Record<string, (turn: number) => void> = {};
  const renderers = [];
  for (const mode of pick(['none', 'far-shade', 'cascades'] as const, ['far-shade'])) {
    const renderer = await openRenderer(device, screenOf(quick));
    const scene = await demoScene(renderer, mode);
    renderers.push(renderer);
    runs[mode] = (turn) => scene.frame(turn / 60);
  }
  const timings = await measure(runs, { gpu: 'together', warmUp: 10, seconds: 1.5 });
  table(
    'The demo, 1920 × 1080',
    Object.entries(timings).map(([mode, timing]) => ({ Shadows: mode, ...columns(timing, 'ms') })),
  );
  note('The opening view, with all its terrain loaded.');
  for (const renderer of renderers) renderer.dispose();
}
