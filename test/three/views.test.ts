import { pass, reflector, vec3, vec4 } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { expect, onTestFinished, test } from 'vitest';
import { expectRatio, PIXELS, probePixels, SIZE } from '../support/scene.js';
import { shadeOn, stage } from './stage.js';

function attached(options) {
  const made = stage();
  const shade = shadeOn(made.renderer);
  shade.attach(made.sun, options?.(made));
  const moves = [];
  shade.onWindows(([finest]) => moves.push(finest.originX + finest.size / 2));
  shade.upload();
  moves.length = 0;
  /** A camera that sees the scene from 2 km to the east. */
  const distant = new THREE.PerspectiveCamera(20, 1, 1, 9000);
  distant.position.set(2048, 400, 128);
  distant.lookAt(128, 0, 128);
  return { ...made, shade, moves, distant };
}

/** Shade over no shade, in whatever way the host renders. */
async function expectShaded({ shade, draw }, render, arrange = (picture) => picture) {
  shade.knobs.kill.value = 0;
  const plain = arrange(await draw({ render }));
  shade.knobs.kill.value = 1;
  expectRatio(arrange(await draw({ render })), plain, (await probePixels(shade)).sunlight, 0.01);
}

test('a split screen shades both halves, and the windows stay with the first camera', async () => {
  const made = attached();
  const { renderer, scene, camera, distant, target, moves, draw } = made;
  target.setSize(2 * PIXELS, PIXELS);
  target.scissorTest = true;
  const render = () => {
    for (const [index, each] of [camera, distant].entries()) {
      target.scissor.copy(target.viewport.set(index * PIXELS, 0, PIXELS, PIXELS));
      renderer.autoClear = index === 0;
      renderer.render(scene, each);
    }
    renderer.autoClear = true;
  };
  const half = (side) => (picture) => picture.filter((_, index) => Math.floor(index / PIXELS) % 2 === side);
  await expectShaded(made, render, half(0));
  const lit = Math.max(...half(1)(await draw({ render })));
  expect(half(1)(await draw({ render })).some((value) => value > 0.05 * lit && value < 0.5 * lit)).toBe(true);
  expect(moves).toEqual([]);
});

test('a cut to another camera moves the windows in that frame, and a smaller view does not', async () => {
  const { renderer, scene, camera, distant, moves, draw } = attached();
  await draw();
  await draw({ render: () => renderer.render(scene, distant) });
  expect(moves).toEqual([2048]);
  await draw();
  expect(moves).toEqual([2048, 128]);

  const minimap = new THREE.RenderTarget(16, 16);
  const probe = new THREE.CubeCamera(1, 9000, new THREE.CubeRenderTarget(2 * PIXELS));
  onTestFinished(() => [minimap, probe.renderTarget].forEach((target) => void target.dispose()));
  probe.position.copy(distant.position);
  const render = () => {
    const main = renderer.getRenderTarget();
    probe.update(renderer, scene);
    renderer.setRenderTarget(minimap);
    renderer.render(scene, distant);
    renderer.setRenderTarget(main);
    renderer.render(scene, camera);
  };
  for (let frame = 0; frame < 3; frame++) await draw({ render });
  expect(moves).toEqual([2048, 128]);
});

test('a named camera is followed whichever draws', async () => {
  const named = new THREE.PerspectiveCamera().translateX(1024);
  const { moves, draw } = attached(() => ({ camera: named }));
  await draw();
  expect(moves).toEqual([1024]);
});

test('a mirror shows the shade, and does not move the windows', async () => {
  const made = attached();
  const { renderer, scene, ground, shade, moves, draw } = made;
  const reflection = reflector();
  onTestFinished(() => reflection.dispose());
  const mirror = new THREE.Mesh(new THREE.PlaneGeometry(900, 900), new THREE.MeshBasicNodeMaterial());
  mirror.material.colorNode = reflection;
  mirror.add(reflection.target).position.set(-100, 300, SIZE / 2);
  mirror.rotation.y = Math.PI / 2;
  mirror.renderOrder = -1;
  scene.add(mirror);
  // It stands over the ground and looks away from it, into the mirror.
  const camera = new THREE.PerspectiveCamera(50, 1, 1, 2000);
  camera.position.set(SIZE / 2, 300, SIZE / 2);
  camera.lookAt(-330, 20, SIZE / 2);
  ground.frustumCulled = false;
  const render = () => renderer.render(scene, camera);
  shade.knobs.kill.value = 0;
  const plain = await draw({ render });
  shade.knobs.kill.value = 1;
  const ratios = (await draw({ render })).map((value, index) => value / plain[index]);
  expect(ratios.filter((ratio) => ratio < 0.01).length).toBeGreaterThan(20);
  expect(ratios.filter((ratio) => ratio > 0.99).length).toBeGreaterThan(200);
  expect(moves).toEqual([]);
});

test('the shade holds through resizing', async () => {
  const made = attached();
  made.target.setSize(20, 30);
  await made.draw();
  made.target.setSize(PIXELS, PIXELS);
  await expectShaded(made);
});

test('a scene pass of a render pipeline is shaded', async () => {
  const made = attached();
  const { renderer, scene, camera } = made;
  renderer.setSize(PIXELS, PIXELS);
  const scenePass = pass(scene, camera);
  const pipeline = Object.assign(new THREE.RenderPipeline(renderer, scenePass), { outputColorTransform: false });
  onTestFinished(() => [pipeline, scenePass].forEach((part) => void part.dispose()));
  await expectShaded(made, () => pipeline.render());
});

test('an array camera shades its views', async () => {
  const made = attached();
  const { renderer, scene, camera } = made;
  camera.viewport = new THREE.Vector4(0, 0, PIXELS, PIXELS);
  camera.updateMatrixWorld();
  const array = new THREE.ArrayCamera([camera]);
  array.position.copy(camera.position);
  await expectShaded(made, () => renderer.render(scene, array));
});

test('with MSAA the terms stay in range on triangles smaller than a pixel', async () => {
  const { renderer, scene, shade, distant, target, ground, draw } = attached(() => ({ camera: null }));
  Object.assign(target.texture, { type: THREE.HalfFloatType });
  target.samples = 4;
  ground.material.fragmentNode = vec4(vec3(shade.terms().canopy.sub(0.5).abs().greaterThan(0.501).select(1, 0.25)), 1);
  distant.fov = 9;
  distant.updateProjectionMatrix();
  const halves = await draw({ render: () => renderer.render(scene, distant) });
  expect(Math.max(...Array.from(halves, THREE.DataUtils.fromHalfFloat))).toBe(0.25);
});
