import { expect, onTestFinished, test } from 'vitest';
import { device, openDevice } from '../support/gpu.ts';
import { expectRatio, probePixels } from '../support/scene.ts';
import { draw, expectAsProbed, sceneShade, unshaded } from './host.ts';

test.each(['vertex', 'compute'])("bindings merged into the host's group serve the %s stage", async (stage) => {
  await expectAsProbed(device, sceneShade(device), { stage, merged: true });
});

test('farShadeParams unpacks the values that a host carries in a uniform of its own', async () => {
  const shade = sceneShade(device);
  const { values } = shade.bindings;
  const rows = Array.from({ length: values.length / 4 }, (_, row) => `vec4f(${values.slice(4 * row, 4 * row + 4)})`);
  const params = `farShadeParams(array(${rows}))`;
  const terrain = `farShadeTerrain(farShadeAtlas, farShadeLight, ${params}, position)`;
  const colour = `vec4f(farShadeAlbedo(${params}, ${terrain}, farShadeCloud(farShadeClouds, ${params}, position), 400))`;
  const [albedo] = await draw(device, shade, { stage: 'compute', colour });
  expectRatio(albedo, unshaded, (await probePixels(shade)).shade, 0.31);
});

test('the next frame shows a new sun, knob and cloud layer', async () => {
  const shade = sceneShade(device);
  await draw(device, shade);
  const { group } = shade.bindings;
  shade.setSun([-0.9, 0.3, 0.2]);
  shade.knobs.strength.value = 0.9;
  expect(shade.bindings.group).toBe(group);
  shade.setClouds(null);
  const [albedo] = await draw(device, shade);
  const probed = await probePixels(shade);
  expect(Math.min(...probed.cloud)).toBe(1);
  expectRatio(albedo, unshaded, probed.shade, 0.11);
});

test("dispose destroys every buffer and texture that far-shade made, and none of the host's", async () => {
  const own = await openDevice();
  onTestFinished(() => own.destroy());
  const alive = new Set();
  let hosts = 0;
  for (const method of ['createBuffer', 'createTexture']) {
    const create = own[method].bind(own);
    own[method] = (descriptor) => {
      const resource = create(descriptor);
      const destroy = resource.destroy.bind(resource);
      resource.destroy = () => alive.delete(resource) && destroy();
      alive.add(resource);
      // The test's host gives no labels.
      if (!descriptor.label) hosts++;
      return resource;
    };
  }
  const shade = sceneShade(own);
  await expectAsProbed(own, shade);
  await draw(own, shade, { merged: true });
  expect(alive.size).toBeGreaterThan(hosts);
  shade.dispose();
  expect([...alive].map(({ label }) => label)).toEqual(Array(hosts).fill(''));
});
