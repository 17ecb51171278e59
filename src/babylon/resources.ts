import { StorageBuffer } from '@babylonjs/core/Buffers/storageBuffer.js';
import { Constants } from '@babylonjs/core/Engines/constants.js';
import type { WebGPUHardwareTexture } from '@babylonjs/core/Engines/WebGPU/webgpuHardwareTexture.js';
import type { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import type { Effect } from '@babylonjs/core/Materials/effect.js';
import { ThinTexture } from '@babylonjs/core/Materials/Textures/thinTexture.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Host } from '../index.js';

/** The textures and the buffer that shaders read. The engine owns them, so it frees them only after the frame. */
export class Resources implements Host {
  private readonly textures = new Map<string, ThinTexture>();
  private values: StorageBuffer | undefined;
  private cloudMap: GPUTexture | undefined;
  /** Never disposed, which would destroy the host's texture. The engine keeps no list of it. */
  private clouds: ThinTexture | undefined;

  constructor(
    private readonly scene: Scene,
    private readonly engine: WebGPUEngine,
  ) {}

  createTexture(descriptor: GPUTextureDescriptor, name: string): GPUTexture {
    const texture = this.engine._device.createTexture(descriptor);
    this.textures.set(name, this.wrap(texture, descriptor.textureBindingViewDimension));
    return texture;
  }

  send(values: Float32Array | undefined, clouds: GPUTexture | undefined): void {
    if (values && !this.values) {
      this.values = new StorageBuffer(this.engine, values.byteLength, undefined, 'far-shade parameters');
      const usage = GPUTextureUsage.TEXTURE_BINDING;
      this.createTexture({ label: 'far-shade no clouds', size: [1, 1], format: 'r8unorm', usage }, 'noClouds');
    }
    if (values) this.values?.update(values);
    if (clouds !== this.cloudMap) this.clouds = clouds && this.wrap(clouds);
    this.cloudMap = clouds;
  }

  private wrap(texture: GPUTexture, dimension?: GPUTextureViewDimension): ThinTexture {
    const wrapped = this.engine.wrapWebGPUTexture(texture);
    (wrapped._hardwareTexture as WebGPUHardwareTexture).createView({ dimension });
    // This tells Babylon.js to ask for no filtering where the device has none.
    if (texture.format.endsWith('32float')) wrapped.type = Constants.TEXTURETYPE_FLOAT;
    return new ThinTexture(wrapped);
  }

  /** Babylon.js keeps buffers for each mesh. */
  bindToMesh(): void {
    this.engine.setStorageBuffer('farShade', this.values ?? null);
  }

  /** Babylon.js keeps textures for each material. */
  bindToMaterial(effect: Effect): void {
    effect.setTexture('farShadeAtlas', this.textures.get('atlas') ?? null);
    effect.setTexture('farShadeLight', this.textures.get('light') ?? null);
    effect.setTexture('farShadeClouds', this.clouds ?? this.textures.get('noClouds') ?? null);
    const { x, y, z } = this.scene.floatingOriginOffset;
    effect.setFloat3('farShadeOriginHigh', x, y, z);
    effect.setFloat3('farShadeOriginLow', x - Math.fround(x), y - Math.fround(y), z - Math.fround(z));
  }

  release(): void {
    for (const texture of this.textures.values()) texture.dispose();
    this.values?.dispose();
  }
}
