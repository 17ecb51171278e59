import { views } from 'far-shade/views';
import { attribute, modelWorldMatrix, positionGeometry, positionWorld, vec3, vec4 } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { expect, onTestFinished, test } from 'vitest';
import { cloudLayer, cloudTexel, expectRatio, heightAt, PIXELS, probePixels } from '../support/scene.js';
import { cloudMap, expectSame, marchesIn, pixelAt, recordShaders, shadeOn, stage, varyingsIn } from './stage.js';

const white = new Float32Array(PIXELS ** 2).fill(1);

test.each(
  Object.entries({
    standard: THREE.MeshStandardNodeMaterial,
    'classic Lambert': THREE.MeshLambertMaterial,
    'classic basic': THREE.MeshBasicMaterial,
  }),
)('apply multiplies a %s material by what probe says', async (_name, Type) => {
  const { renderer, ground, draw } = stage(new Type());
  const plain = await draw();
  const shade = shadeOn(renderer);
  shade.setClouds({ ...cloudLayer, texture: cloudMap() });
  shade.apply(ground.material);
  shade.apply(ground.material);
  expectRatio(await draw(), plain, (await probePixels(shade)).shade, 0.35);
});

test('apply keeps colour, map, vertex colours and alpha, also when they are set later', async () => {
  const { renderer, ground, draw } = stage(new THREE.MeshBasicNodeMaterial({ blending: THREE.NoBlending }));
  const shade = shadeOn(renderer);
  shade.apply(ground.material);
  const { count } = ground.geometry.attributes.position;
  ground.geometry.setAttribute('color', new THREE.BufferAttribute(new Float32Array(3 * count).fill(0.8), 3));
  ground.geometry.setAttribute('uv', new THREE.BufferAttribute(new Float32Array(2 * count), 2));
  ground.material.setValues({ vertexColors: true, map: cloudMap(), transparent: true, opacity: 0.25 });
  ground.material.color.setRGB(0.5, 1, 1);
  const plain = white.map(() => (0.5 * 0.8 * 128) / 255);
  expectRatio(await draw(), plain, (await probePixels(shade)).shade, 0.35);
  expect(new Set(await draw({ channel: 3 }))).toEqual(new Set([0.25]));
});

test('a twin of a shaded material stays unshaded', async () => {
  const { renderer, ground, draw } = stage(new THREE.MeshBasicMaterial());
  shadeOn(renderer).apply(ground.material);
  expect(Math.min(...(await draw()))).toBeLessThan(0.35);
  ground.material = new THREE.MeshBasicMaterial();
  expectSame(await draw(), white);
});

test('a knob is a uniform, and changes the next frame with no upload and no new shader', async () => {
  const { renderer, ground, draw } = stage(new THREE.MeshBasicNodeMaterial());
  const shade = shadeOn(renderer);
  shade.apply(ground.material);
  await draw();
  const shaders = recordShaders();
  shade.knobs.strength.value = 0.4;
  expect(Math.min(...(await draw()))).toBeCloseTo(0.6, 3);
  shade.knobs.near.value.set(900, 1000);
  expectSame(await draw(), white);
  expect(shaders).toEqual([]);
  ground.material = new THREE.MeshBasicNodeMaterial({ colorNode: vec3(shade.knobs.strength) });
  expect((await draw())[0]).toBeCloseTo(0.4, 5);
});

test('terms give hill, canopy, cloud and sky from one march in the vertex stage', async () => {
  const { renderer, ground, draw } = stage(new THREE.MeshBasicNodeMaterial({ blending: THREE.NoBlending }));
  const shade = shadeOn(renderer);
  shade.setClouds({ ...cloudLayer, texture: cloudMap() });
  const shaders = recordShaders();
  const { hill, canopy, cloud } = shade.terms();
  ground.material.fragmentNode = vec4(hill, canopy, cloud, shade.terms().sky);
  const probed = await probePixels(shade);
  const darkest = { hill: 0.01, canopy: 0.3, cloud: 0.51, sky: 0.97 };
  for (const [channel, name] of Object.keys(darkest).entries())
    expectRatio(await draw({ channel }), white, probed[name], darkest[name]);
  expect(marchesIn(shaders)).toEqual({ vertex: 1, fragment: 0 });
});

test('apply takes one varying, and shares its march with terms', async () => {
  const { renderer, ground, draw } = stage(new THREE.MeshBasicNodeMaterial());
  const shade = shadeOn(renderer);
  const shaders = recordShaders();
  shade.apply(ground.material);
  await draw();
  expect(varyingsIn(shaders.splice(0))).toEqual([1]);
  Object.assign(ground.material, { colorNode: vec3(shade.terms().sky), needsUpdate: true });
  const probed = await probePixels(shade);
  expectRatio(await draw(), probed.sky, probed.shade, 0.35);
  expect(marchesIn(shaders)).toEqual({ vertex: 1, fragment: 0 });
  shade.configure(ground.material, { perPixel: true });
  expectRatio(await draw(), probed.sky, probed.shade, 0.35);
});

