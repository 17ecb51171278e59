import { runEveryPass } from './every-pass.ts';

try {
  const adapter = await navigator.gpu.requestAdapter();
  self.postMessage(await runEveryPass(await adapter.requestDevice()));
} catch (error) {
  self.postMessage({ error: String(error) });
}
