import { object, refuse } from '../checks.js';
import type { FarShade } from '../index.js';
import type { Classes, Engine, EngineClouds } from './types.js';

/** Keeps the core's cloud map in step with an engine's texture, which may load late, be resized or be destroyed. */
export class CloudFollower<Own extends Classes> {
  private layer: EngineClouds<Own['texture']> | null = null;
  private map: GPUTexture | undefined;

  constructor(
    private readonly core: Pick<FarShade, 'setClouds' | 'bindings'>,
    private readonly engine: Pick<Engine<Own>, 'isTexture' | 'gpuTexture'>,
  ) {}

  set(clouds: EngineClouds<Own['texture']> | null): void {
    const map = clouds === null ? undefined : this.resolve(object('clouds', clouds).texture);
    // With a stand-in the core checks the rest of the layer at the call.
    if (clouds) this.core.setClouds({ ...clouds, texture: map ?? this.core.bindings.clouds });
    if (!map) this.core.setClouds(null);
    this.map = map;
    this.layer = clouds && { ...clouds, ...structuredClone({ origin: clouds.origin, extent: clouds.extent }) };
  }

  /** The texture to bind in this frame. */
  current(): GPUTexture | undefined {
    if (this.layer && this.resolve(this.layer.texture) !== this.map) {
      try {
        this.set(this.layer);
      } catch (error) {
        // What loaded is no cloud map, and the frame loop must go on.
        console.error(error);
        this.set(null);
      }
    }
    return this.map;
  }

  private resolve(texture: Own['texture'] | GPUTexture): GPUTexture | undefined {
    if (texture instanceof GPUTexture) return texture;
    if (!this.engine.isTexture(texture)) refuse('clouds.texture', "the engine's texture or a GPUTexture", texture);
    return this.engine.gpuTexture(texture);
  }
}
