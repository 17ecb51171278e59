import type { Gpu } from './gpu.js';
import { catchUp, type Params } from './params.js';
import { libraryCode } from './shaders.generated.js';
import { layersOf, type Textures } from './textures.js';

/** The sampling library. It declares no bindings: textures and parameters are its functions' arguments. */
export const wgsl: string = libraryCode;

/** What a shader needs in order to call the library: four bindings, from `first` on. */
export class Bindings {
  readonly atlas: GPUTexture;
  readonly light: GPUTexture;
  private buffer: GPUBuffer | undefined;
  private readonly sent: Float32Array<ArrayBuffer>;
  private ownLayout: GPUBindGroupLayout | undefined;
  private ownGroup: [GPUTexture, GPUBindGroup] | undefined;

  /** @internal */
  constructor(
    private readonly gpu: Gpu,
    private readonly textures: Textures,
    private readonly params: Params,
  ) {
    this.atlas = textures.atlas;
    this.light = textures.light;
    this.sent = params.values.slice();
  }

  /** The host's cloud map, or a stand-in. When it changes, a bind group made from `entries` must be made again. */
  get clouds(): GPUTexture {
    return this.params.clouds?.texture ?? this.textures.clearSky;
  }

  /** For an engine's own uniform: always the same array, refreshed by reading it. `farShadeParams` unpacks it. */
  get values(): Float32Array<ArrayBuffer> {
    return this.params.current();
  }

  /** WGSL that declares `farShade`, `farShadeAtlas`, `farShadeLight` and `farShadeClouds`. */
  declarations(group: number, first = 0): string {
    return [
      'var<uniform> farShade: FarShadeParams',
      'var farShadeAtlas: texture_2d_array<u32>',
      'var farShadeLight: texture_2d_array<u32>',
      'var farShadeClouds: texture_2d<f32>',
    ]
      .map((declaration, index) => `@group(${group}) @binding(${first + index}) ${declaration};\n`)
      .join('');
  }

  /** Entries to merge into the host's bind group layout. By default every stage sees them. */
  layoutEntries(
    first = 0,
    visibility: number = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT | GPUShaderStage.COMPUTE,
  ): GPUBindGroupLayoutEntry[] {
    const layers = { texture: { sampleType: 'uint', viewDimension: '2d-array' } } as const;
    const layouts = [{ buffer: {} }, layers, layers, { texture: { sampleType: 'unfilterable-float' } } as const];
    return layouts.map((layout, index) => ({ binding: first + index, visibility, ...layout }));
  }

  /** Entries to merge into the host's bind group. */
  entries(first = 0): GPUBindGroupEntry[] {
    if (this.gpu.stop.signal.aborted && !this.gpu.fault) throw this.gpu.stop.signal.reason;
    if (!this.buffer) {
      this.buffer = this.gpu.buffer(
        'parameters',
        this.sent.byteLength,
        GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST,
      );
      this.sent.fill(Number.NaN);
      this.send();
    }
    const resources = [{ buffer: this.buffer }, layersOf(this.atlas), layersOf(this.light), this.clouds.createView()];
    return resources.map((resource, index) => ({ binding: first + index, resource }));
  }

  /** The layout of `group`. */
  get layout(): GPUBindGroupLayout {
    this.ownLayout ??= this.gpu.device.createBindGroupLayout({ label: 'far-shade', entries: this.layoutEntries() });
    return this.ownLayout;
  }

  /** The bindings as a group of their own. Read it in each frame: it is made anew when the cloud map changes. */
  get group(): GPUBindGroup {
    if (this.ownGroup?.[0] !== this.clouds) {
      this.ownGroup = [
        this.clouds,
        this.gpu.device.createBindGroup({ label: 'far-shade', layout: this.layout, entries: this.entries() }),
      ];
    }
    return this.ownGroup[1];
  }

  /** @internal Brings the uniform buffer up to date, if a host has asked for it. */
  send(): void {
    if (this.buffer && catchUp(this.sent, this.values)) this.gpu.device.queue.writeBuffer(this.buffer, 0, this.sent);
  }
}
