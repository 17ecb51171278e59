// The shared scene in three.js, rendered to linear floats.
import { createFarShade } from 'far-shade/three';
import * as THREE from 'three/webgpu';
import { afterEach, expect, onTestFinished } from 'vitest';
import { settle, watch } from '../support/gpu.js';
import * as shared from '../support/scene.js';

const { SIZE, PIXELS } = shared;

/** three.js logs a shader that fails to build, and draws on. */
export const logged = [];
THREE.setConsoleFunction((type, ...words) => type === 'log' || logged.push(words.join(' ')));
afterEach(() => expect(logged.splice(0)).toEqual([]));

export async function openRenderer(parameters = {}) {
  const opened = await new THREE.WebGPURenderer(parameters).init();
  watch(opened.backend.device);
  opened.shadowMap.enabled = true;
  opened.frameAutoUpdate = false;
  return opened;
}

export const sharedRenderer = await openRenderer();

export function groundGeometry() {
  return new THREE.BufferGeometry()
    .setAttribute('position', new THREE.BufferAttribute(shared.mesh.positions.slice(), 3))
    .setAttribute('normal', new THREE.BufferAttribute(shared.mesh.normals.slice(), 3))
    .setIndex(new THREE.BufferAttribute(shared.mesh.indices.slice(), 1));
}

export function cloudMap(texel = shared.cloudTexel) {
  return Object.assign(new THREE.DataTexture(texel, 1, 1), { needsUpdate: true });
}

/** A far shade with the shared terrain and cloud, for one test. */
export function shadeOn(renderer, options = {}) {
  const shade = createFarShade(renderer, { ...shared.options, ...options });
  onTestFinished(() => shade.dispose());
  shade.write(shared.tile);
  shade.setSun(shared.towardSun);
  shade.setCamera(shared.camera);
  settle(shade);
  return shade;
}

export function stage(material = new THREE.MeshLambertNodeMaterial(), renderer = sharedRenderer) {
  const ground = new THREE.Mesh(groundGeometry(), material);
  const sun = new THREE.DirectionalLight(0xffffff, 3);
  sun.target.position.set(SIZE / 2, 20, SIZE / 2);
  const aim = (toward, light = sun) => light.position.fromArray(toward).setLength(400).add(light.target.position);
  aim(shared.towardSun);
  const scene = new THREE.Scene().add(ground, sun, sun.target);
  const camera = new THREE.OrthographicCamera(-SIZE / 2, SIZE / 2, SIZE / 2, -SIZE / 2, 1, 1000);
  camera.position.fromArray(shared.camera);
  camera.rotation.x = -Math.PI / 2;
  const drawn = new Set();
  const target = new THREE.RenderTarget(PIXELS, PIXELS, { type: THREE.FloatType });
  onTestFinished(() => {
    target.dispose();
    // Their shaders would be reused by the next test, which may be counting them.
    for (const used of drawn) used.dispose();
  });

  /** One channel of a new frame, top row first. */
  async function draw({ channel = 0, render = () => renderer.render(scene, camera) } = {}) {
    scene.traverse((object) => object.material && drawn.add(object.material));
    renderer.updateFrame();
    renderer.setRenderTarget(target);
    render();
    renderer.setRenderTarget(null);
    const pixels = await renderer.readRenderTargetPixelsAsync(target, 0, 0, target.width, target.height);
    return pixels.filter((_, index) => index % 4 === channel);
  }
  return { renderer, scene, camera, ground, sun, target, aim, draw };
}

/** The index of the pixel over a place. */
export const pixelAt = (x, z) => Math.floor((z / SIZE) * PIXELS) * PIXELS + Math.floor((x / SIZE) * PIXELS);

export function expectSame(picture, expected, within = 1e-5) {
  expect(Math.max(...picture.map((value, index) => Math.abs(value - expected[index])))).toBeLessThan(within);
}

/** The WGSL of every shader that the renderer compiles during a test. */
export function recordShaders(renderer = sharedRenderer) {
  const { device } = renderer.backend;
  const shaders = [];
  device.createShaderModule = (descriptor) => {
    if (!descriptor.code.includes('@compute')) shaders.push(descriptor.code);
    return GPUDevice.prototype.createShaderModule.call(device, descriptor);
  };
  onTestFinished(() => delete device.createShaderModule);
  return shaders;
}

/** How often the entry points of some shaders call the march. */
export function marchesIn(shaders) {
  const count = (entry) => shaders.flatMap((code) => code.split(entry)[1]?.match(/farShadeTerrain\(/g) ?? []).length;
  return { vertex: count('@vertex'), fragment: count('@fragment') };
}

/** How many varyings each fragment shader reads. */
export const varyingsIn = (shaders) =>
  shaders.flatMap((code) => code.split('@fragment')[1]?.match(/@location/g).length ?? []);
