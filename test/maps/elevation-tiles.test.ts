import { createPlace, elevationTiles } from 'far-shade/maps';
import { describe, expect, test } from 'vitest';
import { served } from './served.ts';
import { lands, latitudeOf, longitudeOf } from './world.ts';

/** Four images meet here at every zoom from 8 on. */
const corner = createPlace({ latitude: latitudeOf(8, 90), longitude: longitudeOf(8, 135) });
const square = { originX: -1000, originZ: -1000, size: 2048, cells: 128 };

function setUp(behaviour = {}, options = {}) {
  const { url, log } = served(behaviour);
  const load = elevationTiles({ url, encoding: behaviour.encoding ?? 'terrarium', place: corner, ...options });
  const zooms = async () => [...new Set((await log()).asked.map((tile) => Number.parseInt(tile, 10)))];
  return { load, log, zooms };
}

/** NaN if any sample has no data. */
function worstError({ heights }, { originX, originZ, size, cells } = square, place = corner) {
  expect(heights.length).toBe((cells + 1) ** 2);
  return heights.reduce((worst, height, i) => {
    const [column, row] = [i % (cells + 1), Math.floor(i / (cells + 1))];
    const at = place.toGeographic({ x: originX + (column * size) / cells, z: originZ + (row * size) / cells });
    return Math.max(worst, Math.abs(height - lands.waves(at.latitude, at.longitude)));
  }, 0);
}

// Half a pixel out of place would be an error of about 2 m.
describe('heights', () => {
  test.each([
    [{}, 0.02],
    [{ side: 512 }, 0.02],
    [{ encoding: 'terrain-rgb' }, 0.07],
    [{ encoding: 'terrain-rgb', side: 512 }, 0.07],
  ])('are right everywhere, between four images too: %o', async (behaviour, tolerance) => {
    expect(worstError(await setUp(behaviour).load(square))).toBeLessThan(tolerance);
  });

  test.each([{ alpha: 1 }, { gamma: 1 }, { alpha: 1, gamma: 1 }])('are not altered by %o', async (behaviour) => {
    const [plain, odd] = await Promise.all([setUp().load(square), setUp(behaviour).load(square)]);
    expect(odd.heights.filter((height, i) => height !== plain.heights[i]).length).toBe(0);
  });

  test.each([
    { latitude: -16.8, longitude: 180 },
    { latitude: 65, longitude: -179.999 },
    { latitude: 0, longitude: 0 },
  ])('are right around %o', async (centre) => {
    const place = createPlace(centre);
    expect(worstError(await setUp({}, { place }).load(square), square, place)).toBeLessThan(0.05);
  });

  test('are right 1000 km from the place, for any number of cells', async () => {
    const far = { originX: 800e3, originZ: -600e3, size: 1500, cells: 99 };
    expect(worstError(await setUp().load(far), far)).toBeLessThan(0.05);
  });

  test('end where the map ends, and no image beyond it is asked for', async () => {
    const place = createPlace({ latitude: latitudeOf(0, 0), longitude: 20 });
    const { heights } = await setUp({}, { place }).load(square);
    expect([heights[0], heights.at(-1)].map(Number.isNaN)).toEqual([true, false]);
    const pole = setUp({}, { place: createPlace({ latitude: 90, longitude: 0 }) });
    expect(await pole.load(square)).toBeNull();
    expect(await pole.zooms()).toEqual([]);
  });
});

describe('zoom', () => {
  test('has pixels of about a cell, and one step less once images turn out twice as large', async () => {
    const [small, large] = [setUp(), setUp({ side: 512 })];
    await Promise.all([small.load(square), large.load(square)]);
    expect(await small.zooms()).toEqual([13]);
    expect((await large.log()).asked.map((tile) => tile.slice(0, 2))).toEqual(['13', '12', '12', '12', '12']);
  });

  test.each([
    [{ maxZoom: 11 }, 11],
    [{ minZoom: 14 }, 14],
  ])('keeps within %o', async (options, zoom) => {
    const { load, zooms } = setUp({}, options);
    expect(worstError(await load(square))).toBeLessThan(0.2);
    expect(await zooms()).toEqual([zoom]);
  });

  test('that would take thousands of images is refused before any is asked for', async () => {
    const { load, zooms } = setUp({}, { minZoom: 16 });
    await expect(load({ ...square, size: 16384 })).rejects.toMatchObject({ message: /minZoom/, permanent: true });
    expect(await zooms()).toEqual([]);
  });
});

