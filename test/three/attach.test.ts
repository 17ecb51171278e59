import { DynamicLighting } from 'three/addons/lighting/DynamicLighting.js';
import { positionLocal, positionWorld, vec3 } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { expect, onTestFinished, test, vi } from 'vitest';
import { settle } from '../support/gpu.js';
import { cloudLayer, expectRatio, heightAt, probePixels, SIZE, tile, towardSun } from '../support/scene.js';
import {
  cloudMap,
  expectSame,
  groundGeometry,
  marchesIn,
  pixelAt,
  recordShaders,
  shadeOn,
  stage,
  varyingsIn,
} from './stage.js';

/** A stage with its picture before the sun is attached. */
async function attached(material, prepare = () => {}) {
  const made = stage(material);
  prepare(made);
  const plain = await made.draw();
  const shade = shadeOn(made.renderer);
  const detach = shade.attach(made.sun);
  const expectShaded = async () => expectRatio(await made.draw(), plain, (await probePixels(shade)).sunlight, 0.01);
  return { ...made, plain, shade, detach, expectShaded };
}

test.each([
  ['MeshStandardMaterial', THREE.MeshStandardMaterial],
  ['MeshPhysicalNodeMaterial', THREE.MeshPhysicalNodeMaterial],
  ['MeshLambertMaterial', THREE.MeshLambertMaterial],
  ['MeshPhongNodeMaterial', THREE.MeshPhongNodeMaterial],
  ['MeshToonMaterial', THREE.MeshToonMaterial],
])('a %s that was already drawn loses the sunlight that probe says', async (_name, Type) => {
  const { shade, expectShaded } = await attached(new Type());
  shade.setClouds({ ...cloudLayer, texture: cloudMap() });
  await expectShaded();
});

