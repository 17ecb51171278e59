import { streamTerrain } from 'far-shade/maps';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** The part of a far shade that a stream talks to, with the default windows. It keeps what is written. */
function recordingShade() {
  const life = new AbortController();
  const listeners = new Map();
  const keyOf = ({ originX, originZ, size }) => `${originX} ${originZ} ${size}`;
  let camera = [0, 0];
  return {
    tiles: new Map(),
    signal: life.signal,
    stats: { tiles: { dropped: 0 } },
    get windows() {
      return [4, 16, 64].map((cellSize) => {
        const [originX, originZ] = camera.map((at) => (Math.round(at / (32 * cellSize)) - 16) * 32 * cellSize);
        return { originX, originZ, size: 1024 * cellSize, cellSize };
      });
    },
    centreOn() {},
    setCamera([x, , z]) {
      camera = [x, z];
    },
    onWindows(listener) {
      listeners.set(listener, '');
      return () => listeners.delete(listener);
    },
    upload() {
      for (const [listener, heard] of listeners) {
        listeners.set(listener, JSON.stringify(this.windows));
        if (heard !== listeners.get(listener)) listener(this.windows);
      }
    },
    write(tile) {
      if (life.signal.aborted || !tile.heights) throw new Error('heights: refused');
      this.tiles.set(keyOf(tile), tile);
    },
    remove(area) {
      this.tiles.delete(keyOf(area));
    },
    dispose: () => life.abort(new Error('disposed')),
  };
}

/** `answer(request, tries)` is called after `delay` ms. */
function setUp(options = {}, answer = () => ({ heights: [] }), delay = 10) {
  const shade = recordingShade();
  const calls = [];
  const flight = { now: 0, most: 0 };
  const tries = new Map();
  const loadTile = async (request, signal) => {
    const key = `${request.level}/${request.x}/${request.z}`;
    tries.set(key, (tries.get(key) ?? 0) + 1);
    calls.push({ ...request, signal, time: Date.now() });
    flight.most = Math.max(flight.most, ++flight.now);
    await new Promise((resolve) => setTimeout(resolve, delay));
    flight.now--;
    return answer(request, tries.get(key));
  };
  const stream = streamTerrain(shade, loadTile, options);
  const moveTo = (x, z) => {
    shade.setCamera([x, 0, z]);
    shade.upload();
  };
  return { shade, stream, calls, flight, moveTo };
}

const wait = (milliseconds = 1000) => vi.advanceTimersByTimeAsync(milliseconds);
const isFirst = ({ level, x, z }) => level === 0 && x === 0 && z === 0;

function expectWindowsFilled(shade) {
  for (const { originX, originZ, size, cellSize } of shade.windows) {
    const tiles = [...shade.tiles.values()].filter((tile) => tile.size / tile.cells === cellSize);
    const shared = (from, other, span) => Math.max(0, Math.min(from + size, other + span) - Math.max(from, other));
    const areas = tiles.map((t) => shared(originX, t.originX, t.size) * shared(originZ, t.originZ, t.size));
    expect(areas.reduce((sum, area) => sum + area, 0)).toBe(size ** 2);
  }
}

describe('what is loaded', () => {
  test('every window is filled on all sides at its own resolution, coarse first and then near first', async () => {
    const { shade, stream, calls } = setUp();
    shade.setCamera([-70300, 0, 5e6]);
    await Promise.all([stream.ready(), wait()]);
    expectWindowsFilled(shade);
    expect(calls).toHaveLength(shade.tiles.size);
    const order = calls.map(({ level }) => level);
    expect(order).toEqual(order.toSorted((a, b) => b - a));
    expect(calls.find(({ level }) => level === 0)).toMatchObject({ x: -69, z: 4882, originX: -70656, size: 1024 });
  });

  test("a host's quadtree is asked for its own tiles, inside its bounds, and may answer with trees", async () => {
    const bounds = { originX: 100, originZ: -50, size: [9600, 4800] };
    const options = { tileSize: 300, tileCells: 30, maxLevel: 2, origin: [100, -50], bounds };
    const answer = { heights: [], cells: 15, canopies: [{ x: 1, z: 2, r: 3 }] };
    const { shade, calls } = setUp(options, () => answer);
    await wait();
    const count = (level) => calls.filter((call) => call.level === level).length;
    expect([0, 1, 2, 3].map(count)).toEqual([7 * 7, 14 * 8, 8 * 4, 0]);
    expect(shade.tiles.get('1300 1150 1200')).toEqual({ originX: 1300, originZ: 1150, size: 1200, ...answer });
  });

  test('a long flight keeps a bounded number of tiles, and the way back is filled again', async () => {
    const { shade, moveTo } = setUp();
    for (let leg = 0; leg <= 400; leg++) {
      moveTo(leg * 700, leg * -450);
      await wait(100);
      expect(shade.tiles.size).toBeLessThanOrEqual(3 * 36);
    }
    moveTo(0, 0);
    await wait();
    expectWindowsFilled(shade);
    expect(vi.getTimerCount()).toBe(0);
  });

  test('a camera that rocks to and fro loads nothing twice', async () => {
    const { calls, moveTo } = setUp();
    for (let swing = 0; swing < 10; swing++) {
      moveTo(swing % 2 ? 100 : -100, 0);
      await wait();
    }
    expect(new Set(calls.map(({ level, x, z }) => `${level}/${x}/${z}`)).size).toBe(calls.length);
  });

  test('once the store has dropped tiles, those that come further into a window are loaded again', async () => {
    const { shade, calls, moveTo } = setUp();
    moveTo(640, 0);
    await wait();
    calls.length = 0;
    shade.stats.tiles.dropped++;
    moveTo(760, 0);
    await wait();
    expect(calls.map(({ level, x }) => [level, x])).toEqual(Array(4).fill([0, 2]));
  });

  test('waiting for another place without drawing it does not leave the drawn one empty', async () => {
    const { shade, stream, moveTo } = setUp();
    await wait();
    moveTo(0, 0);
    shade.setCamera([1e6, 0, 0]);
    await Promise.all([stream.ready(), wait()]);
    moveTo(0, 0);
    await wait();
    expectWindowsFilled(shade);
  });
});

