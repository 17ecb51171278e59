import { createPlace, elevationTiles, streamTerrain, towardSun } from 'far-shade/maps';
import { expect, onTestFinished, test, vi } from 'vitest';
import { shadeFor } from '../support/gpu.ts';
import { served } from './served.ts';
import { ecef, lands, latitudeOf, longitudeOf } from './world.ts';

/** Windows of 2, 8 and 33 km. */
const WIDE = { cellSize: 16 };
/** The ridge's top begins 7,250 m east of here and stands 7.85° high. */
const plain = createPlace({ latitude: 46.8, longitude: 9 });

function streamFrom(shade, place, behaviour, options = {}) {
  const { url, log } = served(behaviour);
  return { log, stream: streamTerrain(shade, elevationTiles({ url, encoding: 'terrarium', place }), options) };
}

async function show(shade, stream, camera) {
  shade.setCamera(camera);
  await stream.ready();
  shade.upload();
}

async function hillUnder(shade, sun, point) {
  shade.setSun(sun);
  shade.upload();
  return (await shade.probe(point)).hill[0];
}

/** Points on the atlas's own grid, `step` metres apart. NaN if any of them has no ground. */
async function worstError(shade, heightAt, [x, z], reach, step) {
  const points = [];
  for (let dz = -reach; dz <= reach; dz += step) {
    for (let dx = -reach; dx <= reach; dx += step) points.push([x + dx, 0, z + dz]);
  }
  const { ground } = await shade.probe(points.flat());
  return points.reduce((worst, [x, , z], i) => Math.max(worst, Math.abs(ground[i] - heightAt(x, z))), 0);
}

/** Bumps that only the finest level can show. */
const bumps = (x, z) => 10 * Math.sin(x / 5) * Math.cos(z / 7);

function loadBumps({ originX, originZ, size, cells }) {
  const at = (index) => (index * size) / cells;
  const heightOf = (_, i) => bumps(originX + at(i % (cells + 1)), originZ + at(Math.floor(i / (cells + 1))));
  return { heights: Float32Array.from({ length: (cells + 1) ** 2 }, heightOf) };
}

test('a slow, failing server still gives every height, across images and tiles, within the bound on requests', async () => {
  const place = createPlace({ latitude: latitudeOf(8, 90), longitude: longitudeOf(8, 135) });
  const shade = shadeFor(WIDE);
  const onError = vi.fn();
  const options = { concurrency: 3, retries: 12, retryDelay: 1, onError };
  const { stream, log } = streamFrom(shade, place, { delay: 15, faults: '500,cut' }, options);
  await show(shade, stream, [0, 2000, 0]);
  const heightAt = (x, z) => lands.waves(...Object.values(place.toGeographic({ x, z })));
  expect(await worstError(shade, heightAt, [0, 0], 320, 16)).toBeLessThan(0.06);
  expect(await worstError(shade, heightAt, [0, 0], 12288, 512)).toBeLessThan(3);
  expect(shade.stats.levels.map(({ written }) => written)).toEqual([1, 1, 1]);
  expect((await log()).mostOpen).toBeLessThanOrEqual(3);
  expect(onError).not.toHaveBeenCalled();
});

test('a ridge 7 km away casts a shadow of its true length', async () => {
  const shade = shadeFor(WIDE);
  await show(shade, streamFrom(shade, plain, { land: 'ridge' }).stream, [0, 502, 0]);
  expect(await hillUnder(shade, towardSun(90, 7), [0, 500, 0])).toBe(0);
  expect(await hillUnder(shade, towardSun(90, 8.5), [0, 500, 0])).toBe(1);
  expect(await hillUnder(shade, towardSun(270, 7), [0, 500, 0])).toBe(1);
});