describe('no data', () => {
  test('a missing image leaves its own ground out, and no more', async () => {
    const { load } = setUp({ endsAt: corner.longitude });
    const row = (await load(square)).heights.subarray(0, 129);
    expect([...row].map(Number.isNaN)).toEqual([...row].map((_, column) => square.originX + column * 16 > -6));
    expect(await load({ ...square, originX: 500 })).toBeNull();
  });

  test('an empty answer is a missing image', async () => {
    expect(await setUp({ always: 204 }).load(square)).toBeNull();
  });

  test.each([{ fill: '0' }, { fill: '0', encoding: 'terrain-rgb' }, { fill: 0xffffff }, { fill: 256 }])(
    'is what a filler colour means: %o',
    async (behaviour) => {
      expect((await setUp(behaviour).load(square)).heights.every(Number.isNaN)).toBe(true);
    },
  );
});

describe('requests', () => {
  test('squares share images, whether those have come or are on their way', async () => {
    const { load, log } = setUp({ delay: 30 });
    await Promise.all([load(square), load({ ...square, originX: -900 })]);
    await load({ ...square, originZ: -900 });
    expect((await log()).asked).toHaveLength(4);
  });

  test('a shared request goes on until its last caller aborts', async () => {
    const { load, log } = setUp({ always: 'hang' });
    const inOneImage = { originX: 100, originZ: 100, size: 256, cells: 16 };
    const callers = [new AbortController(), new AbortController()];
    const loads = callers.map(({ signal }) => load(inOneImage, signal).catch((error) => error.name));
    await expect.poll(log, { timeout: 20_000 }).toMatchObject({ open: 1 });
    callers[0].abort();
    expect(await loads[0]).toBe('AbortError');
    expect(await log()).toMatchObject({ open: 1, aborted: 0 });
    callers[1].abort();
    await expect.poll(log, { timeout: 20_000 }).toMatchObject({ open: 0, aborted: 1 });
  });

  test.each([
    [{ always: 503 }, /13\/\d+\/\d+\.png did not load: HTTP 503/, undefined],
    [{ always: 429 }, /HTTP 429/, undefined],
    [{ always: 'cut' }, /did not load/, undefined],
    [{ always: 'page' }, /expected a PNG or WebP image.*text\/html/, undefined],
    [{ always: 401 }, /refused: HTTP 401/, true],
    [{ side: 257 }, /257 × 257/, true],
  ])('%o fails with its cause, and without the key', async (behaviour, message, permanent) => {
    const error = await setUp({ ...behaviour, key: 'secret' })
      .load(square)
      .catch((error) => error);
    expect(error.message).toMatch(message);
    expect(error.message).not.toContain('secret');
    expect(error.permanent).toBe(permanent);
  });

  test('a server that never answers times out', async () => {
    await expect(setUp({ always: 'hang' }, { timeout: 100 }).load(square)).rejects.toThrow(/timed out/);
  });

  test.each([
    ['terrarium', 'terrain-rgb'],
    ['terrain-rgb', 'terrarium'],
  ])('%s images read as %s are an error that names the option', async (actual, encoding) => {
    await expect(setUp({ encoding: actual }, { encoding }).load(square)).rejects.toThrow(/encoding: read as/);
  });
});

test('bad options are refused at the call', () => {
  expect(() => setUp({}, { url: 'tiles/{z}/{x}.png' })).toThrow(/url.*\{y\}/);
  expect(() => setUp({}, { encoding: 'mapbox' })).toThrow(/encoding.*terrain-rgb.*mapbox/);
  expect(() => setUp({}, { place: { latitude: 1, longitude: 2 } })).toThrow(/place.*createPlace/);
  expect(() => setUp({}, { minZoom: 9, maxZoom: 8 })).toThrow(/maxZoom.*8/);
  expect(() => setUp({}, { maxzoom: 8 })).toThrow(/maxzoom/);
});
