import type { Gpu } from './gpu.js';
import type { Settings } from './options.js';
import type { Host } from './types.js';

/** `wgsl/atlas.wgsl` says what the layers hold. */
export interface Textures {
  atlas: GPUTexture;
  light: GPUTexture;
  /** Bound in place of a cloud map when there is none. */
  clearSky: GPUTexture;
}

export const layersOf = (texture: GPUTexture): GPUTextureView => texture.createView({ dimension: '2d-array' });

export const bytesOf = (texture: GPUTexture): number => 4 * texture.width * texture.height * texture.depthOrArrayLayers;

export function createTextures({ cells, levels, sweep }: Settings, gpu: Gpu, host: Host | undefined): Textures {
  const create = (name: 'atlas' | 'light', size: [number, number, number]): GPUTexture => {
    const descriptor = {
      label: `far-shade ${name}`,
      size,
      format: 'r32uint',
      usage: GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_SRC,
      textureBindingViewDimension: '2d-array',
    } as const;
    return host ? gpu.guarded(descriptor.label, () => host.createTexture(descriptor, name)) : gpu.texture(descriptor);
  };
  return {
    atlas: create('atlas', [cells, cells, levels]),
    light: create('light', sweep ? [cells, cells, levels + 1 + Math.ceil((levels + 1) / 4)] : [1, 1, 1]),
    clearSky: gpu.texture({
      label: 'far-shade clear sky',
      size: [1, 1],
      format: 'rgba8unorm',
      usage: GPUTextureUsage.TEXTURE_BINDING,
    }),
  };
}
