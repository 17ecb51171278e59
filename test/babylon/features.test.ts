// What Babylon.js alone has.
import { AssetContainer } from '@babylonjs/core/assetContainer.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { PointLight } from '@babylonjs/core/Lights/pointLight.js';
import { MirrorTexture } from '@babylonjs/core/Materials/Textures/mirrorTexture.js';
import { RawCubeTexture } from '@babylonjs/core/Materials/Textures/rawCubeTexture.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Plane } from '@babylonjs/core/Maths/math.plane.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { SphericalPolynomial } from '@babylonjs/core/Maths/sphericalPolynomial.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import { Scene } from '@babylonjs/core/scene.js';
import { createFarShade, isSupported } from 'far-shade/babylon';
import { expect, onTestFinished, test, vi } from 'vitest';
import { caster, channels, expectShaded, expectShadedOn, filled, pixelAt } from '../adapters/suite.js';
import { settle } from '../support/gpu.js';
import * as shared from '../support/scene.js';
import { openStage } from './stage.js';

const { PIXELS, expectRatio, probePixels } = shared;

const expectShadedAfter = async (prepare, options) => expectShadedOn(await openStage(options), prepare);

test('refuses WebGL', () => {
  const engine = new Engine(document.createElement('canvas'));
  onTestFinished(() => engine.dispose());
  const scene = new Scene(engine);
  expect(isSupported(scene)).toBe(false);
  expect(() => createFarShade(scene)).toThrow(/needs WebGPU.*WebGPUEngine/);
});

test('shades a right-handed scene', async () => {
  const { stage } = await expectShadedAfter(() => {}, { rightHanded: true });
  expect(isSupported(stage.scene)).toBe(true);
});

test('shades thin instances, with a depth prepass', async () => {
  await expectShadedAfter(({ ground, material }) => {
    ground.thinInstanceAdd([Matrix.Translation(0, -300, 0), Matrix.Identity()]);
    material.needDepthPrePass = true;
  });
});

test('shades a material with as many lights as the device allows', async () => {
  await expectShadedAfter(({ scene, material }) => {
    material.maxSimultaneousLights = 8;
    for (let count = 0; count < 5; count++) new PointLight('lamp', Vector3.Zero(), scene).intensity = 0;
  });
});

test.for([3, 4])('shades a material whose cascades and %i clip planes leave few varyings', async (planes) => {
  await expectShadedAfter(({ addNearMap, material }) => {
    addNearMap({ kind: 'cascades', darkness: 0, caster }).reachTo(0.5);
    for (const name of ['', 2, 3, 4].slice(0, planes)) material[`clipPlane${name}`] = new Plane(0, 1, 0, -900);
  });
});

test("dims a PBR material's environment light by sky", async () => {
  await expectShadedAfter(
    ({ scene, sky }) => {
      sky.dispose();
      scene.ambientColor = Color3.Black();
      scene.environmentTexture = new RawCubeTexture(scene, Array(6).fill(Uint8Array.of(0, 0, 255, 255)), 1);
      scene.environmentTexture.sphericalPolynomial = new SphericalPolynomial();
      scene.environmentTexture.sphericalPolynomial.addAmbient(new Color3(0, 0, 0.2));
    },
    { pbr: true },
  );
});

test("shades frozen materials, clones and an asset container's, and is not saved with them", async () => {
  const container = { material: undefined };
  const { stage, shade, plain } = await expectShadedAfter(({ scene, material }) => {
    container.material = material.clone('kept');
    container.assets = new AssetContainer(scene);
    container.assets.materials.push(container.material);
    container.assets.removeAllFromScene();
    material.freeze();
  });
  expect(JSON.stringify(stage.material.serialize())).not.toMatch(/FarShade/);
  stage.ground.material = stage.material.clone('clone');
  await expectShaded(shade, await stage.render(), plain);
  container.assets.addAllToScene();
  stage.ground.material = container.material;
  await expectShaded(shade, await stage.render(), plain);
});