test("shadeNode(root) shades each card alike, by its root's place", async () => {
  const { renderer, scene, ground, draw } = stage();
  const shade = shadeOn(renderer);
  const roots = [
    [130, heightAt(130, 70), 70],
    [60, heightAt(60, 150), 150],
  ];
  const card = new THREE.PlaneGeometry(70, 70).rotateX(-Math.PI / 2);
  card.setAttribute('root', new THREE.InstancedBufferAttribute(Float32Array.from(roots.flat()), 3));
  const colorNode = vec3(shade.shadeNode(modelWorldMatrix.mul(vec4(attribute('root'), 1)).xyz));
  const cards = new THREE.InstancedMesh(card, new THREE.MeshBasicNodeMaterial({ colorNode }), 2);
  for (const [index, root] of roots.entries()) cards.setMatrixAt(index, new THREE.Matrix4().setPosition(...root));
  scene.remove(ground).add(cards);
  const values = [...new Set((await draw()).map((value) => Math.round(1000 * value)))].sort((a, b) => a - b);
  expect(values).toEqual([0, 300, 1000]);
});

test('shadeNode in a colour stays out of the shadow pass', async () => {
  const { renderer, ground, sun, draw } = stage();
  ground.material.colorNode = vec4(shadeOn(renderer).shadeNode());
  ground.material.alphaTest = 0.01;
  sun.castShadow = ground.castShadow = ground.receiveShadow = true;
  const shaders = recordShaders();
  await draw();
  expect(shaders.filter((code) => code.includes('@vertex'))).toHaveLength(2);
  expect(marchesIn(shaders)).toEqual({ vertex: 1, fragment: 0 });
});

test('viewNode draws each debug view, at a given position too', async () => {
  const { renderer, ground, draw } = stage(new THREE.MeshBasicNodeMaterial());
  const shade = shadeOn(renderer);
  const show = (name, position) => {
    Object.assign(ground.material, { colorNode: shade.viewNode(name, position), needsUpdate: true });
    return draw({ channel: 1 });
  };
  expectRatio(await show('hill'), white, (await probePixels(shade)).hill, 0.01);
  expect((await show('written'))[pixelAt(100, 100)]).toBeCloseTo(0.8, 5);
  expect((await show('written', positionWorld.add(vec3(300, 0, 0))))[pixelAt(100, 100)]).toBe(0);
  expect(() => shade.viewNode('hills')).toThrow(`name: expected one of ${views.join(', ')}; got "hills"`);
});

test('a still mesh follows the cloud map as it loads, changes, is replaced and is removed', async () => {
  const { renderer, ground, draw } = stage(new THREE.MeshBasicNodeMaterial());
  const shade = shadeOn(renderer, { strength: 1 });
  shade.apply(ground.material);
  const underCloud = async () => (await draw())[pixelAt(20, 200)];
  const sky = { origin: 0, extent: 1000, height: 300, repeat: true };
  expect(await underCloud()).toBe(1);

  const map = new THREE.DataTexture(cloudTexel.slice(), 1, 1);
  shade.setClouds({ ...sky, texture: map });
  expect(await underCloud()).toBe(1);
  const shaders = recordShaders();
  map.needsUpdate = true;
  expect(await underCloud()).toBeCloseTo(128 / 255, 4);
  map.image.data[0] = 51;
  map.needsUpdate = true;
  expect(await underCloud()).toBeCloseTo(0.2, 4);
  expect(() => shade.setClouds({ ...sky, extent: -1, texture: cloudMap() })).toThrow('clouds.extent');
  expect(await underCloud()).toBeCloseTo(0.2, 4);

  const { device } = renderer.backend;
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ size: [1, 1], format: 'r32float', usage });
  device.queue.writeTexture({ texture }, Float32Array.of(0.75), {}, [1, 1]);
  shade.setClouds({ ...sky, texture });
  expect(await underCloud()).toBeCloseTo(0.75, 4);
  shade.setClouds(null);
  texture.destroy();
  expect(await underCloud()).toBe(1);

  const target = new THREE.RenderTarget(2, 2);
  onTestFinished(() => target.dispose());
  shade.setClouds({ ...sky, texture: target.texture });
  expect(await underCloud()).toBe(0);
  target.setSize(4, 4);
  renderer.setRenderTarget(target);
  renderer.render(
    Object.assign(new THREE.Scene(), { background: new THREE.Color(0.4, 0, 0) }),
    new THREE.OrthographicCamera(),
  );
  expect(await underCloud()).toBeCloseTo(0.4, 2);
  expect(shaders).toEqual([]);
});

test('a material that cannot be shaded is refused with the reason', () => {
  const shade = shadeOn(stage().renderer);
  const custom = new THREE.NodeMaterial();
  custom.setValues({ name: 'water', fragmentNode: vec4(positionGeometry, 1) });
  expect(() => shade.apply(custom)).toThrow('NodeMaterial "water" cannot be shaded: its fragmentNode');
  expect(() => shade.apply(new THREE.ShaderMaterial())).toThrow('WebGPURenderer does not support it');
  expect(() => shade.apply(new THREE.ShadowMaterial())).toThrow('it shows shadow maps alone');
  expect(() => shade.configure(new THREE.MeshBasicMaterial(), { perPixel: true })).toThrow('no light falls on it');
  expect(() => shade.configure(custom, { enabled: false })).not.toThrow();
  expect(() => shade.apply(new THREE.Mesh())).toThrow('material: expected a Material; got Mesh');
  expect(() => shade.apply(new THREE.MeshBasicMaterial(), [0, 0, 0])).toThrow('position: expected a vec3 node');
  expect(() => shade.configure(custom, { perpixel: true })).toThrow('got "perpixel"');
  expect(() => shade.configure(custom, { enabled: 0 })).toThrow('enabled: expected a value of type boolean; got 0');
});
