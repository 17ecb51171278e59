import { createFarShade } from 'far-shade/playcanvas';
import {
  AppBase,
  AppOptions,
  CameraComponentSystem,
  Color,
  Entity,
  Geometry,
  LightComponentSystem,
  Mesh,
  MeshInstance,
  RenderComponentSystem,
  StandardMaterial,
  Vec3,
  WebgpuGraphicsDevice,
} from 'playcanvas';
import { mesh, view } from '../../../demo/examples/terrain.js';
import { MATERIALS, type Running, type Setting } from './engine.js';

export async function start({ canvas, boxes, options }: Setting): Promise<Running> {
  const element = canvas as unknown as HTMLCanvasElement;
  // PlayCanvas asks `window` for the GPU, and takes any other `window` for a browser's.
  Object.assign(globalThis, { window: { navigator } });
  const graphicsDevice = new WebgpuGraphicsDevice(element, { antialias: false });
  await graphicsDevice.initWebGpu(undefined, undefined);
  Reflect.deleteProperty(globalThis, 'window');
  const app = new AppBase(element);
  const componentSystems = [RenderComponentSystem, CameraComponentSystem, LightComponentSystem];
  app.init(Object.assign(new AppOptions(), { graphicsDevice, componentSystems }));
  function add(component: 'camera' | 'light' | 'render', data: object): Entity {
    const entity = new Entity(component, app);
    entity.addComponent(component, data);
    app.root.addChild(entity);
    return entity;
  }
  const camera = add('camera', { nearClip: 5, farClip: 10_000, clearColor: Color.BLACK });
  camera.setPosition(...view.eye);
  camera.lookAt(...view.target);
  const light = add('light', { type: 'directional' });
  const materials = Array.from({ length: MATERIALS }, () => new StandardMaterial());
  const ground = Mesh.fromGeometry(graphicsDevice, Object.assign(new Geometry(), mesh));
  add('render', { meshInstances: [new MeshInstance(ground, materials[0])] });
  for (const [i, { x, y, z }] of boxes.entries()) {
    const box = add('render', { type: 'box', material: materials[i % MATERIALS] });
    box.setPosition(x, y, z);
    box.setLocalScale(10, 10, 10);
  }
  const shade = options && createFarShade(app, options);
  shade?.attach(light);
  return {
    device: (graphicsDevice as unknown as { wgpu: GPUDevice }).wgpu,
    shade,
    frame(towardSun) {
      light.setRotation(light.getRotation().clone().setFromDirections(Vec3.UP, new Vec3(towardSun)));
      app.update(1 / 60);
      app.render();
    },
    dispose: () => app.destroy(),
  };
}
