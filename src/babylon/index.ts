import type { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import type { Effect } from '@babylonjs/core/Materials/effect.js';
import { Material } from '@babylonjs/core/Materials/material.js';
import type { ShaderMaterial } from '@babylonjs/core/Materials/shaderMaterial.js';
import { ThinTexture } from '@babylonjs/core/Materials/Textures/thinTexture.js';
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { IObserver } from '@babylonjs/core/Misc/observable.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { adapt, refuseWebGl } from '../adapters/adapt.js';
import { Attachment } from '../adapters/attachment.js';
import { termsCode } from '../adapters/stages.js';
import { aliveCheck, refuse } from '../checks.js';
import { createFarShade as createCore, type Options } from '../index.js';
import { obstacle, shadeMaterials } from './plugin.js';
import { Resources } from './resources.js';
import { dialect } from './shader.js';
import type { BabylonClasses, BabylonFarShade } from './types.js';

export type { AttachOptions, EngineClouds, MaterialOptions } from '../adapters/types.js';
export type { BabylonFarShade };

/** WGSL for a `ShaderMaterial`: `farShadeTerms(position)` returns `hill`, `canopy`, `cloud` and `sky`. See `bind`. */
export const termsWgsl: string = /* @__PURE__ */ termsCode(dialect);

/** Whether this scene's engine runs on WebGPU. */
export function isSupported(scene: Scene): boolean {
  return scene?.getEngine?.().isWebGPU === true;
}

/** Makes a far shade for a scene. Disposing the scene disposes it too. */
export function createFarShade(scene: Scene, options: Options = {}): BabylonFarShade {
  if (typeof scene?.getEngine !== 'function') refuse('scene', 'a Scene', scene);
  if (!isSupported(scene)) refuseWebGl('Create a WebGPUEngine, or check isSupported(scene) first.');
  const engine = scene.getEngine() as WebGPUEngine;
  const resources = new Resources(scene, engine);
  const core = createCore(engine._device, options, resources);
  resources.send(core.bindings.values, undefined);
  const attachment = new Attachment<BabylonClasses>();
  const observers = new Set<IObserver>([scene.onDisposeObservable.add(() => shade.dispose())]);

  /** A snapshot holds the bindings that it was recorded with. */
  let recorded: [turns: string, clouds: GPUTexture] | undefined;
  function recordAgain(): void {
    recorded = undefined;
    if (engine.snapshotRendering) engine.snapshotRenderingReset();
  }

  const shade = adapt<BabylonClasses>(core, attachment, {
    scene,
    checkLight(light) {
      if (light?.getClassName?.() !== 'DirectionalLight' || light.getScene() !== scene)
        refuse('sunLight', 'a DirectionalLight of this scene', light);
    },
    isCamera: (camera) => typeof camera.getViewMatrix === 'function',
    isTexture: (texture) => texture instanceof ThinTexture,
    isMaterial: (material) => material instanceof Material,
    obstacle,
    towardSun(light) {
      // Until the frame is drawn, world matrices are those of the last one.
      light.parent?.computeWorldMatrix(true);
      light.computeWorldMatrix(true);
      return (light.computeTransformedInformation() ? light.transformedDirection : light.direction).negate();
    },
    brightness: (light) =>
      light.isEnabled() ? light.getScaledIntensity() * (light.diffuse.r + light.diffuse.g + light.diffuse.b) : 0,
    keyOf: (light) => light,
    eye(given) {
      const camera = given ?? scene.activeCameras?.[0] ?? scene.activeCamera ?? scene.frameGraph?.findMainCamera();
      camera?.parent?.computeWorldMatrix(true);
      camera?.getViewMatrix();
      return camera?.globalPosition;
    },
    elements: (matrix) => (matrix instanceof Matrix ? matrix.m : matrix),
    gpuTexture(texture) {
      const internal = texture.isReady() ? texture.getInternalTexture() : null;
      return (internal?._hardwareTexture?.underlyingResource as GPUTexture | null) ?? undefined;
    },
    submit: () => engine.flushFramebuffer(),
    send(values, clouds) {
      resources.send(values, clouds);
      if (!engine.snapshotRendering) return;
      const turns = scene.lights.map((light) => attachment.turns.get(light)).join();
      if (recorded?.[0] !== turns || recorded[1] !== core.bindings.clouds) recordAgain();
      recorded = [turns, core.bindings.clouds];
    },
    hook(frame) {
      const unshade = shadeMaterials(scene, attachment, resources);
      const follower = scene.onBeforeRenderObservable.add(frame);
      // The host's own observers move the sun and write tiles, whenever they were added.
      const usher = scene.onBeforeAnimationsObservable.add(() =>
        scene.onBeforeRenderObservable.makeObserverBottomPriority(follower),
      );
      return () => {
        follower.remove(true);
        usher.remove(true);
        unshade();
        recordAgain();
      };
    },
    refresh(material) {
      material.resetDrawCache();
      recordAgain();
    },
    release() {
      for (const observer of observers) observer.remove(true);
      resources.release();
    },
  });

  function bind(material: ShaderMaterial): () => void {
    aliveCheck(() => core.signal.aborted && !core.stats.fault)('bind');
    if (typeof material?.setStorageBuffer !== 'function') refuse('material', 'a ShaderMaterial', material);
    const observer = material.onBindObservable.add(() => {
      resources.bindToMesh();
      resources.bindToMaterial((engine as unknown as { _currentEffect: Effect })._currentEffect);
    });
    observers.add(observer);
    return () => {
      observers.delete(observer);
      observer.remove(true);
    };
  }

  return Object.assign(shade, { bind });
}
