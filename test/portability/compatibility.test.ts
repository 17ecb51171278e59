import { expect, onTestFinished, test } from 'vitest';
import { openDevice, shadeFor } from '../support/gpu.ts';
import { expectAsProbed, sceneShade } from '../webgpu/host.ts';
import { runEveryPass } from './every-pass.ts';
import { expectEveryPass } from './expect-every-pass.ts';

async function openCompatibilityDevice() {
  const device = await openDevice({ featureLevel: 'compatibility' });
  onTestFinished(() => device.destroy());
  expect([...device.features]).not.toContain('core-features-and-limits');
  expect(device.limits.maxComputeInvocationsPerWorkgroup).toBe(128);
  expect(device.limits.maxStorageBuffersInVertexStage).toBe(0);
  return device;
}

test('every pass runs in compatibility mode', async () => {
  expectEveryPass(await runEveryPass(await openCompatibilityDevice()));
});

test.each(['vertex', 'fragment', 'compute'])('the %s stage shades in compatibility mode', async (stage) => {
  const device = await openCompatibilityDevice();
  await expectAsProbed(device, sceneShade(device), { stage });
});

test('textures of one layer still bind as arrays in compatibility mode', async () => {
  const device = await openCompatibilityDevice();
  const shade = shadeFor({ levels: 1, sweep: false }, device);
  shade.write({ originX: 0, originZ: 0, size: 32, cells: 1, heights: [9, 9, 9, 9] });
  shade.upload();
  expect((await shade.probe([16, 0, 16])).ground[0]).toBeCloseTo(9, 1);
});
