// The shared scene in Babylon.js. test/adapters/suite.ts says what a stage is for.
import { Camera } from '@babylonjs/core/Cameras/camera.js';
import { TargetCamera } from '@babylonjs/core/Cameras/targetCamera.js';
import { Constants } from '@babylonjs/core/Engines/constants.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { PointLight } from '@babylonjs/core/Lights/pointLight.js';
import { CascadedShadowGenerator } from '@babylonjs/core/Lights/Shadows/cascadedShadowGenerator.js';
import { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import '@babylonjs/core/Lights/Shadows/shadowGeneratorSceneComponent.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { ShaderLanguage } from '@babylonjs/core/Materials/shaderLanguage.js';
import { ShaderMaterial } from '@babylonjs/core/Materials/shaderMaterial.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { RenderTargetTexture } from '@babylonjs/core/Materials/Textures/renderTargetTexture.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Scene } from '@babylonjs/core/scene.js';
import * as entry from 'far-shade/babylon';
import { onTestFinished } from 'vitest';
import { channels, groundMesh } from '../adapters/suite.js';
import { watch } from '../support/gpu.js';
import * as shared from '../support/scene.js';

const { SIZE, PIXELS } = shared;
Logger.LogLevels = Logger.WarningLogLevel | Logger.ErrorLogLevel;

const engines = new Map();

/** Tests share an engine, since each device compiles the core's shaders anew. */
async function engineFor(useLargeWorldRendering) {
  const kept = engines.get(useLargeWorldRendering);
  if (kept) return kept;
  const engine = new WebGPUEngine(document.createElement('canvas'), { useLargeWorldRendering });
  await engine.initAsync();
  watch(engine._device);
  engines.set(useLargeWorldRendering, engine);
  return engine;
}

