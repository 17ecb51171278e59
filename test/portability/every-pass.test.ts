import { expect, onTestFinished, test } from 'vitest';
import { openDevice } from '../support/gpu.ts';
import { runEveryPass } from './every-pass.ts';
import { expectEveryPass } from './expect-every-pass.ts';

test('every pass runs on a device with default limits and no optional feature', async () => {
  const device = await openDevice();
  onTestFinished(() => device.destroy());
  expect(device.limits.maxStorageBuffersPerShaderStage).toBe(8);
  expectEveryPass(await runEveryPass(device));
});

test('every pass runs in a worker', async () => {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  onTestFinished(() => worker.terminate());
  const { data } = await new Promise((resolve, reject) => {
    worker.onmessage = resolve;
    worker.onerror = ({ message }) => reject(new Error(message));
  });
  expectEveryPass(data);
});
