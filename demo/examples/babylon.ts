import { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { Color3, Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Matrix, Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateCylinder } from '@babylonjs/core/Meshes/Builders/cylinderBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import { Scene } from '@babylonjs/core/scene.js';
import { createFarShade } from 'far-shade/babylon';
import { mesh, tile, towardSunAt, trees, view } from './terrain.js';

const main = document.querySelector('main') as HTMLElement;
addEventListener('error', ({ message }) => main.replaceChildren(message));
if (!(await WebGPUEngine.IsSupportedAsync)) throw new Error('This example needs a browser with WebGPU.');

const engine = new WebGPUEngine(main.firstChild as HTMLCanvasElement, { antialias: true, adaptToDeviceRatio: true });
await engine.initAsync();
const scene = new Scene(engine);
// The examples' land has north at −Z.
scene.useRightHandedSystem = true;
scene.clearColor = Color4.FromHexString('#a9c7f0ff');

const camera = new ArcRotateCamera('camera', 0, 0, 1, new Vector3(...view.target), scene);
camera.setPosition(new Vector3(...view.eye));
Object.assign(camera, { minZ: 5, maxZ: 20_000, fov: 0.87, wheelDeltaPercentage: 0.02 });
camera.attachControl();

const colour = (hex: string): Color3 => Color3.FromHexString(hex).toLinearSpace();
const sunLight = new DirectionalLight('sun', Vector3.Down(), scene);
Object.assign(sunLight, { diffuse: colour('#ffe2b8'), intensity: 4 });
const skyLight = new HemisphericLight('sky', Vector3.Up(), scene);
Object.assign(skyLight, { diffuse: colour('#a9c7f0'), groundColor: colour('#3b3a2c'), intensity: 0.3 });

const matt = (hex: string): PBRMaterial =>
  Object.assign(new PBRMaterial(hex, scene), { albedoColor: colour(hex), metallic: 0, roughness: 1 });

const ground = new Mesh('ground', scene);
Object.assign(new VertexData(), mesh).applyToMesh(ground);
ground.sideOrientation = PBRMaterial.CounterClockWiseSideOrientation;
ground.material = matt('#9a9a68');

const wood = CreateCylinder('wood', { height: 1, diameterTop: 0, diameterBottom: 2, tessellation: 8, subdivisions: 3 });
wood.material = matt('#3f6338');
wood.thinInstanceAdd(
  trees.map(({ x, y, z, r, height }) =>
    Matrix.Compose(new Vector3(r, height, r), Quaternion.Identity(), new Vector3(x, y + height / 2, z)),
  ),
);

const shade = createFarShade(scene);
shade.attach(sunLight);
shade.write(tile);

addEventListener('resize', () => engine.resize());
engine.runRenderLoop(() => {
  sunLight.direction.fromArray(towardSunAt(performance.now() / 1000)).negateInPlace();
  scene.render();
});
