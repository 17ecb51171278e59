import { createFarShade } from 'far-shade';
import { afterEach, expect, onTestFinished } from 'vitest';

const errors = [];

/** A device with default limits and no optional feature. An uncaptured error on it fails the test. */
export async function openDevice(adapterOptions = {}) {
  const adapter = await navigator.gpu?.requestAdapter(adapterOptions);
  if (!adapter) throw new Error('This browser has no WebGPU adapter.');
  return watch(await adapter.requestDevice());
}

/** Makes an uncaptured error on any device, an engine's too, fail the test. */
export function watch(gpuDevice) {
  gpuDevice.addEventListener('uncapturederror', ({ error }) => errors.push(error.message));
  return gpuDevice;
}

export const device = await openDevice();

afterEach(async () => {
  await device.queue.onSubmittedWorkDone();
  expect(errors.splice(0)).toEqual([]);
});

/** A far shade that lasts for one test. Its atlas is small, because a software adapter is slow. */
export function shadeFor(options = {}, on = device) {
  const shade = createFarShade(on, { cells: 128, ...options });
  onTestFinished(() => shade.dispose());
  return shade;
}

/** Uploads until the sky has caught up too. */
export function settle(shade) {
  for (let count = 0; shade.upload(); count++) expect(count).toBeLessThan(16);
}
