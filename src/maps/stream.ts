import { between, checkFunction, checkNames, refuse, whole } from '../checks.js';
import type { FarShade, LevelWindow, Pair, Tile } from '../index.js';
import { createQuadtree, type QuadtreeOptions, type TileRequest } from './quadtree.js';

/** What fills the requested square. */
export interface LoadedTile extends Pick<Tile, 'heights' | 'canopies'> {
  /** Default: the request's. */
  cells?: Pair;
}

/**
 * Loads one tile, or answers `null` where there is none. `signal` aborts once the tile is no longer wanted.
 * A failure is tried again, unless its error has `permanent: true`.
 */
export type LoadTile = (
  request: TileRequest,
  signal: AbortSignal,
) => LoadedTile | null | undefined | PromiseLike<LoadedTile | null | undefined>;

/** Tiles that the windows need where they now stand. `needed` is the sum of the others. */
export interface StreamProgress {
  needed: number;
  loaded: number;
  missing: number;
  failed: number;
  pending: number;
}

export interface StreamOptions extends QuadtreeOptions {
  /** The most calls of `loadTile` in flight. Default 6. */
  concurrency?: number;
  /** Further tries before a tile counts as failed. After that it is tried every 30 s. Default 3. */
  retries?: number;
  /** Milliseconds before the first retry. Each further one waits twice as long. Default 500. */
  retryDelay?: number;
  /** Called whenever `progress` has changed. */
  onProgress?: (progress: StreamProgress) => void;
  /** Called once for each tile that fails. Without it, the stream's first failure goes to the console. */
  onError?: (error: Error, request: TileRequest) => void;
}

export interface TerrainStream {
  /** Counts of tiles. */
  readonly progress: StreamProgress;
  /**
   * Resolves when everything needed around the camera, as last set, has been written: the next `upload` shows it.
   * Rejects once nothing is pending if some tiles have failed, and at once if the stream stops.
   */
  ready(): Promise<void>;
  /** Aborts all requests and makes no more. What has been written stays. */
  stop(): void;
}

interface Entry {
  request: TileRequest;
  state: 'pending' | 'loaded' | 'missing' | 'failed';
  /** Whether it should be loaded as soon as there is room. */
  due: boolean;
  failures: number;
  error?: Error;
  /** Ends its request, or its wait for a retry. */
  cancel?: () => void;
  /** `stats.tiles.dropped` as last seen before it was written; undefined if it has not been. */
  droppedAtWrite?: number;
}

const LONGEST_DELAY = 30_000;
const OPTION_NAMES: (keyof StreamOptions)[] = [
  'concurrency',
  'retries',
  'retryDelay',
  'onProgress',
  'onError',
  'tileSize',
  'tileCells',
  'maxLevel',
  'origin',
  'bounds',
];