test.each([
  ['a normal map', {}],
  ['sheen, anisotropy and iridescence', { sheen: 1, sheenColor: 0xffffff, anisotropy: 0.7, iridescence: 0.5 }],
  ['a clearcoat', { clearcoat: 1 }],
])('leaving out the sun in shadow changes no pixel of a material with %s', async (name, given) => {
  // Gentle, so that every pixel still faces the sun.
  const bumps = Uint8Array.from(
    { length: 64 },
    (_, i) => [116 + ((7 * i) % 25), 140 - ((5 * i) % 27), 230, 255][i % 4],
  );
  const normalMap = Object.assign(new THREE.DataTexture(bumps, 4, 4), { needsUpdate: true });
  const material = new THREE.MeshPhysicalMaterial({
    normalMap,
    clearcoatNormalMap: normalMap,
    roughness: 0.5,
    ...given,
  });
  const lamp = new THREE.DirectionalLight(0xffffff, 1);
  const made = stage(material);
  const { geometry } = made.ground;
  const uv = geometry.attributes.position.array.filter((_, i) => i % 3 !== 1).map((metres) => metres / SIZE);
  geometry.setAttribute('uv', new THREE.BufferAttribute(uv, 2));
  const plain = await made.draw();
  expect(Math.min(...plain)).toBeGreaterThan(0);
  made.scene.add(lamp);
  const both = await made.draw();
  const shade = shadeOn(made.renderer);
  shade.attach(made.sun);
  const shaders = recordShaders();
  const shaded = await made.draw();
  const sunAlone = shaded.map((value, i) => value - (both[i] - plain[i]));
  expectRatio(sunAlone, plain, (await probePixels(shade)).sunlight, 0.01);
  expect(shaders.some((code) => /if \( any\(/.test(code.split('@fragment')[1] ?? ''))).toBe(name !== 'a clearcoat');
});

test('a far shade with other options gets shaders of its own', async () => {
  const { shade, renderer, sun, draw, plain, expectShaded } = await attached();
  await expectShaded();
  shade.dispose();
  const baseline = shadeOn(renderer, { sweep: false });
  baseline.attach(sun);
  expectRatio(await draw(), plain, (await probePixels(baseline)).sunlight, 0.01);
});

test('a light attached before it joins the scene shades a mesh added later', async () => {
  const { renderer, scene, ground, sun, draw } = stage();
  const plain = await draw();
  scene.remove(sun, ground);
  const shade = shadeOn(renderer);
  shade.attach(sun);
  await draw();
  scene.add(sun, new THREE.Mesh(groundGeometry(), new THREE.MeshLambertMaterial()));
  expectRatio(await draw(), plain, (await probePixels(shade)).sunlight, 0.01);
});

test('other lights, emission, unlit materials and other scenes are untouched', async () => {
  const { renderer, scene, ground, sun, draw } = stage(new THREE.MeshLambertMaterial({ emissive: 0x004000 }));
  sun.color.setRGB(1, 0, 0);
  const headlamp = new THREE.PointLight(0x00ff00, 2000).translateX(130).translateY(60).translateZ(70);
  scene.add(headlamp, new THREE.DirectionalLight(0x00ff00));
  const other = stage();
  other.scene.add(new THREE.AmbientLight());
  const [red, green, elsewhere] = [await draw(), await draw({ channel: 1 }), await other.draw()];
  const shade = shadeOn(renderer);
  shade.attach(sun);
  expectRatio(await draw(), red, (await probePixels(shade)).sunlight, 0.01);
  expectSame(await draw({ channel: 1 }), green);
  expectSame(await other.draw(), elsewhere);
  ground.material = new THREE.MeshBasicMaterial();
  expect(new Set(await draw())).toEqual(new Set([1]));
});

test.each([
  ['an ambient light', (scene) => scene.add(new THREE.AmbientLight())],
  ['a hemisphere light', (scene) => scene.add(new THREE.HemisphereLight())],
  ['an environment', (scene) => Object.assign(scene, { environmentNode: vec3(0.5) })],
])('%s is dimmed by sky, also while the sun is hidden', async (_name, light) => {
  const material = new THREE.MeshPhysicalMaterial({ metalness: 0.5, roughness: 0.4, clearcoat: 1 });
  const { shade, plain, draw } = await attached(material, ({ scene, sun }) => {
    sun.visible = false;
    light(scene);
  });
  expectRatio(await draw(), plain, (await probePixels(shade)).sky, 0.95);
  shade.knobs.kill.value = 0;
  expectSame(await draw(), plain);
});

test('a light map keeps its brightness', async () => {
  const { plain, draw } = await attached(new THREE.MeshLambertNodeMaterial({ lightMapNode: vec3(1) }), ({ sun }) => {
    sun.intensity = 0;
  });
  expect(Math.min(...plain)).toBeGreaterThan(0.3);
  expectSame(await draw(), plain);
});

test('it follows the light and the camera and uploads by itself, with no new shader', async () => {
  const { shade, camera, aim, draw, plain, expectShaded } = await attached();
  await draw();
  const shaders = recordShaders();
  aim([-towardSun[0], towardSun[1], -towardSun[2]]);
  await expectShaded();
  expect(shade.knobs.dir.value.x).toBeLessThan(-0.9);
  shade.erase();
  expectSame(await draw(), plain);
  camera.position.x += 64;
  await draw();
  expect(shade.windows[0].originX + shade.windows[0].size / 2).toBeGreaterThan(SIZE / 2);
  expect(shaders).toEqual([]);
});

test('it obeys the canopy and kill knobs', async () => {
  const { shade, plain, draw, expectShaded } = await attached();
  shade.knobs.canopy.value = 0.3;
  await expectShaded();
  shade.knobs.kill.value = 0;
  expectSame(await draw(), plain);
});

test('after detach the picture is as before at once, and the shaders soon after', async () => {
  const { plain, detach, draw, expectShaded } = await attached(undefined, ({ scene }) =>
    scene.add(new THREE.AmbientLight(0x00ff00)),
  );
  await expectShaded();
  const shaders = recordShaders();
  detach();
  detach();
  expectSame(await draw(), plain);
  expectSame(await draw(), plain);
  expect(shaders).toHaveLength(2);
  expect(shaders.join()).not.toContain('farShade');
});

test('sun and moon take turns with no new shader', async () => {
  const moon = new THREE.DirectionalLight(0x00ff00, 0.1);
  const { shade, sun, aim, detach, draw, expectShaded } = await attached(undefined, ({ scene, sun, aim }) => {
    sun.color.setRGB(1, 0, 0);
    moon.target = sun.target;
    aim([-0.3, 0.3, -0.9], moon);
    scene.add(moon);
  });
  const moonlit = await draw({ channel: 1 });
  const expectMoon = async () =>
    expectRatio(await draw({ channel: 1 }), moonlit, (await probePixels(shade)).sunlight, 0.01);
  const shaders = recordShaders();

  detach();
  shade.attach(moon);
  await expectMoon();
  shade.attach(sun);
  await expectShaded();
  aim([0.9, -0.1, 0.3]);
  await expectMoon();
  aim(towardSun);
  await expectShaded();
  sun.intensity = 0.01;
  await expectMoon();
  expect(shaders).toEqual([]);
});

test('a material opts out and in again, and apply is not doubled', async () => {
  const { shade, ground, plain, draw, expectShaded } = await attached();
  shade.configure(ground.material, { enabled: false });
  expectSame(await draw(), plain);
  shade.configure(ground.material, { enabled: true });
  await expectShaded();
  shade.apply(ground.material);
  expectRatio(await draw(), plain, (await probePixels(shade)).shade, 0.35);
});

test('the march runs once a vertex, not in the shadow pass, and for each pixel only when asked', async () => {
  const shaders = recordShaders();
  const { shade, ground, draw } = await attached(new THREE.MeshStandardMaterial(), ({ ground, sun, scene }) => {
    sun.castShadow = ground.castShadow = ground.receiveShadow = true;
    scene.add(new THREE.DirectionalLight(), new THREE.HemisphereLight());
  });
  await draw();
  expect(marchesIn(shaders.splice(0))).toEqual({ vertex: 1, fragment: 0 });
  shade.configure(ground.material, { perPixel: true });
  await draw();
  expect(marchesIn(shaders)).toEqual({ vertex: 0, fragment: 1 });
});

test('the shade takes one varying, and a second once there are clouds', async () => {
  const shaders = recordShaders();
  const { shade, draw } = await attached();
  await draw();
  shade.setClouds({ ...cloudLayer, texture: cloudMap() });
  await draw();
  expect(varyingsIn(shaders)).toEqual([1, 2, 3]);
});

test('perPixel shades a mesh of two triangles in full', async () => {
  const { shade, ground, expectShaded } = await attached(undefined, ({ ground }) => {
    ground.geometry = new THREE.PlaneGeometry(SIZE, SIZE).rotateX(-Math.PI / 2).translate(SIZE / 2, 0, SIZE / 2);
  });
  shade.configure(ground.material, { perPixel: true });
  await expectShaded();
});

test('still objects are not refreshed, and a frame has one upload', async () => {
  const { renderer, shade, scene, ground, aim, draw } = await attached(new THREE.MeshStandardMaterial());
  const box = new THREE.BoxGeometry();
  for (let count = 0; count < 50; count++)
    scene.add(new THREE.Mesh(box, ground.material).translateX(100 + count).translateZ(100));
  await draw();
  const [refresh, upload] = [vi.spyOn(renderer._nodes, 'updateForRender'), vi.spyOn(shade, 'upload')];
  onTestFinished(() => refresh.mockRestore());
  aim([0.5, 0.3, 0.5]);
  await draw();
  // One for each of the two shaders: the ground has no uv.
  expect(refresh).toHaveBeenCalledTimes(2);
  expect(upload).toHaveBeenCalledTimes(1);
});

const lowered = () => groundGeometry().translate(-500, -300, 0);
const raise = new THREE.Matrix4().setPosition(500, 300, 0);
const moved = {
  instanced(material) {
    const mesh = new THREE.InstancedMesh(lowered(), material, 1);
    mesh.setMatrixAt(0, raise);
    return mesh;
  },
  batched(material) {
    const mesh = new THREE.BatchedMesh(1, 5000, 30_000, material);
    return mesh.setMatrixAt(mesh.addInstance(mesh.addGeometry(lowered())), raise);
  },
  skinned(material) {
    const geometry = lowered();
    const length = 4 * geometry.attributes.position.count;
    geometry.setAttribute('skinIndex', new THREE.BufferAttribute(new Uint16Array(length), 4));
    geometry.setAttribute('skinWeight', new THREE.BufferAttribute(new Float32Array(length).fill(0.25), 4));
    const bone = new THREE.Bone();
    const mesh = new THREE.SkinnedMesh(geometry, material).add(bone);
    mesh.bind(new THREE.Skeleton([bone]));
    bone.applyMatrix4(raise);
    return mesh;
  },
  morphed(material) {
    const geometry = lowered();
    geometry.morphAttributes.position = [groundGeometry().attributes.position];
    return Object.assign(new THREE.Mesh(geometry, material), { morphTargetInfluences: [1] });
  },
  displaced(material) {
    material.positionNode = positionLocal.add(vec3(500, 300, 0));
    return new THREE.Mesh(lowered(), material);
  },
};

test.each(Object.keys(moved))('%s meshes are shaded where they end up', async (kind) => {
  const { expectShaded } = await attached(undefined, ({ scene, ground }) =>
    scene.remove(ground).add(Object.assign(moved[kind](ground.material), { frustumCulled: false })),
  );
  await expectShaded();
});

test("a craft is shaded at its own height, and a tree's sunny side is lit", async () => {
  const { x, z, r, height } = { x: 40, z: 200, r: 7, height: 24 };
  const slab = (y, z) => new THREE.PlaneGeometry(12, 12).rotateX(-Math.PI / 2).translate(130, y, z);
  const { shade, plain, draw } = await attached(undefined, ({ scene, ground }) => {
    const crown = new THREE.SphereGeometry(r).translate(x, heightAt(x, z) + height - r, z);
    for (const geometry of [slab(30, 60), slab(120, 76), crown]) scene.add(new THREE.Mesh(geometry, ground.material));
  });
  shade.write({ ...tile, canopies: [{ x, z, r, height }] });
  const picture = await draw();
  const ratio = (x, z) => picture[pixelAt(x, z)] / plain[pixelAt(x, z)];
  expect(ratio(130, 60)).toBeLessThan(0.01);
  expect(ratio(130, 76)).toBeGreaterThan(0.99);
  expect(ratio(x + 2, z + 2)).toBeGreaterThan(0.98);
  expect(ratio(x + 5, z + 2)).toBeGreaterThan(0.98);
  expect(ratio(x - 22, z - 8)).toBeLessThan(0.5);
});

test("a host's own position and camera stand in for the scene's", async () => {
  const { renderer, scene, camera, sun, ground, draw } = stage();
  scene.add(camera).position.x = 9000;
  const plain = await draw();
  const shade = shadeOn(renderer);
  const unrolled = positionWorld.sub(vec3(9000, 0, 0));
  const detach = shade.attach(sun, { camera: null, position: unrolled });
  const { sunlight } = await probePixels(shade);
  expectRatio(await draw(), plain, sunlight, 0.01);
  detach();
  shade.attach(sun, { camera: null });
  expectSame(await draw(), plain);
  shade.configure(ground.material, { position: unrolled });
  expectRatio(await draw(), plain, sunlight, 0.01);
});

test("with highPrecision, a tilted scene at the Earth's radius is shaded as one at the origin", async () => {
  const { renderer, scene, camera, sun, draw } = stage();
  const shade = shadeOn(renderer);
  shade.attach(sun);
  const near = await draw();
  renderer.highPrecision = true;
  onTestFinished(() => void Object.assign(renderer, { highPrecision: false }));
  scene.add(camera).position.set(4_300_000.3, 750_000.7, 4_600_000.2);
  scene.rotation.set(0.7, 0.2, -0.9);
  scene.add(new THREE.AmbientLight(0, 0)).updateMatrixWorld();
  shade.setFrame(scene.matrixWorld.clone().invert());
  settle(shade);
  expectSame(await draw(), near, 0.003);
});

test('a mesh in a render bundle is shaded, and survives dispose', async () => {
  const { shade, plain, draw, expectShaded } = await attached(undefined, ({ scene, ground }) =>
    scene.add(new THREE.BundleGroup().add(ground)),
  );
  await expectShaded();
  shade.setClouds({ ...cloudLayer, texture: cloudMap() });
  await expectShaded();
  shade.dispose();
  expectSame(await draw(), plain);
});

test('what cannot be attached is refused, and changes nothing', async () => {
  const { renderer, sun, draw } = stage();
  const plain = await draw();
  const shade = shadeOn(renderer);
  expect(() => shade.attach(new THREE.PointLight())).toThrow('light: expected a DirectionalLight or a SunLight');
  expect(() => shade.attach(sun, { camera: sun })).toThrow('camera: expected a Camera or null');
  expect(() => shade.attach(sun, { position: sun.position })).toThrow('position: expected a vec3 node');
  expect(() => shade.attach(sun, { cam: null })).toThrow('got "cam"');
  const { lighting } = renderer;
  renderer.lighting = new DynamicLighting();
  onTestFinished(() => void Object.assign(renderer, { lighting }));
  expect(() => shade.attach(sun)).toThrow('batches this light');
  expectSame(await draw(), plain);

  const own = new (class extends THREE.DirectionalLight {})().copy(sun);
  sun.parent.add(own, own.target).remove(sun);
  shade.attach(own);
  expectRatio(await draw(), plain, (await probePixels(shade)).sunlight, 0.01);
});

test('a static mesh that was compiled ahead of its first frame is shaded in it', async () => {
  const { renderer, scene, camera, ground, sun, target, draw } = stage();
  const plain = await draw();
  const shade = shadeOn(renderer);
  shade.attach(sun);
  renderer.setRenderTarget(target);
  await renderer.compileAsync(scene, camera);
  const shaders = recordShaders();
  ground.static = true;
  expectRatio(await draw(), plain, (await probePixels(shade)).sunlight, 0.01);
  expect(shaders).toEqual([]);
});