test('keeps the sky clear until a cloud image has loaded, and reads it with v along +z', async () => {
  const { stage, shade } = await expectShadedAfter(() => {});
  // Babylon.js puts an image's top row at v = 1.
  const image = new OffscreenCanvas(1, 2);
  image.getContext('2d').putImageData(new ImageData(Uint8ClampedArray.of(0, 0, 0, 255, 255, 255, 255, 255), 1), 0, 0);
  const texture = new Texture(URL.createObjectURL(await image.convertToBlob()), stage.scene);
  stage.aim(stage.sun, [0, 1, 0]);
  shade.setClouds({ texture, origin: [0, 0], extent: 256, height: 200 });
  const northAndSouth = async () => [...(await shade.probe([128, 20, 30, 128, 20, 220])).cloud];
  expect(await northAndSouth()).toEqual([1, 1]);
  await vi.waitUntil(() => texture.isReady(), 60_000);
  const { sun } = await stage.render();
  expect(await northAndSouth()).toEqual([1, 0]);
  expect(sun[pixelAt(30, 220)]).toBe(0);
  expect(sun[pixelAt(30, 30)]).toBeGreaterThan(0.5);
});

test('follows a light that its parent has turned in this frame', async () => {
  const { stage, shade } = await expectShadedAfter(({ scene, sun }) => {
    sun.parent = new TransformNode('sky', scene);
  });
  stage.beforeEachFrame(() => stage.sun.parent.rotation.set(0, Math.PI, 0));
  stage.engine.beginFrame();
  stage.scene.render();
  stage.engine.endFrame();
  expect(shade.knobs.dir.value.x).toBeCloseTo(-0.936, 2);
});

test('keeps up with snapshot rendering, through a change of light and dispose', async () => {
  const { stage, shade, plain } = await expectShadedAfter(() => {});
  stage.engine.snapshotRendering = true;
  onTestFinished(() => Object.assign(stage.engine, { snapshotRendering: false }));
  await stage.render();
  await expectShaded(shade, await stage.render(), plain);
  stage.second.intensity = 1.01;
  shade.attach(stage.second);
  expectRatio((await stage.render()).other, plain.other, (await probePixels(shade)).sunlight, 0.01);
  shade.dispose();
  expect((await stage.render()).sun).toEqual(plain.sun);
});

test.for([
  ['at the origin', false, Vector3.Zero()],
  ['5,000 km out in large-world mode', true, new Vector3(5e6 + 0.3, 0, -3e6 - 0.2)],
])('shades the view and a mirror %s', async ([, largeWorld, origin]) => {
  const stage = await openStage({ largeWorld, origin });
  // The mirror stands upright at x = 200.
  const mirror = new MirrorTexture(
    'mirror',
    PIXELS,
    stage.scene,
    false,
    stage.camera.outputRenderTarget.textureType,
    1,
  );
  mirror.mirrorPlane = Plane.FromPositionAndNormal(origin.add(new Vector3(200, 0, 0)), new Vector3(1, 0, 0));
  mirror.renderList = [stage.ground];
  stage.camera.customRenderTargets.push(mirror);
  const seen = async () => [await stage.render(), channels(await mirror.readPixels(), false)];
  const [plain, plainMirrored] = await seen();

  const shade = filled(stage);
  shade.setFrame(Matrix.Translation(-origin.x, 0, -origin.z));
  shade.attach(stage.sun);
  await stage.render();
  settle(shade);
  const [shaded, mirrored] = await seen();
  expect(shade.stats.lastUpload.pages).toBe(0);
  const moved = (points) => points.map((value, i) => value + origin.asArray()[i % 3]);
  const atOrigin = { knobs: shade.knobs, probe: (points) => shade.probe(moved(points)) };
  await expectShaded(atOrigin, shaded, plain);

  const { sunlight } = await probePixels(atOrigin);
  const pixels = [...sunlight.keys()].filter((i) => plainMirrored.sun[i] > 0.3 && i % PIXELS > 36);
  expect(pixels.length).toBeGreaterThan(500);
  // The camera at x = 128 has its image at x = 272, so column c shows what column 99 − c does in the view.
  const ratio = (from, over, i) => from.sun[i] / over.sun[i];
  for (const i of pixels) {
    const inView = i - (i % PIXELS) + 99 - (i % PIXELS);
    expect(ratio(mirrored, plainMirrored, i)).toBeCloseTo(ratio(shaded, plain, inView), 2);
  }
  expect(Math.min(...pixels.map((i) => mirrored.sun[i]))).toBe(0);
});
