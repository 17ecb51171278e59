import { positionLocal, vec3 } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { expect, test } from 'vitest';
import { heightAt, probePixels, SIZE } from '../support/scene.js';
import { expectSame, groundGeometry, recordShaders, shadeOn, stage } from './stage.js';

function empty(made = stage()) {
  const shade = shadeOn(made.renderer);
  shade.erase();
  async function groundAt(...places) {
    shade.upload();
    return [...(await shade.probe(places.flatMap(([x, z]) => [x, 0, z]))).ground];
  }
  return { ...made, shade, groundAt };
}
const about = (metres) => expect.closeTo(metres, 1);
const box = (x, y, z, side = 40) =>
  new THREE.Mesh(new THREE.BoxGeometry(side, 20, side)).translateX(x).translateY(y).translateZ(z);

test('a mesh of the terrain gives the heights and the shade that its grid gives', async () => {
  const { renderer, shade, ground } = empty();
  expect(shade.writeObject(ground)).toEqual({ originX: 0, originZ: 0, size: [SIZE, SIZE] });
  shade.upload();
  const [fromMesh, fromGrid] = [await probePixels(shade), await probePixels(shadeOn(renderer))];
  expectSame(fromMesh.ground, fromGrid.ground, 0.05);
  expectSame(fromMesh.hill, fromGrid.hill, 0.05);
});

test('the highest visible surface counts, and the gaps between meshes are no data', async () => {
  const { shade, groundAt } = empty();
  const instances = new THREE.InstancedMesh(new THREE.BoxGeometry(20, 2, 20), undefined, 2);
  instances.setMatrixAt(0, new THREE.Matrix4().setPosition(100, -1, 0));
  instances.setMatrixAt(1, new THREE.Matrix4().setPosition(100, 8000, 60));
  const displaced = box(0, 0, 120);
  displaced.material = new THREE.MeshBasicNodeMaterial({ positionNode: positionLocal.add(vec3(0, 70, 0)) });
  const hidden = Object.assign(box(0, 500, 0), { visible: false });
  const points = new THREE.Points(groundGeometry());
  const group = new THREE.Group().add(box(0, -400, 0), box(0, 50, 0, 16), instances, displaced, hidden, points);
  const parent = new THREE.Group().add(group).translateX(30.5);
  const area = shade.writeObject(group);
  expect(group.parent).toBe(parent);
  const heights = await groundAt([30, 0], [44, 12], [130, 0], [130, 60], [30, 120], [80, 30]);
  expect(heights).toEqual([...[60, -390, 0, 8001, 80].map(about), Number.NaN]);
  shade.remove(area);
  expect(await groundAt([30, 0])).toEqual([Number.NaN]);
});

test('neighbouring objects leave no seam, and share one shader', async () => {
  const { shade, groundAt } = empty();
  shade.writeObject(box(20, 0, 20));
  const shaders = recordShaders();
  for (const next of [box(60, 0, 20), box(20, 0, 60), box(60, 0, 60), box(100.5, 0, 20, 41)]) shade.writeObject(next);
  const places = [38, 40, 42].flatMap((x) => [38, 40, 42].map((z) => [x, z]));
  expect(await groundAt(...places, [79, 20], [81, 20])).toEqual(Array(11).fill(about(10)));
  expect(shaders).toEqual([]);
});

test("an object at the Earth's radius is written through the frame", async () => {
  const { shade, ground } = empty();
  ground.position.set(4_300_000.3, 750_000.7, 4_600_000.2);
  ground.rotation.set(0.7, 0.2, -0.9);
  ground.updateMatrixWorld();
  shade.setFrame(ground.matrixWorld.clone().invert());
  const peak = ground.localToWorld(new THREE.Vector3(168, 0, 80));
  shade.setCamera(peak);
  shade.writeObject(ground);
  shade.upload();
  expect((await shade.probe(peak.toArray())).ground[0]).toEqual(about(heightAt(168, 80)));
});

test("it leaves the host's picture alone, and frees its target once the upload is submitted", async () => {
  const { renderer, shade, ground, draw, groundAt } = empty();
  const plain = await draw();
  const { textures } = renderer.info.memory;
  shade.writeObject(ground, { cellSize: 8 });
  expectSame(await draw(), plain);
  const { device } = renderer.backend;
  const encoder = device.createCommandEncoder();
  shade.upload(encoder);
  device.queue.submit([encoder.finish()]);
  expect(await groundAt([168, 80])).toEqual([about(heightAt(168, 80))]);
  expect(renderer.info.memory.textures).toBe(textures);
});

test('what cannot be written is refused', () => {
  const { shade, ground } = empty();
  expect(() => shade.writeObject({ scene: ground })).toThrow('object: expected an Object3D');
  expect(() => shade.writeObject(new THREE.Group())).toThrow('object: expected a visible mesh');
  expect(() => shade.writeObject(ground, { cellSize: 0 })).toThrow('cellSize: expected a positive');
  expect(() => shade.writeObject(ground, { cellSize: 0.01 })).toThrow('at most 4095 cells across 256 m');
  expect(() => shade.writeObject(ground, { cells: 8 })).toThrow('got "cells"');
  expect(shade.stats.tiles.waiting).toBe(0);
});