describe('requests', () => {
  test('are bounded, and after a jump the stale ones are aborted and never written', async () => {
    const { shade, calls, flight, moveTo } = setUp({ concurrency: 4 });
    await wait(5);
    moveTo(1e6, 0);
    expect(calls.map(({ signal }) => signal.aborted)).toEqual([true, true, true, true]);
    await wait();
    expect(flight.most).toBe(4);
    expect([...shade.tiles.values()].filter(({ originX }) => originX < 9e5)).toEqual([]);
    expectWindowsFilled(shade);
  });

  test('are retried after doubling waits, and a success is no error', async () => {
    const onError = vi.fn();
    const flaky = (request, tries) => (isFirst(request) && tries < 4 ? Promise.reject('busy') : { heights: [] });
    const { stream, calls } = setUp({ onError }, flaky);
    await Promise.all([stream.ready(), wait(5000)]);
    const times = calls.filter(isFirst).map(({ time }) => time);
    expect(times.slice(1).map((time, i) => Math.floor((time - times[i]) / 100))).toEqual([5, 10, 20]);
    expect(onError).not.toHaveBeenCalled();
  });

  test('that keep failing are reported once, reject ready, and heal when the server is back', async () => {
    const onError = vi.fn();
    const down = (request, tries) => (isFirst(request) && tries < 4 ? Promise.reject('down') : { heights: [] });
    const { stream } = setUp({ onError, retries: 1 }, down);
    await Promise.all([expect(stream.ready()).rejects.toThrow('1 of 48 tiles failed: down'), wait(2000)]);
    expect(stream.progress).toEqual({ needed: 48, loaded: 47, missing: 0, failed: 1, pending: 0 });
    await wait(60_000);
    await Promise.all([stream.ready(), wait()]);
    expect(onError.mock.calls).toMatchObject([[{ message: 'down' }, { level: 0, x: 0, z: 0 }]]);
  });

  test.each([
    ['a permanent error', () => Promise.reject(Object.assign(new Error('no key'), { permanent: true }))],
    ['a tile that write refuses', () => ({})],
  ])('%s is not retried, and goes to the console once if nobody listens', async (_, answer) => {
    const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
    const { stream, calls } = setUp({}, answer);
    await wait(100_000);
    expect([calls.length, stream.progress.failed, logged.mock.calls.length]).toEqual([48, 48, 1]);
    logged.mockRestore();
  });

  test('a missing tile is no data and no error, and progress counts up to the end', async () => {
    const reports = [];
    const onProgress = (progress) => reports.push(progress);
    const { shade, stream, calls } = setUp({ onProgress }, ({ x }) => (x < 0 ? null : { heights: [] }));
    await Promise.all([stream.ready(), wait(100_000)]);
    expect([calls.length, shade.tiles.size]).toEqual([48, 24]);
    expect(reports[0]).toMatchObject({ needed: 48, pending: 48 });
    expect(reports.at(-1)).toEqual({ needed: 48, loaded: 24, missing: 24, failed: 0, pending: 0 });
  });
});

test.each([
  ['stop', ({ stream }) => stream.stop(), /stopped/],
  ['dispose', ({ shade }) => shade.dispose(), /disposed/],
])('%s aborts requests and retries, rejects ready, and leaves nothing running', async (_, end, reason) => {
  const onError = vi.fn();
  const running = setUp({ onError }, ({ x }) => (x < 0 ? Promise.reject('busy') : { heights: [] }));
  const { shade, stream, calls, moveTo } = running;
  const rejected = expect(stream.ready()).rejects.toThrow(reason);
  await wait(15);
  const written = shade.tiles.size;
  end(running);
  moveTo(1e6, 0);
  await Promise.all([rejected, wait(100)]);
  expect(calls.slice(6).map(({ signal }) => signal.aborted)).toEqual(Array(6).fill(true));
  expect([shade.tiles.size, vi.getTimerCount(), onError.mock.calls.length]).toEqual([written, 0, 0]);
  await expect(stream.ready()).rejects.toThrow(reason);
});

test('bad input is refused at the call', () => {
  expect(() => streamTerrain(recordingShade(), 'tiles/{z}/{x}/{y}.png')).toThrow(/loadTile.*function/);
  expect(() => streamTerrain({}, () => null)).toThrow(/shade.*far shade/);
  expect(() => setUp({ concurency: 2 })).toThrow(/concurency/);
  expect(() => setUp({ concurrency: 0 })).toThrow(/concurrency.*0/);
  expect(() => setUp({ tileSize: -1 })).toThrow(/tileSize.*positive.*-1/);
  expect(() => setUp({ bounds: { originX: 0, originZ: 0 } })).toThrow(/size.*undefined/);
  expect(() => setUp({ tileSize: 64, maxLevel: 0 })).toThrow(/maxLevel.*at most 16384 tiles/);
});
