import {
  BUFFERUSAGE_COPY_DST,
  type GraphicsDevice,
  type Layer,
  PIXELFORMAT_R32U,
  StorageBuffer,
  Texture,
} from 'playcanvas';
import type { Host } from '../index.js';

/** Far more directional lights than one shader can hold. They take a layer's first slots. */
const SLOTS = 64;
const CLOUDS = 'farShadeClouds';

/** The textures and buffers that shaders read. They are set in the device's scope, so no mesh holds a copy. */
export class Resources implements Host {
  /** By their names in shaders. */
  private readonly textures = new Map<string, Texture>();
  private values: StorageBuffer | undefined;
  private cloudMap: GPUTexture | undefined;
  /** One for each layer, since layers with different lights share a submission. */
  private readonly turns = new Map<Layer, { buffer: StorageBuffer; sent: Float32Array }>();

  constructor(private readonly device: GraphicsDevice) {}

  createTexture({ label, size }: Parameters<Host['createTexture']>[0], name: string): GPUTexture {
    const [width, height, arrayLength] = size;
    const shape = { width, height, arrayLength, format: PIXELFORMAT_R32U, mipmaps: false, storage: true };
    const texture = new Texture(this.device, { name: label, ...shape });
    this.textures.set(name === 'atlas' ? 'farShadeAtlas' : 'farShadeLight', texture);
    return texture.impl.gpuTexture;
  }

  send(values: Float32Array | undefined, clouds: GPUTexture | undefined): void {
    const { device } = this;
    if (values) {
      this.values ??= new StorageBuffer(device, values.byteLength, BUFFERUSAGE_COPY_DST);
      this.values.write(0, values, 0, values.length);
    }
    if (clouds !== this.cloudMap || !this.textures.has(CLOUDS)) this.showClouds(clouds);
    const { scope } = device;
    for (const [name, texture] of this.textures) scope.resolve(name).setValue(texture);
    scope.resolve('farShade').setValue(this.values);
  }

  /** A texture of one texel lends its view to the host's map, so destroying it leaves that map alone. */
  private showClouds(map: GPUTexture | undefined): void {
    const texture = new Texture(this.device, { name: 'far-shade clouds', width: 1, height: 1, mipmaps: false });
    if (map) texture.impl.view = map.createView();
    this.textures.get(CLOUDS)?.destroy();
    this.textures.set(CLOUDS, texture);
    this.cloudMap = map;
  }

  /** Tells a layer's shaders the turn of the light in each of its slots. */
  sendTurns(layer: Layer, slots: readonly object[], turns: ReadonlyMap<object, number>): void {
    const { buffer, sent } = this.turns.get(layer) ?? this.addLayer(layer);
    let changed = false;
    for (let slot = 0; slot < Math.min(slots.length, SLOTS); slot++) {
      const turn = Math.fround(turns.get(slots[slot]) ?? 1);
      changed ||= turn !== sent[slot];
      sent[slot] = turn;
    }
    if (changed) buffer.write(0, sent, 0, SLOTS);
    this.device.scope.resolve('farShadeTurns').setValue(buffer);
  }

  private addLayer(layer: Layer): { buffer: StorageBuffer; sent: Float32Array } {
    const sent = new Float32Array(SLOTS);
    const entry = { buffer: new StorageBuffer(this.device, sent.byteLength, BUFFERUSAGE_COPY_DST), sent };
    this.turns.set(layer, entry);
    return entry;
  }

  release(): void {
    for (const { buffer } of this.turns.values()) buffer.destroy();
    for (const texture of this.textures.values()) texture.destroy();
    this.values?.destroy();
  }
}
