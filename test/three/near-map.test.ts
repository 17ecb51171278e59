import { CSMShadowNode } from 'three/addons/csm/CSMShadowNode.js';
import { SunLight } from 'three/addons/lights/SunLight.js';
import { SunLightNode } from 'three/addons/lights/SunLightNode.js';
import { float } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { expect, onTestFinished, test } from 'vitest';
import { CELLS, expectRatio, probePixels, tile, towardSun } from '../support/scene.js';
import { expectSame, openRenderer, pixelAt, shadeOn, stage } from './stage.js';

/** The ground receives a map, into which only an unseen ball casts: onto (60, 160). */
function mapped(reach, renderer) {
  const made = stage(undefined, renderer);
  const { scene, sun, ground } = made;
  sun.castShadow = ground.receiveShadow = true;
  Object.assign(sun.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, far: 1000 });
  onTestFinished(() => sun.dispose());
  const unseen = new THREE.MeshBasicMaterial({ colorWrite: false, depthWrite: false });
  const ball = Object.assign(new THREE.Mesh(new THREE.SphereGeometry(12), unseen), { castShadow: true });
  ball.position.set(60, 20, 160).addScaledVector(new THREE.Vector3(...towardSun), 60);
  scene.add(ball);
  return { ...made, ball };
}

/** What is left of the sunlight in the ball's shadow, the hill's, the wood's and in the open. */
function sample(picture) {
  const open = picture[pixelAt(30, 110)];
  const [ball, hill, wood] = [pixelAt(60, 160), pixelAt(130, 70), pixelAt(150, 205)].map((at) => picture[at] / open);
  return { ball, hill, wood };
}
const about = (value) => expect.closeTo(value, 1.5);
const inside = { ball: about(0), hill: about(0), wood: about(1) };

test("inside the map a point gets the darker of the map and the hill, and the map's trees alone", async () => {
  const { renderer, sun, ball, draw } = mapped(300);
  sun.shadow.intensity = 0.5;
  // A wide penumbra, with the ball's shadow lying across it.
  ball.position.z -= 65;
  ball.position.x += 50;
  ball.scale.setScalar(1.6);
  sun.castShadow = false;
  const unshadowed = await draw();
  sun.castShadow = true;
  const plain = await draw();
  const shade = shadeOn(renderer, { soft: 30 });
  shade.attach(sun);
  const { hill } = await probePixels(shade);
  const map = plain.map((value, index) => value / unshadowed[index]);
  const darker = hill.map((value, index) => Math.min(value, map[index]));
  expect(darker.filter((value, index) => value - hill[index] * map[index] > 0.1).length).toBeGreaterThan(5);
  const picture = await draw();
  expectRatio(picture, unshadowed, darker, 0.1);
  for (const [index, value] of darker.entries()) {
    if (map[index] < 0.51) expect(Math.abs(picture[index] / unshadowed[index] - value)).toBeLessThan(0.05);
  }
  shade.knobs.kill.value = 0;
  expectSame(await draw(), plain);
});

test('canopy shade fades in at the edge of the map, with no line', async () => {
  const { renderer, scene, sun, ball, draw } = mapped(100);
  scene.remove(ball);
  sun.target.position.z = 60;
  sun.position.set(0.5, 1, 0).setLength(400).add(sun.target.position);
  const plain = await draw();
  const shade = shadeOn(renderer);
  const level = (height) => new Float32Array((CELLS + 1) ** 2).fill(height);
  shade.write({ ...tile, heights: level(20), canopies: { heights: level(30) } });
  shade.attach(sun);
  const picture = await draw();
  const strip = Array.from({ length: 36 }, (_, row) => pixelAt(80, 80 + 4 * row)).map((at) => picture[at] / plain[at]);
  expect([strip[0], strip.at(-1)]).toEqual([about(1), about(0.2)]);
  expect(Math.max(...strip.slice(1).map((value, index) => Math.abs(value - strip[index])))).toBeLessThan(0.25);
});

test('a mesh that receives no map keeps its canopy shade, beside one that does', async () => {
  const { renderer, sun, ground, draw } = mapped(300);
  shadeOn(renderer).attach(sun);
  expect(sample(await draw())).toEqual(inside);
  ground.receiveShadow = false;
  expect(sample(await draw())).toEqual({ ball: about(1), hill: about(0), wood: about(0.2) });
});

test('the hand-over holds with a reversed depth buffer', async () => {
  const { renderer, sun, draw } = mapped(300, await openRenderer({ reversedDepthBuffer: true }));
  shadeOn(renderer).attach(sun);
  expect(sample(await draw())).toEqual(inside);
  sun.shadow.camera.far = 200;
  sun.shadow.camera.updateProjectionMatrix();
  expect(sample(await draw()).wood).toEqual(about(0.2));
});

test('cascades hand over where they end', async () => {
  const { renderer, sun, draw } = mapped(300);
  const cascades = new CSMShadowNode(sun, { cascades: 2, maxFar: 600 });
  sun.shadow.shadowNode = cascades;
  shadeOn(renderer).attach(sun);
  await draw();
  expect(sample(await draw())).toEqual(inside);
  cascades.maxFar = 300;
  cascades.updateFrustums();
  expect(sample(await draw())).toEqual({ ball: about(1), hill: about(0), wood: about(0.2) });
});

test('a SunLight is attached, and hands over where its map ends', async () => {
  SunLight.registerNode(SunLightNode);
  const { renderer, scene, sun, draw } = mapped(300);
  const light = Object.assign(new SunLight(), { castShadow: true });
  onTestFinished(() => light.dispose());
  light.position.fromArray(towardSun);
  scene.remove(sun).add(light);
  shadeOn(renderer).attach(light);
  expect(sample(await draw())).toEqual(inside);
  light.shadow.camera.far = 300;
  expect(sample(await draw())).toEqual({ ball: about(1), hill: about(0), wood: about(0.2) });
});

test("a host's own shadow node counts everywhere, as the darker of the two", async () => {
  const { renderer, sun, draw } = mapped(300);
  sun.shadow.shadowNode = float(0.5);
  shadeOn(renderer).attach(sun);
  expect(sample(await draw())).toEqual({ ball: about(1), hill: about(0), wood: about(0.4) });
});
