import { inject } from 'vitest';

/** An address on the test server with a log of its own. `behaviour` is its query: see tile-server.ts. */
export function served(behaviour = {}) {
  const root = `${inject('tileServer')}/${crypto.randomUUID()}`;
  return {
    url: `${root}/{z}/{x}/{y}.png?${new URLSearchParams(behaviour)}`,
    log: async () => (await fetch(root)).json(),
  };
}
