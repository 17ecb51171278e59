import { createFarShade, isSupported } from 'far-shade/three';
import { WebGLRenderer } from 'three';
import { vec3 } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { expect, test } from 'vitest';
import { cloudLayer, expectRatio, probePixels, tile, towardSun } from '../support/scene.js';
import { cloudMap, expectSame, openRenderer, shadeOn, sharedRenderer, stage } from './stage.js';

test('a renderer that is not initialised, or runs on WebGL, is refused with the reason', async () => {
  const refused = [
    [new THREE.WebGPURenderer(), 'await renderer.init()'],
    [await new THREE.WebGPURenderer({ forceWebGL: true }).init(), 'runs on WebGL'],
    [new WebGLRenderer(), "expected a WebGPURenderer from 'three/webgpu'; got WebGLRenderer"],
    [undefined, 'got undefined'],
  ];
  for (const [renderer, reason] of refused) {
    expect(isSupported(renderer)).toBe(false);
    expect(() => createFarShade(renderer)).toThrow(reason);
  }
  expect(isSupported(sharedRenderer)).toBe(true);
  expect(() => createFarShade(sharedRenderer, { cels: 64 })).toThrow('got "cels"');
});

test("dispose gives back the picture and the renderer's resource counts", async () => {
  const { renderer, scene, ground, sun, draw } = stage(undefined, await openRenderer());
  const [applied, graph] = [new THREE.MeshBasicMaterial(), new THREE.MeshBasicNodeMaterial()];
  for (const [index, material] of [applied, graph].entries())
    scene.add(new THREE.Mesh(ground.geometry, material).translateX(120 * index - 230).translateY(index ? -1 : 1));
  graph.colorNode = vec3(1);
  const texture = cloudMap();
  renderer.initTexture(texture);
  const plain = await draw();
  const counts = () => Object.entries(renderer.info.memory).filter(([name]) => !/Size|total/.test(name));
  const before = counts();

  for (let round = 0; round < 3; round++) {
    const shade = shadeOn(renderer);
    shade.attach(sun);
    shade.apply(applied);
    Object.assign(graph, { colorNode: vec3(shade.shadeNode()), needsUpdate: true });
    shade.setClouds({ ...cloudLayer, texture });
    shade.writeObject(ground);
    expect(await draw()).not.toEqual(plain);
    shade.writeObject(ground);
    shade.dispose();
    expectSame(await draw(), plain);
    expect(counts()).toEqual(before);
  }
});

test('every call after dispose throws, but detach and dispose do not', () => {
  const { renderer, ground, sun } = stage();
  const shade = shadeOn(renderer);
  const detach = shade.attach(sun);
  shade.dispose();
  const calls = 'attach apply configure shadeNode terms viewNode writeObject setClouds setFrame upload write';
  for (const name of calls.split(' ')) expect(() => shade[name](ground)).toThrow(`${name} was called after dispose`);
  expect(() => [detach(), shade.dispose()]).not.toThrow();
});

test('two far shades on one renderer each shade their own light', async () => {
  const { renderer, scene, sun, aim, draw } = stage();
  const second = Object.assign(new THREE.DirectionalLight(0x00ff00), { target: sun.target });
  sun.color.setRGB(1, 0, 0);
  aim([-0.3, 0.3, -0.9], second);
  scene.add(second);
  const plain = [await draw(), await draw({ channel: 1 })];
  const shades = [shadeOn(renderer), shadeOn(renderer)];
  shades[0].attach(sun);
  shades[1].attach(second);
  for (const [channel, shade] of shades.entries()) {
    expectRatio(await draw({ channel }), plain[channel], (await probePixels(shade)).sunlight, 0.01);
    shade.dispose();
  }
});

test('a light on top of its target does not break the render', async () => {
  const { renderer, sun, aim, draw } = stage();
  const plain = await draw();
  const shade = shadeOn(renderer);
  shade.attach(sun);
  sun.position.copy(sun.target.position);
  await draw();
  aim(towardSun);
  expectRatio(await draw(), plain, (await probePixels(shade)).sunlight, 0.01);
});

test('on a lost device nothing throws in the frame loop, and a new far shade shades the same scene', async () => {
  const lost = await openRenderer();
  const { scene, camera, ground, sun, draw } = stage(undefined, lost);
  const plain = await draw();
  const old = shadeOn(lost);
  old.attach(sun);
  await draw();
  lost.backend.device.destroy();
  await lost.backend.device.lost;

  old.write(tile);
  old.writeObject(ground);
  old.setClouds({ ...cloudLayer, texture: cloudMap() });
  lost.setRenderTarget(new THREE.RenderTarget());
  lost.render(scene, camera);
  expect(old.upload()).toBe(false);
  await expect(old.probe([0, 0, 0])).rejects.toThrow('device was lost');
  old.dispose();

  const next = stage(undefined, await openRenderer());
  const shade = shadeOn(next.renderer);
  shade.attach(sun);
  const picture = await next.draw({ render: () => next.renderer.render(scene, camera) });
  expectRatio(picture, plain, (await probePixels(shade)).sunlight, 0.01);
});

test('it shades in compatibility mode', async () => {
  const device = await (await navigator.gpu.requestAdapter({ featureLevel: 'compatibility' })).requestDevice();
  expect(device.features.has('core-features-and-limits')).toBe(false);
  const { renderer, sun, draw } = stage(undefined, await openRenderer({ device }));
  const plain = await draw();
  const shade = shadeOn(renderer);
  shade.attach(sun);
  expectRatio(await draw(), plain, (await probePixels(shade)).sunlight, 0.01);
});
