// What PlayCanvas alone has.
import { createFarShade, isSupported } from 'far-shade/playcanvas';
import * as pc from 'playcanvas';
import { expect, onTestFinished, test, vi } from 'vitest';
import { expectShaded, expectShadedOn, filled } from '../adapters/suite.js';
import { openApp, openStage } from './stage.js';

const expectShadedAfter = async (prepare) => expectShadedOn(await openStage(), prepare);

test('refuses WebGL', async () => {
  const app = await openApp('webgl2');
  onTestFinished(() => app.destroy());
  expect(isSupported(app)).toBe(false);
  expect(() => createFarShade(app)).toThrow(/needs WebGPU.*deviceTypes/);
});

test("keeps the host's chunks and onUpdateShader, and leaves nothing on the material", async () => {
  const onUpdateShader = vi.fn((options) => options);
  const { stage } = await expectShadedAfter(({ material }) => {
    material.getShaderChunks('wgsl').set('litUserMainEndPS', 'output.color *= 0.5;');
    material.onUpdateShader = onUpdateShader;
  });
  expect(isSupported(stage.app)).toBe(true);
  expect(onUpdateShader).toHaveBeenCalledTimes(2);
  expect(stage.material.onUpdateShader).toBe(onUpdateShader);
  expect([...stage.material.getShaderChunks('wgsl').keys()]).toEqual(['litUserMainEndPS']);
});

test('warns once about a material whose chunks leave no place for the shade, and draws it', async () => {
  const stage = await openStage();
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  stage.material.getShaderChunks('wgsl').set('lightFunctionLightPS', 'fn evaluateLight{i}() {}');
  const plain = await stage.render();
  filled(stage).attach(stage.sun);
  expect(await stage.render()).toEqual(plain);
  await stage.render();
  expect(warn.mock.calls.filter(([text]) => /cannot be shaded: its chunk/.test(text))).toHaveLength(1);
});

test('dims environment light, clear coat and sheen by sky', async () => {
  await expectShadedAfter(({ app, material }) => {
    const levels = [Uint8Array.of(0, 0, 200, 255)];
    material.envAtlas = new pc.Texture(app.graphicsDevice, { width: 1, height: 1, mipmaps: false, levels });
    Object.assign(material, { useMetalness: true, metalness: 0.7, clearCoat: 0.5, useSheen: true });
  });
});

test('finds the sun in each layer, whatever other lights that has', async () => {
  const { stage, shade, plain } = await expectShadedAfter(({ app, camera, sun, add, material }) => {
    const layer = new pc.Layer({ name: 'sun alone' });
    app.scene.layers.push(layer);
    onTestFinished(() => app.scene.layers.remove(layer));
    camera.camera.layers = [...camera.camera.layers, layer.id];
    sun.light.layers = [...sun.light.layers, layer.id];
    add('render', { type: 'box', material, layers: [layer.id] }).setPosition(128, -50, 128);
  });
  stage.ground.render.layers = [stage.app.scene.layers.getLayerByName('sun alone').id];
  await expectShaded(shade, { ...(await stage.render()), other: plain.other }, plain);
});

test("follows the camera that draws to the screen and not a mirror's, or the one that it is given", async () => {
  const { app, add, camera, sun, second, ...stage } = await openStage();
  const shade = filled(stage);
  add('camera', { priority: 1 }).setPosition(6400, 0, 0);
  const detach = shade.attach(sun);
  app.render();
  expect(shade.windows[0].originX).toBe(6400 - 256);
  detach();
  shade.attach(second.light, { camera: camera.camera });
  app.render();
  expect(shade.windows[0].originX).toBe(128 - 256);
});

test('leaves the shadow and picking passes alone', async () => {
  const { stage } = await expectShadedAfter(({ ground, second }) => {
    ground.render.castShadows = true;
    Object.assign(second.light, { castShadows: true, shadowResolution: 64, shadowDistance: 600, shadowIntensity: 0.5 });
  });
  const picker = new pc.Picker(stage.app, 8, 8);
  onTestFinished(() => picker.destroy());
  picker.prepare(stage.camera.camera, stage.app.scene);
  expect((await picker.getSelectionAsync(4, 4))[0]).toBe(stage.ground.render.meshInstances[0]);
});
