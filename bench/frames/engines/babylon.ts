import { TargetCamera } from '@babylonjs/core/Cameras/targetCamera.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import { Scene } from '@babylonjs/core/scene.js';
import { createFarShade } from 'far-shade/babylon';
import { mesh, view } from '../../../demo/examples/terrain.js';
import { MATERIALS, type Running, type Setting } from './engine.js';

// Dawn's sets of features have no `forEach`.
Object.assign(GPUSupportedFeatures.prototype, {
  forEach(this: Set<string>, visit: (feature: string) => void) {
    for (const feature of this) visit(feature);
  },
});

export async function start({ canvas, boxes, options }: Setting): Promise<Running> {
  const engine = new WebGPUEngine(canvas as unknown as HTMLCanvasElement, { antialias: false });
  await engine.initAsync();
  const scene = new Scene(engine);
  scene.useRightHandedSystem = true;
  scene.clearColor.set(0, 0, 0, 1);
  new TargetCamera('camera', new Vector3(...view.eye), scene).setTarget(new Vector3(...view.target));
  const light = new DirectionalLight('sun', Vector3.Down(), scene);
  const materials = Array.from({ length: MATERIALS }, () => new StandardMaterial('material', scene));
  const ground = new Mesh('ground', scene);
  Object.assign(new VertexData(), mesh).applyToMesh(ground);
  ground.material = materials[0];
  materials[0].backFaceCulling = false;
  for (const [i, { x, y, z }] of boxes.entries()) {
    const box = CreateBox('box', { size: 10 }, scene);
    box.position.set(x, y, z);
    box.material = materials[i % MATERIALS];
  }
  const shade = options && createFarShade(scene, options);
  shade?.attach(light);
  await scene.whenReadyAsync();
  return {
    device: engine._device,
    shade,
    frame(towardSun) {
      light.direction.set(...towardSun).negateInPlace();
      engine.beginFrame();
      scene.render();
      engine.endFrame();
    },
    dispose: () => engine.dispose(),
  };
}
