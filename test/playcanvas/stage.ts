// The shared scene in PlayCanvas. test/adapters/suite.ts says what a stage is for.
import * as entry from 'far-shade/playcanvas';
import * as pc from 'playcanvas';
import { onTestFinished } from 'vitest';
import { channels, groundMesh } from '../adapters/suite.js';
import { watch } from '../support/gpu.js';
import * as shared from '../support/scene.js';

const { SIZE, PIXELS } = shared;

export async function openApp(deviceType) {
  const canvas = document.createElement('canvas');
  const graphicsDevice = await pc.createGraphicsDevice(canvas, { deviceTypes: [deviceType], antialias: false });
  const app = new pc.AppBase(canvas);
  const componentSystems = [pc.RenderComponentSystem, pc.CameraComponentSystem, pc.LightComponentSystem];
  app.init(Object.assign(new pc.AppOptions(), { graphicsDevice, componentSystems }));
  return app;
}

let kept: pc.AppBase | undefined;

/** Tests share an application, since each device compiles the core's shaders anew. */
export async function openStage() {
  if (!kept?.root) {
    kept = await openApp('webgpu');
    watch(kept.graphicsDevice.wgpu);
  }
  const app = kept;
  const device = app.graphicsDevice;
  onTestFinished(() => {
    app.off('prerender');
    for (const child of [...(app.root?.children ?? [])]) child.destroy();
  });
  app.scene.ambientLight.set(0, 0, 0.6);

  function add(component, settings) {
    const entity = new pc.Entity();
    entity.addComponent(component, settings);
    app.root.addChild(entity);
    return entity;
  }
  const texture = (options) => new pc.Texture(device, { width: 1, height: 1, mipmaps: false, ...options });

  function addCamera(position, priority) {
    const colorBuffer = texture({ width: PIXELS, height: PIXELS, format: pc.PIXELFORMAT_RGBA16F });
    const camera = add('camera', {
      projection: pc.PROJECTION_ORTHOGRAPHIC,
      orthoHeight: SIZE / 2,
      gammaCorrection: pc.GAMMA_NONE,
      toneMapping: pc.TONEMAP_NONE,
      renderTarget: new pc.RenderTarget({ colorBuffer }),
      priority,
    });
    camera.setPosition(...position);
    camera.setEulerAngles(-90, 0, 0);
    return camera;
  }
  const camera = addCamera(shared.camera, 0);
  async function read(from) {
    const { colorBuffer } = from.camera.renderTarget;
    const halves = await colorBuffer.read(0, 0, colorBuffer.width, colorBuffer.height, { immediate: true });
    return channels(new Float16Array(halves.buffer), false);
  }

  const aim = (light, toward) =>
    light.setRotation(new pc.Quat().setFromDirections(pc.Vec3.UP, new pc.Vec3(toward).normalize()));
  const second = add('light', { color: pc.Color.GREEN });
  const sun = add('light', { color: pc.Color.RED });
  for (const light of [second, sun]) aim(light, shared.towardSun);

  const stage = {
    entry,
    app,
    camera,
    sun,
    second,
    aim,
    add,
    rootPosition: 'dModelMatrix[3].xyz',
    worldPosition: 'output.vPositionW',
    get device() {
      return device.wgpu;
    },
    create: (options) => entry.createFarShade(app, options),
    close: () => app.destroy(),
    render(midFrame) {
      stage.material.update();
      if (midFrame) app.once('postrender', midFrame);
      app.render();
      return read(camera);
    },
    replaceGround({ instanced, ...shape } = {}) {
      stage.ground?.destroy();
      stage.material = Object.assign(new pc.StandardMaterial(), { specular: new pc.Color(0.1, 0.1, 0.1) });
      stage.material.update();
      const mesh = pc.Mesh.fromGeometry(device, Object.assign(new pc.Geometry(), groundMesh(shape)));
      const instance = new pc.MeshInstance(mesh, stage.material);
      stage.ground = add('render', { meshInstances: [instance], castShadows: false });
      if (!instanced) return;
      const data = Float32Array.from([-300, 0].flatMap((y) => [...new pc.Mat4().setTranslate(0, y, 0).data]));
      instance.setInstancing(
        new pc.VertexBuffer(device, pc.VertexFormat.getDefaultInstancingFormat(device), 2, { data }),
      );
    },
    putGroundAway() {
      stage.ground.enabled = false;
      return () => Object.assign(stage.ground, { enabled: true });
    },
    moveCamera: (position) => camera.setPosition(...position),
    beforeEachFrame: (change) => app.on('prerender', change),
    addView(position) {
      const view = addCamera(position, 1);
      return () => read(view);
    },
    resize(side) {
      device.resizeCanvas(side, side);
      camera.camera.renderTarget.resize(side, side);
    },
    addNearMap({ kind, darkness, caster }) {
      const box = add('render', { type: 'box' });
      box.setPosition(...caster.position);
      box.setLocalScale(...caster.size);
      // Only the map sees it.
      box.render.meshInstances[0].shaderPassMask &= ~(1 << pc.SHADER_FORWARD);
      Object.assign(sun.light, { castShadows: true, shadowResolution: 512, shadowDistance: 600 });
      Object.assign(sun.light, { shadowIntensity: 1 - darkness, numCascades: kind === 'cascades' ? 2 : 1 });
      if (kind === 'fading map') sun.light.cascadeBlend = 0.2;
      return {
        removeCaster: () => box.setPosition(0, -200, 0),
        /** At 1 the map ends at (128, 20, 200). */
        reachTo: (share) => Object.assign(sun.light, { shadowDistance: 380 * share }),
      };
    },
    usePerspective: () =>
      Object.assign(camera.camera, {
        projection: pc.PROJECTION_PERSPECTIVE,
        fov: (360 / Math.PI) * Math.atan(128 / 380),
      }),
    encoder: () => device.getCommandEncoder(),
    cloudTexture: (floats) =>
      texture({ format: floats ? pc.PIXELFORMAT_R32F : pc.PIXELFORMAT_RGBA8, levels: [floats ?? shared.cloudTexel] }),
    destroyTexture: (own) => own.destroy(),
    scaling: (x, y, z) => new pc.Mat4().setScale(x, y, z),
    pointLight: () => add('light', { type: 'omni', intensity: 0 }),
    unshadable() {
      const [glsl, rewritten] = [new pc.StandardMaterial(), new pc.StandardMaterial()];
      glsl.getShaderChunks('glsl').set('emissivePS', '');
      rewritten.getShaderChunks('wgsl').set('lightFunctionLightPS', '');
      return [
        [
          Object.assign(new pc.ShaderMaterial(), { name: 'own' }),
          /"own" cannot be shaded: it is not a StandardMaterial/,
        ],
        [glsl, /GLSL/],
        [rewritten, /its chunk lightFunctionLightPS/],
        [Object.assign(new pc.StandardMaterial(), { useLighting: false }), /unlit/],
      ];
    },
    useTerms(_shade, colour) {
      stage.ground.render.meshInstances[0].material = new pc.ShaderMaterial({
        uniqueName: 'terms',
        attributes: { position: pc.SEMANTIC_POSITION },
        vertexWGSL: `${entry.termsWgsl}
          attribute position: vec3f;
          uniform matrix_viewProjection: mat4x4f;
          varying place: vec3f;
          @vertex fn vertexMain(input: VertexInput) -> VertexOutput {
            var output: VertexOutput;
            output.place = input.position;
            output.position = uniform.matrix_viewProjection * vec4f(input.position, 1.0);
            return output;
          }`,
        fragmentWGSL: `${entry.termsWgsl}
          varying place: vec3f;
          @fragment fn fragmentMain(input: FragmentInput) -> FragmentOutput {
            var output: FragmentOutput;
            let terms = farShadeTerms(input.place);
            output.color = ${colour};
            return output;
          }`,
      });
    },
    async counts() {
      await stage.render();
      const { tex, sb } = device._vram;
      const listeners = [app.hasEvent('destroy'), app.scene.hasEvent('precull'), app.scene.hasEvent('prerender:layer')];
      return { tex, sb, textures: device.textures.size, listeners };
    },
    async loseDevice() {
      const restored = new Promise((resolve) => device.once('devicerestored', resolve));
      device.wgpu.destroy();
      await device.wgpu.lost;
      // PlayCanvas takes a destroyed device for one that is no longer wanted.
      device.handleDeviceLost({ reason: 'unknown', message: 'a test' });
      await restored;
      watch(device.wgpu);
      stage.replaceGround();
    },
  };
  stage.replaceGround();
  return stage;
}
