import { createFarShade } from 'far-shade/three';
import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  DirectionalLight,
  Mesh,
  MeshStandardNodeMaterial,
  PerspectiveCamera,
  Scene,
} from 'three/webgpu';
import { mesh, view } from '../../../demo/examples/terrain.js';
import { openRenderer } from '../../harness/three.js';
import { MATERIALS, type Running, type Setting } from './engine.js';

export async function start({ device, canvas, boxes, options }: Setting): Promise<Running> {
  const renderer = await openRenderer(device, canvas);
  const camera = new PerspectiveCamera(45, canvas.width / canvas.height, 5, 10_000);
  camera.position.set(...view.eye);
  camera.lookAt(...view.target);
  const light = new DirectionalLight();
  const materials = Array.from({ length: MATERIALS }, () => new MeshStandardNodeMaterial());
  const ground = new BufferGeometry()
    .setIndex(new BufferAttribute(mesh.indices, 1))
    .setAttribute('position', new BufferAttribute(mesh.positions, 3))
    .setAttribute('normal', new BufferAttribute(mesh.normals, 3));
  const scene = new Scene().add(light, new Mesh(ground, materials[0]));
  const shape = new BoxGeometry(10, 10, 10);
  for (const [i, place] of boxes.entries()) {
    const box = new Mesh(shape, materials[i % MATERIALS]);
    box.position.copy(place);
    scene.add(box);
  }
  const shade = options && createFarShade(renderer, options);
  shade?.attach(light);
  return {
    device,
    shade,
    frame(towardSun) {
      light.position.set(...towardSun);
      renderer.updateFrame();
      renderer.render(scene, camera);
    },
    dispose: () => renderer.dispose(),
  };
}
