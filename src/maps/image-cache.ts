type Heights = Float32Array | null;

export interface ImageCache {
  /** Whether the image is here or on its way. */
  has(url: string): boolean;
  /** Callers share one request, which is aborted when the last of them has gone. A failure is not kept. */
  get(url: string, signal: AbortSignal): Promise<Heights>;
}

const BUDGET = 32 * 2 ** 20;
/** Missing images count for something too, so that their number is bounded. */
const bytesOf = (image: Heights): number => image?.byteLength ?? 2 ** 14;

/** Keeps the images last used, since each one serves several tiles of terrain. */
export function createImageCache(load: (url: string, signal: AbortSignal) => Promise<Heights>): ImageCache {
  /** Least recently used first. */
  const kept = new Map<string, Heights>();
  const loading = new Map<string, { image: Promise<Heights>; controller: AbortController; callers: number }>();
  let bytes = 0;

  function forget(url: string): void {
    const image = kept.get(url);
    if (image !== undefined) bytes -= bytesOf(image);
    kept.delete(url);
  }

  function keep(url: string, image: Heights): Heights {
    forget(url);
    kept.set(url, image);
    bytes += bytesOf(image);
    for (const oldest of kept.keys()) {
      if (bytes <= BUDGET) break;
      forget(oldest);
    }
    return image;
  }

  return {
    has: (url) => kept.has(url) || loading.has(url),
    async get(url, signal) {
      signal.throwIfAborted();
      const known = kept.get(url);
      if (known !== undefined) return keep(url, known);

      const controller = new AbortController();
      const request = loading.get(url) ?? { image: load(url, controller.signal), controller, callers: 0 };
      loading.set(url, request);
      request.callers++;
      const waiting = new AbortController();
      try {
        const image = await new Promise<Heights>((resolve, reject) => {
          request.image.then(resolve, reject);
          signal.addEventListener('abort', () => reject(signal.reason), { signal: waiting.signal });
        });
        return keep(url, image);
      } finally {
        waiting.abort();
        if (--request.callers === 0) {
          loading.delete(url);
          request.controller.abort();
        }
      }
    },
  };
}