test('an Earth-centred scene has the same shadow, 40 km from the place too', async () => {
  const shade = shadeFor({ ...WIDE, planetRadius: 6371000 });
  const { stream } = streamFrom(shade, plain, { land: 'ridge' });
  for (const latitude of [46.8, 47.16]) {
    const point = ecef({ latitude, longitude: 9 }, 500);
    shade.setFrame(plain.earthFrame(point));
    await show(shade, stream, point);
    expect(await hillUnder(shade, plain.earthSun(90, 7), point)).toBe(0);
    expect(await hillUnder(shade, plain.earthSun(90, 8.5), point)).toBe(1);
  }
});

test('where the server answers 404 there is no ground and no shade', async () => {
  const coast = createPlace({ latitude: 46.8, longitude: longitudeOf(8, 135) });
  const shade = shadeFor(WIDE);
  const { stream } = streamFrom(shade, coast, { endsAt: coast.longitude });
  await show(shade, stream, [0, 2000, 0]);
  const { ground } = await shade.probe([-32, 0, 0, 32, 0, 0]);
  expect([...ground].map(Number.isNaN)).toEqual([false, true]);
  expect(await hillUnder(shade, towardSun(90, 25), [-32, ground[0], 0])).toBe(1);
  expect(stream.progress).toMatchObject({ failed: 0, pending: 0 });
  expect(stream.progress.missing).toBeGreaterThan(0);
});

test('dispose aborts the requests that the server is sitting on', async () => {
  const shade = shadeFor(WIDE);
  const { stream, log } = streamFrom(shade, plain, { always: 'hang' });
  const ready = stream.ready();
  await expect.poll(async () => (await log()).open, { timeout: 20_000 }).toBeGreaterThan(0);
  shade.dispose();
  await expect(ready).rejects.toThrow(/dispose/);
  await expect.poll(log, { timeout: 20_000 }).toMatchObject({ open: 0 });
});

test("a flight leaves no tiles behind but the host's own", async () => {
  const shade = shadeFor();
  shade.write({ originX: 8, originZ: 8, size: 2, cells: 1, heights: [77, 77, 77, 77] });
  const stream = streamTerrain(shade, loadBumps);
  for (let leg = 0; leg < 12; leg++) {
    await show(shade, stream, [leg * leg * 90, 0, leg * -300]);
    expect(shade.stats.tiles.stored).toBeLessThanOrEqual(3 * 36 + 1);
  }
  await show(shade, stream, [0, 0, 0]);
  expect(shade.stats.tiles.dropped).toBe(0);
  expect((await shade.probe([8, 0, 8])).ground[0]).toBeCloseTo(77, 1);
});

test('ground comes back at full resolution although the store can hold only a few tiles', async () => {
  const shade = shadeFor({ tileBudget: 2 ** 16 });
  const stream = streamTerrain(shade, loadBumps, { tileCells: 64 });
  for (const x of [0, 128, 256, 384, 128, 20000, 0, -128]) {
    await show(shade, stream, [x, 0, 0]);
    expect(await worstError(shade, bumps, [x, 0], 80, 4)).toBeLessThan(0.05);
  }
  expect(shade.stats.tiles.dropped).toBeGreaterThan(0);
});

test('without a camera the windows rest on the bounds, and do not chase the tiles', async () => {
  const shade = shadeFor();
  const loadTile = vi.fn(loadBumps);
  const stream = streamTerrain(shade, loadTile, { bounds: { originX: 8192, originZ: 0, size: 4096 } });
  for (let frame = 0; frame < 3; frame++) {
    await stream.ready();
    shade.upload();
  }
  expect(loadTile).toHaveBeenCalledTimes(stream.progress.needed);
  expect(await worstError(shade, bumps, [10240, 2048], 80, 4)).toBeLessThan(0.05);
});

test('streaming works in a worker', async () => {
  const worker = new Worker(new URL('./streaming-worker.ts', import.meta.url), { type: 'module' });
  onTestFinished(() => worker.terminate());
  worker.postMessage({ url: served().url, latitude: 46.8, longitude: 9 });
  const { data } = await new Promise((resolve, reject) =>
    Object.assign(worker, { onmessage: resolve, onerror: reject }),
  );
  expect(data).toEqual({ ground: expect.closeTo(lands.waves(46.8, 9), 1), error: undefined });
});
