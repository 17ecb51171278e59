import type { Renderer, Texture } from 'three/webgpu';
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