/** `origin` moves the whole scene, though not the tile. */
export async function openStage({
  pbr = false,
  rightHanded = false,
  largeWorld = false,
  origin = Vector3.Zero(),
} = {}) {
  const engine = await engineFor(largeWorld);
  const scene = new Scene(engine);
  onTestFinished(() => scene.dispose());
  scene.useRightHandedSystem = rightHanded;
  // Each kind of material then writes its light as it summed it.
  scene.imageProcessingConfiguration.applyByPostProcess = pbr;
  scene.ambientColor = new Color3(0, 0, 0.2);

  function addCamera(position) {
    const camera = new TargetCamera('camera', Vector3.FromArray(position).add(origin), scene);
    Object.assign(camera, { mode: Camera.ORTHOGRAPHIC_CAMERA, minZ: 1, maxZ: 1000 });
    Object.assign(camera, { orthoLeft: -SIZE / 2, orthoRight: SIZE / 2, orthoTop: SIZE / 2, orthoBottom: -SIZE / 2 });
    camera.rotation.set(rightHanded ? -Math.PI / 2 : Math.PI / 2, 0, 0);
    camera.updateUpVectorFromRotation = true;
    camera.outputRenderTarget = new RenderTargetTexture('view', PIXELS, scene, {
      type: Constants.TEXTURETYPE_FLOAT,
      samplingMode: Constants.TEXTURE_NEAREST_SAMPLINGMODE,
    });
    return camera;
  }
  const camera = addCamera(shared.camera);
  // From above, +z is up the picture in a left-handed scene.
  const read = async (from) => channels(await from.outputRenderTarget.readPixels(), rightHanded);

  const shining = (name, colour) =>
    Object.assign(new DirectionalLight(name, Vector3.FromArray(shared.towardSun).negate(), scene), {
      diffuse: colour,
      specular: colour,
    });
  const second = shining('second', Color3.Green());
  const sun = shining('sun', Color3.Red());
  const sky = new HemisphericLight('sky', Vector3.Up(), scene);
  Object.assign(sky, { diffuse: Color3.Blue(), specular: Color3.Blue(), intensity: 0.4 });

  const stage = {
    entry,
    engine,
    scene,
    camera,
    sun,
    second,
    sky,
    rootPosition: 'finalWorld[3].xyz',
    worldPosition: 'worldPos.xyz',
    get device() {
      return engine._device;
    },
    create: (options) => entry.createFarShade(scene, options),
    close: () => scene.dispose(),
    read,
    async render(midFrame) {
      await scene.whenReadyAsync(true);
      engine.beginFrame();
      scene.render();
      midFrame?.();
      engine.endFrame();
      return read(camera);
    },
    replaceGround({ instanced, ...shape } = {}) {
      stage.ground?.dispose();
      stage.material = pbr
        ? Object.assign(new PBRMaterial('ground', scene), { metallic: 0, roughness: 1 })
        : new StandardMaterial('ground', scene);
      Object.assign(stage.material, { backFaceCulling: false, ambientColor: Color3.White() });
      stage.ground = Object.assign(new Mesh('ground', scene), { material: stage.material, receiveShadows: true });
      Object.assign(new VertexData(), groundMesh(shape)).applyToMesh(stage.ground);
      stage.ground.position.copyFrom(origin);
      if (!instanced) return;
      stage.ground.createInstance('instance');
      stage.ground.position.y = -300;
    },
    putGroundAway() {
      stage.material.freeze();
      scene.render();
      scene.removeMesh(stage.ground);
      return () => scene.addMesh(stage.ground);
    },
    aim: (light, toward) => light.direction.copyFrom(Vector3.FromArray(toward).negate()),
    moveCamera: (position) => camera.position.fromArray(position),
    beforeEachFrame: (change) => scene.onBeforeRenderObservable.add(change),
    addView(position) {
      const view = addCamera(position);
      scene.activeCameras = [...(scene.activeCameras?.length ? scene.activeCameras : [camera]), view];
      return () => read(view);
    },
    resize(side) {
      engine.setSize(side, side);
      camera.outputRenderTarget.resize(side);
    },
    addNearMap({ kind, darkness, caster }) {
      const box = CreateBox('caster', { width: caster.size[0], height: caster.size[1], depth: caster.size[2] }, scene);
      box.position.fromArray(caster.position);
      // Only the map sees it.
      box.layerMask = 0x10000000;
      sun.position = new Vector3(SIZE / 2, 20, SIZE / 2).subtract(sun.direction.scale(500));
      Object.assign(sun, { shadowFrustumSize: 500, shadowMinZ: 1, shadowMaxZ: 1000 });
      const map = kind === 'cascades' ? new CascadedShadowGenerator(256, sun) : new ShadowGenerator(256, sun);
      if (kind === 'cascades') map.shadowMaxZ = 600;
      if (kind === 'fading map') map.frustumEdgeFalloff = 0.4;
      map.addShadowCaster(box).setDarkness(darkness);
      return {
        removeCaster: () => box.position.set(0, -200, 0),
        /** At 1 the map ends at (128, 20, 200). */
        reachTo(share) {
          if (kind === 'cascades') map.shadowMaxZ = 380 * share;
          else sun.shadowFrustumSize = 2 * 69 * share;
        },
      };
    },
    usePerspective: () => Object.assign(camera, { mode: Camera.PERSPECTIVE_CAMERA, fov: 2 * Math.atan(128 / 380) }),
    encoder() {
      engine._endCurrentRenderPass();
      return engine._renderEncoder;
    },
    cloudTexture: (floats) =>
      floats
        ? RawTexture.CreateRTexture(floats, 1, 1, scene, false, false, Constants.TEXTURE_NEAREST_SAMPLINGMODE)
        : RawTexture.CreateRGBATexture(shared.cloudTexel, 1, 1, scene, false),
    destroyTexture: (texture) => texture.dispose(),
    scaling: Matrix.Scaling,
    pointLight: () => Object.assign(new PointLight('lamp', Vector3.Zero(), scene), { intensity: 0 }),
    unshadable: () => [
      [new ShaderMaterial('own', scene, 'own'), /"own" cannot be shaded: it is a ShaderMaterial/],
      [new StandardMaterial('old', scene, true), /GLSL/],
      [Object.assign(new StandardMaterial('sign', scene), { disableLighting: true }), /unlit/],
    ],
    useTerms(shade, colour) {
      const vertexSource = `
        #include<sceneUboDeclaration>
        attribute position: vec3f;
        varying place: vec3f;
        @vertex fn main(input: VertexInputs) -> FragmentInputs {
          vertexOutputs.place = vertexInputs.position;
          vertexOutputs.position = scene.viewProjection * vec4f(vertexInputs.position, 1.0);
        }`;
      const fragmentSource = `${entry.termsWgsl}
        varying place: vec3f;
        @fragment fn main(input: FragmentInputs) -> FragmentOutputs {
          let terms = farShadeTerms(fragmentInputs.place);
          fragmentOutputs.color = ${colour};
        }`;
      const options = { attributes: ['position'], uniformBuffers: ['Scene'], shaderLanguage: ShaderLanguage.WGSL };
      stage.ground.material = new ShaderMaterial('terms', scene, { vertexSource, fragmentSource }, options);
      stage.ground.material.backFaceCulling = false;
      shade.bind(stage.ground.material);
    },
    async counts() {
      await stage.render();
      // Babylon.js removes observers on a timer.
      await new Promise((resolve) => setTimeout(resolve));
      const observed = ['BeforeRender', 'BeforeAnimations', 'NewMaterialAdded', 'Dispose'];
      return {
        textures: [scene.textures.length, engine.getLoadedTexturesCache().length],
        buffers: engine._storageBuffers.length,
        observers: observed.map((name) => scene[`on${name}Observable`].observers.length),
      };
    },
    async loseDevice() {
      const restored = new Promise((resolve) => engine.onContextRestoredObservable.addOnce(resolve));
      engine._device.destroy();
      await restored;
      watch(engine._device);
    },
  };
  stage.replaceGround();
  return stage;
}
