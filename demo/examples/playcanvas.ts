import { createFarShade } from 'far-shade/playcanvas';
import * as pc from 'playcanvas';
import { mesh, tile, towardSunAt, trees, view } from './terrain.js';

const main = document.querySelector('main') as HTMLElement;
addEventListener('error', ({ message }) => main.replaceChildren(message));

const canvas = main.firstChild as HTMLCanvasElement;
const graphicsDevice = await pc.createGraphicsDevice(canvas, { deviceTypes: ['webgpu'] });
graphicsDevice.maxPixelRatio = devicePixelRatio;
const app = new pc.Application(canvas, { graphicsDevice });
app.setCanvasFillMode(pc.FILLMODE_FILL_WINDOW);
app.setCanvasResolution(pc.RESOLUTION_AUTO);

function add(component: 'camera' | 'light' | 'render', settings: object): pc.Entity {
  const entity = new pc.Entity();
  entity.addComponent(component, settings);
  app.root.addChild(entity);
  return entity;
}

const colour = (hex: string): pc.Color => new pc.Color().fromString(hex);
const camera = add('camera', { clearColor: colour('#a9c7f0'), fov: 50, nearClip: 5, farClip: 20_000 });
camera.setPosition(...view.eye);
camera.lookAt(...view.target);

const sunLight = add('light', { type: 'directional', color: colour('#ffe2b8'), intensity: 1.3 });
app.scene.ambientLight = colour('#617289');

function addMesh(geometry: pc.Geometry, hex: string): pc.MeshInstance {
  const material = new pc.StandardMaterial();
  material.diffuse = colour(hex);
  material.update();
  const instance = new pc.MeshInstance(pc.Mesh.fromGeometry(graphicsDevice, geometry), material);
  add('render', { meshInstances: [instance] });
  return instance;
}

addMesh(Object.assign(new pc.Geometry(), mesh), '#9a9a68');

const wood = addMesh(new pc.ConeGeometry({ baseRadius: 1, heightSegments: 3, capSegments: 8 }), '#3f6338');
const matrices = trees.flatMap(({ x, y, z, r, height }) => [
  ...new pc.Mat4().setTRS(new pc.Vec3(x, y + height / 2, z), pc.Quat.IDENTITY, new pc.Vec3(r, height, r)).data,
]);
const format = pc.VertexFormat.getDefaultInstancingFormat(graphicsDevice);
const { buffer: data } = Float32Array.from(matrices);
wood.setInstancing(new pc.VertexBuffer(graphicsDevice, format, trees.length, { data }));

const shade = createFarShade(app);
shade.attach(sunLight);
shade.write(tile);

addEventListener('resize', () => app.resizeCanvas());
app.on('update', () => {
  // A light shines down its entity's y axis.
  sunLight.setRotation(new pc.Quat().setFromDirections(pc.Vec3.UP, new pc.Vec3(towardSunAt(performance.now() / 1000))));
});
app.start();