/** Keeps a far shade filled with the terrain on every side of its camera, until `stop` or `dispose`. */
export function streamTerrain(shade: FarShade, loadTile: LoadTile, options: StreamOptions = {}): TerrainStream {
  if (!shade?.onWindows) refuse('shade', 'a far shade', shade);
  checkFunction('loadTile', loadTile);
  checkNames('streamTerrain options', options, OPTION_NAMES);
  const concurrency = whole('concurrency', options.concurrency ?? 6, 1, 1024);
  const retries = whole('retries', options.retries ?? 3, 0, 100);
  const retryDelay = between('retryDelay', options.retryDelay ?? 500, 0, LONGEST_DELAY);
  const { onProgress = () => {}, onError = logFirstError() } = options;
  checkFunction('onProgress', onProgress);
  checkFunction('onError', onError);
  let windows: readonly LevelWindow[] = shade.windows;
  const quadtree = createQuadtree(options, windows);

  const entries = new Map<string, Entry>();
  /** In the order in which to load them. */
  let needed: Entry[] = [];
  const waiters: { resolve: () => void; reject: (reason: unknown) => void }[] = [];
  const life = new AbortController();
  let inFlight = 0;
  let dropped = 0;
  let reported = '';
  let timer: ReturnType<typeof setTimeout> | undefined;

  function plan(next: readonly LevelWindow[]): void {
    dropped = shade.stats.tiles.dropped;
    needed = quadtree.tilesFor(next).map((request) => {
      const key = `${request.level}/${request.x}/${request.z}`;
      const entry: Entry = entries.get(key) ?? { request, state: 'pending', due: true, failures: 0 };
      entries.set(key, entry);
      // A tile that the store has dropped lives on in the windows, but only as much of it as they showed.
      const mayBeDropped = entry.state === 'loaded' && entry.droppedAtWrite !== dropped;
      if (mayBeDropped && quadtree.showsMore(request, windows, next)) {
        entry.state = 'pending';
        entry.due = true;
      }
      return entry;
    });
    windows = next.map((window) => ({ ...window }));
    const wanted = new Set(needed);
    for (const [key, entry] of entries) {
      const arrived = entry.state === 'loaded' || entry.state === 'missing';
      if (wanted.has(entry) || (arrived && quadtree.isNear(entry.request, windows))) continue;
      entries.delete(key);
      entry.cancel?.();
      if (entry.droppedAtWrite !== undefined) shade.remove(entry.request);
    }
    schedule();
  }

  /** The host's code runs in a task of its own: never inside `upload`, and never so long as to hold up a frame. */
  function schedule(): void {
    if (!life.signal.aborted) timer ??= setTimeout(advance);
  }

  function advance(): void {
    timer = undefined;
    for (const entry of needed) {
      if (entry.due && inFlight < concurrency && !life.signal.aborted) void load(entry);
    }
    const now = progress();
    if (now.pending === 0) settleWaiters(failure());
    const summary = JSON.stringify(now);
    if (summary === reported || life.signal.aborted) return;
    reported = summary;
    onProgress(now);
  }

  async function load(entry: Entry): Promise<void> {
    const controller = new AbortController();
    const { originX, originZ, size, cells } = entry.request;
    let arrived = false;
    entry.due = false;
    entry.cancel = () => controller.abort();
    inFlight++;
    try {
      const tile = await loadTile({ ...entry.request }, controller.signal);
      if (controller.signal.aborted) return;
      arrived = true;
      entry.cancel = undefined;
      if (tile) {
        const { heights, canopies } = tile;
        shade.write({ originX, originZ, size, cells: tile.cells ?? cells, heights, canopies });
        entry.droppedAtWrite = dropped;
      }
      entry.state = tile ? 'loaded' : 'missing';
      entry.failures = 0;
    } catch (thrown) {
      // A tile that `write` refuses would be refused again.
      const permanent = arrived || Object(thrown).permanent === true;
      if (!controller.signal.aborted) fail(entry, thrown, permanent);
    } finally {
      inFlight--;
      schedule();
    }
  }

  function fail(entry: Entry, thrown: unknown, permanent: boolean): void {
    const givenUp = permanent || entry.failures >= retries;
    if (!permanent) {
      const delay = givenUp ? LONGEST_DELAY : Math.min(LONGEST_DELAY, retryDelay * 2 ** entry.failures++);
      const retry = setTimeout(() => {
        entry.due = true;
        schedule();
      }, delay);
      entry.cancel = () => clearTimeout(retry);
    }
    if (!givenUp || entry.state === 'failed') return;
    entry.state = 'failed';
    entry.error = thrown instanceof Error ? thrown : new Error(String(thrown), { cause: thrown });
    onError(entry.error, { ...entry.request });
  }

  function progress(): StreamProgress {
    const counts = { needed: needed.length, loaded: 0, missing: 0, failed: 0, pending: 0 };
    for (const { state } of needed) counts[state]++;
    return counts;
  }

  function failure(): AggregateError | undefined {
    const errors = needed.flatMap(({ state, error }) => (state === 'failed' && error ? [error] : []));
    if (errors.length === 0) return undefined;
    return new AggregateError(errors, `${errors.length} of ${needed.length} tiles failed: ${errors[0].message}`);
  }

  function settleWaiters(reason: unknown): void {
    for (const { resolve, reject } of waiters.splice(0)) {
      if (reason) reject(reason);
      else resolve();
    }
  }

  function stop(reason: unknown): void {
    life.abort(reason);
    unsubscribe();
    clearTimeout(timer);
    for (const entry of entries.values()) entry.cancel?.();
    settleWaiters(life.signal.reason);
  }

  // Windows that followed the tiles written would chase the stream's own tiles for ever.
  shade.centreOn(options.bounds ?? windows[0]);
  let unsubscribe = shade.onWindows(plan);
  shade.signal.addEventListener('abort', () => stop(shade.signal.reason), { signal: life.signal });
  if (shade.signal.aborted) stop(shade.signal.reason);

  function planAhead(): void {
    if (life.signal.aborted) return;
    plan(shade.windows);
    // A new listener hears from the next upload even if the camera has gone back to where the windows stand.
    unsubscribe();
    unsubscribe = shade.onWindows(plan);
  }
  planAhead();
  // The host may well set its camera on the next line.
  queueMicrotask(planAhead);

  return {
    get progress() {
      return progress();
    },
    async ready() {
      life.signal.throwIfAborted();
      planAhead();
      await new Promise<void>((resolve, reject) => waiters.push({ resolve, reject }));
    },
    stop: () => stop(new DOMException('far-shade: the terrain stream was stopped', 'AbortError')),
  };
}

/** A wrong address fails every tile in the same way, and once is enough to say so. */
function logFirstError(): (error: Error) => void {
  let logged = false;
  return (error) => {
    if (!logged) console.error(error);
    logged = true;
  };
}
