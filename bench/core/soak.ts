import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { createFarShade, type FarShade } from 'far-shade';
import { note, type Row, type Suite, seededRandom, sunVector, table } from '../harness/index.js';
import { settle, shadeWith, tileAt } from './tiles.js';

function memory(): Row {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  const { heapUsed, arrayBuffers, rss } = process.memoryUsage();
  return { 'Heap, MiB': heapUsed / 2 ** 20, 'Arrays, MiB': arrayBuffers / 2 ** 20, 'Process, MiB': rss / 2 ** 20 };
}

/** A million writes over 5,000 km, then a thousand lifetimes. It throws if the shade has drifted. */
export const soak: Suite = async (context) => {
  const { device, quick } = context;
  const steps = quick ? 4 : 19_532;
  const across = quick ? 2 : 52;
  // The ground repeats every 64 tiles along the flight, so that making it costs nothing.
  const patterns = Array.from({ length: 64 * across }, (_, i) =>
    tileAt(i % 64, Math.floor(i / 64), { cells: 32, trees: 30 }),
  );
  function writeFront(shade: FarShade, step: number): void {
    for (let row = 0; row < across; row++) {
      const tile = patterns[64 * row + (step % 64)];
      const [dx, dz] = [256 * step - tile.originX, -128 * across];
      const canopies = (tile.canopies as { x: number; z: number; r: number }[]).map(({ x, z, r }) => ({
        x: x + dx,
        z: z + dz,
        r,
      }));
      shade.write({ ...tile, originX: 256 * step, originZ: tile.originZ + dz, canopies });
    }
  }
  const cameraAt = (step: number): number[] => [256 * (step - 10), 1500, 0];

  const flown = shadeWith(context, []);
  const rows: Row[] = [];
  for (let step = 0; step < steps; step++) {
    writeFront(flown, step);
    flown.setCamera(cameraAt(step));
    flown.setSun(sunVector(step / 20, 12 + 10 * Math.sin(step / 500)));
    flown.upload();
    if (step % 16 === 0) await device.queue.onSubmittedWorkDone();
    if ((step + 1) % (steps / 4) === 0) {
      const { bytes, tiles } = flown.stats;
      rows.push({
        After: `${(step + 1) * across} writes, ${Math.round(0.256 * step)} km`,
        ...memory(),
        'GPU, MiB': (bytes.fixed + bytes.store) / 2 ** 20,
        Dropped: tiles.dropped,
      });
    }
  }

  const fresh = shadeWith(context, [], { tileBudget: 120 * 2 ** 20 });
  for (let step = Math.max(steps - 160, 0); step < steps; step++) writeFront(fresh, step);
  const random = seededRandom(1);
  const points = Array.from({ length: 30_000 }, (_, i) =>
    i % 3 === 1 ? 0 : cameraAt(steps - 1)[i % 3] + 10_000 * (random() - 0.5),
  );
  const [a, b] = await Promise.all(
    [flown, fresh].map((shade) => {
      shade.setCamera(cameraAt(steps - 1));
      shade.setSun(sunVector(250, 6));
      settle(shade);
      return shade.probe(points);
    }),
  );
  const gaps = (['ground', 'hill', 'canopy', 'sky'] as const).map((field) => {
    const widest = a[field].reduce(
      (most, value, i) => (Object.is(value, b[field][i]) ? most : Math.max(most, Math.abs(value - b[field][i]))),
      0,
    );
    if (!(widest <= 0.02)) throw new Error(`After the flight, ${field} differs from a fresh far shade's by ${widest}.`);
    return `${field} ${widest.toFixed(4)}`;
  });
  flown.dispose();
  fresh.dispose();

  const cycles = quick ? 2 : 1000;
  for (let cycle = 1; cycle <= cycles; cycle++) {
    const shade = createFarShade(device, quick ? { cells: 64 } : {});
    shade.write(patterns[0]);
    shade.upload();
    await shade.probe([0, 0, 0]);
    shade.dispose();
    if (cycle % (cycles / 2) === 0) rows.push({ After: `${cycle} cycles of create and dispose`, ...memory() });
  }
  table('Memory', rows);
  note(`Widest differences from a fresh far shade, at 10,000 points: ${gaps.join(', ')}.`);
};
