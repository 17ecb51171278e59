// The places where far-shade reaches into a renderer.
import type { Material, NodeBuilder, NodeMaterial, Object3D, Renderer, Texture } from 'three/webgpu';
import { refuse } from '../checks.js';

interface Backend {
  isWebGPUBackend?: boolean;
  device: GPUDevice;
  get(texture: Texture): { texture?: GPUTexture };
}

const backendOf = (renderer: Renderer): Backend => renderer.backend as unknown as Backend;

/** Whether `createFarShade` takes this renderer: a `WebGPURenderer` that is initialised and runs on WebGPU. */
export function isSupported(renderer: unknown): boolean {
  const given = renderer as Renderer | undefined;
  return given?.initialized === true && backendOf(given).isWebGPUBackend === true;
}

export function deviceOf(renderer: Renderer): GPUDevice {
  if (isSupported(renderer)) return backendOf(renderer).device;
  if (!renderer?.isRenderer) refuse('renderer', "a WebGPURenderer from 'three/webgpu'", renderer);
  throw new Error(
    renderer.initialized
      ? 'far-shade: the renderer runs on WebGL, and far-shade needs WebGPU. Ask isSupported(renderer) first.'
      : 'far-shade: the renderer is not initialised. Call `await renderer.init()` first.',
  );
}

export function gpuTextureOf(renderer: Renderer, texture: Texture): GPUTexture | undefined {
  renderer.initTexture(texture);
  return backendOf(renderer).get(texture).texture;
}

/** The methods of a node material that a hook may stand in for, during one build. */
export type Overrides = Partial<Pick<NodeMaterial, 'setupDiffuseColor' | 'setupLightingModel'>>;
export type BuildHook = (material: NodeMaterial, source: Material, builder: NodeBuilder) => Overrides | undefined;

const hooked = new WeakMap<Renderer, Set<BuildHook>>();

/** Runs `build` with methods of the material replaced, and leaves the material as it was. */
function overriding(material: NodeMaterial, overrides: Overrides, build: () => void): void {
  const own = Object.getOwnPropertyDescriptors(material);
  Object.assign(material, overrides);
  try {
    build();
  } finally {
    for (const name of Object.keys(overrides)) {
      if (own[name]) Object.defineProperty(material, name, own[name]);
      else Reflect.deleteProperty(material, name);
    }
  }
}

/**
 * Calls a hook whenever the renderer builds a shader. Every material, classic or not, passes through `fromMaterial`
 * then, and only then. A node set on the material instead would make three.js refresh each object in every frame.
 */
export function onBuild(renderer: Renderer, hook: BuildHook): () => void {
  const hooks = hooked.get(renderer) ?? new Set();
  if (!hooked.has(renderer)) {
    hooked.set(renderer, hooks);
    const { library } = renderer;
    const fromMaterial = library.fromMaterial.bind(library);
    library.fromMaterial = (source) => {
      const material = fromMaterial(source) as NodeMaterial | null;
      if (!material || hooks.size === 0) return material;
      const build = (builder: NodeBuilder, [first, ...rest] = [...hooks]): void => {
        if (first) overriding(material, first(material, source, builder) ?? {}, () => build(builder, rest));
        else material.build(builder);
      };
      return Object.create(material, { build: { value: build } });
    };
  }
  hooks.add(hook);
  return () => void hooks.delete(hook);
}

/** A recorded bundle keeps its pipelines and bind groups until it is told otherwise. */
export function rerecordBundles(scenes: Iterable<Object3D>): void {
  for (const scene of scenes) {
    scene.traverse((object) => {
      if ('isBundleGroup' in object) Object.assign(object, { needsUpdate: true });
    });
  }
}

/** Makes the next render build its shaders again. The context node's version is part of every cache key. */
export function rebuildShaders(renderer: Renderer, scenes: Iterable<Object3D>): void {
  renderer.contextNode.needsUpdate = true;
  rerecordBundles(scenes);
}
