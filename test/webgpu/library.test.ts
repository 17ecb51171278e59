import { wgsl } from 'far-shade';
import { views, viewsWgsl } from 'far-shade/views';
import { expect, test } from 'vitest';
import { device } from '../support/gpu.ts';
import { expectRatio, heightAt, PIXELS, probePixels } from '../support/scene.ts';
import { draw, expectAsProbed, sceneShade, unshaded } from './host.ts';

test.each(['vertex', 'fragment', 'compute'])('a march in the %s stage agrees with probe', async (stage) => {
  await expectAsProbed(device, sceneShade(device), { stage });
});

test('the eight-tap baseline agrees with probe', async () => {
  const shade = sceneShade(device, { sweep: false });
  const [albedo] = await draw(device, shade);
  expectRatio(albedo, unshaded, (await probePixels(shade)).shade, 0.31);
});

test('a second light is undimmed', async () => {
  const shade = sceneShade(device);
  const [, sunOnly] = await draw(device, shade);
  const [, withLamp] = await draw(device, shade, { lamp: 1 });
  expect(Math.min(...sunOnly)).toBe(0);
  expectRatio(
    withLamp,
    sunOnly.map((sunlight) => sunlight + 1),
    unshaded,
    1,
  );
});

test('with a near map a point gets the darker of the two, and trees take over as the map fades', async () => {
  const shade = sceneShade(device);
  const withMap = (share) => `farShadeSunlight(farShade, terrain, cloud, 0.6, ${share})`;
  const colour = `vec4f(${['1.0', '0.5', '0.0'].map(withMap)}, 0.0)`;
  const [inside, fading, beyond] = await draw(device, shade, { colour });
  const { hill, cloud, sunlight } = await probePixels(shade);
  const darker = hill.map((lit, i) => cloud[i] * Math.min(lit, 0.6));
  expectRatio(inside, unshaded, darker, 0);
  expectRatio(
    fading,
    unshaded,
    darker.map((lit, i) => (lit + sunlight[i]) / 2),
    0,
  );
  expectRatio(beyond, unshaded, sunlight, 0);

  shade.knobs.kill.value = 0;
  const [killed] = await draw(device, shade, { colour });
  expectRatio(
    killed,
    unshaded,
    unshaded.map(() => 0.6),
    0.61,
  );
});

test("air is dark inside the hill's shadow and lit above it", async () => {
  const hillAt = (lift) => `farShadeHill(farShade, march(position + vec3f(0, ${lift}, 0)))`;
  const [low, high] = await draw(device, sceneShade(device), {
    stage: 'compute',
    colour: `vec4f(${hillAt(15)}, ${hillAt(35)}, 0, 0)`,
  });
  // 75 m down-sun of the 75 m summit, the top of the shadow is at about 49 m, and the ground at 21.
  expect(heightAt(118, 62)).toBeCloseTo(21, 0);
  const pixel = 15 * PIXELS + 29;
  expect([low[pixel], high[pixel]]).toEqual([0, 1]);
});

test('each debug view shows what its name says', async () => {
  const shade = sceneShade(device);
  const probed = await probePixels(shade);
  const show = (name, position = 'position') =>
    draw(device, shade, {
      stage: 'compute',
      library: wgsl + viewsWgsl,
      colour: `farShadeView(farShadeAtlas, farShadeLight, farShadeClouds, farShade, ${position}, ${views.indexOf(name)}).xyzz`,
    });
  for (const [name, darkest] of Object.entries({ hill: 0, canopy: 0.3, cloud: 0.51, sky: 0.95 })) {
    expectRatio((await show(name))[0], unshaded, probed[name], darkest);
  }
  const [, green] = await show('cover');
  expect(green.map((value) => +(value > 0.04))).toEqual(probed.cover.map((cover) => +(cover > 0.01 / 0.97)));
  const magenta = async (...how) => (await show(...how))[1].every((green) => green === 0);
  expect(await magenta('written')).toBe(false);
  expect(await magenta('written', 'position + 300.0')).toBe(true);
});
