import type { Gpu, Resources, Shader } from './gpu.js';
import { FarShadeParams } from './shaders.generated.js';

/** Words between the offsets at which a uniform can be bound. */
const UNIFORM_STEP = 64;

interface Dispatch {
  shader: Shader;
  /** Where the two uniforms are, in words. */
  job: number;
  params: number;
  x: number;
  y: number;
  z: number;
  extra: Resources | undefined;
}

/** The records and dispatches of one compute pass. The records reach the GPU in one write, to one buffer. */
export class WorkList {
  /** Two views of the records. `reserve` may replace them. */
  u32 = new Uint32Array(2 ** 13);
  f32 = new Float32Array(this.u32.buffer);
  buffer: GPUBuffer | null = null;
  #used = 0;
  #params = 0;
  readonly #dispatches: Dispatch[] = [];
  readonly #resources: Resources = {};
  /** By a shader, or by the extra resources that were given for one. */
  #groups = new WeakMap<Shader | Resources, GPUBindGroup>();

  constructor(private readonly gpu: Gpu) {}

  get isEmpty(): boolean {
    return this.#dispatches.length === 0;
  }

  /** Names resources for every shader that asks for them. */
  provide(resources: Resources): void {
    Object.assign(this.#resources, resources);
    this.#groups = new WeakMap();
  }

  /** Returns the first of `words` words, a multiple of `alignment`, which is a power of 2. They hold stale data. */
  reserve(words: number, alignment: number): number {
    const at = (this.#used + alignment - 1) & -alignment;
    this.#used = at + words;
    if (this.#used > this.u32.length) this.#grow();
    return at;
  }

  #grow(): void {
    const grown = new Uint32Array(2 ** Math.ceil(Math.log2(this.#used)));
    grown.set(this.u32);
    this.u32 = grown;
    this.f32 = new Float32Array(grown.buffer);
  }

  /** Room for the uniform that a shader calls `job`. */
  job(): number {
    return this.reserve(UNIFORM_STEP, UNIFORM_STEP);
  }

  /** The parameters of the dispatches that follow. */
  setParams(values: Float32Array): void {
    this.#params = this.reserve(FarShadeParams.WORDS, UNIFORM_STEP);
    this.f32.set(values, this.#params);
  }

  dispatch(shader: Shader, job: number, x: number, y: number, z: number, extra?: Resources): void {
    this.#dispatches.push({ shader, job, params: this.#params, x, y, z, extra });
  }

  /** Records the dispatches, if any, and starts a new list. */
  encode(encoder: GPUCommandEncoder): void {
    if (!this.isEmpty) {
      this.#send();
      const pass = encoder.beginComputePass({ label: 'far-shade' });
      let last: Dispatch | undefined;
      for (const dispatch of this.#dispatches) {
        const { shader, job, params, extra } = dispatch;
        if (shader !== last?.shader) pass.setPipeline(this.gpu.pipeline(shader).pipeline);
        if (shader !== last?.shader || job !== last.job || params !== last.params || extra !== last.extra) {
          const offsets = shader.bindings.job ? [4 * job] : [];
          if (shader.bindings.params) offsets.push(4 * params);
          pass.setBindGroup(0, this.#groupFor(shader, extra), offsets);
        }
        pass.dispatchWorkgroups(dispatch.x, dispatch.y, dispatch.z);
        last = dispatch;
      }
      pass.end();
    }
    this.#used = this.#dispatches.length = 0;
  }

  /** Encodes, lets `after` add to the same encoder, and submits. */
  submit(after?: (encoder: GPUCommandEncoder) => void): void {
    if (this.isEmpty && !after) {
      this.#used = 0;
      return;
    }
    const encoder = this.gpu.device.createCommandEncoder();
    this.encode(encoder);
    after?.(encoder);
    this.gpu.device.queue.submit([encoder.finish()]);
  }

  #send(): void {
    if (this.buffer?.size !== this.u32.byteLength) {
      if (this.buffer) this.gpu.free(this.buffer);
      const buffer = this.gpu.buffer(
        'work list',
        this.u32.byteLength,
        GPUBufferUsage.STORAGE | GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST,
      );
      const all = { buffer };
      this.buffer = buffer;
      this.provide({
        job: { buffer, size: 4 * UNIFORM_STEP },
        params: { buffer, size: 4 * FarShadeParams.WORDS },
        work: all,
        pages: all,
        pieces: all,
        links: all,
        groves: all,
      });
    }
    this.gpu.device.queue.writeBuffer(this.buffer, 0, this.u32.buffer, 0, 4 * this.#used);
  }

  #groupFor(shader: Shader, extra: Resources | undefined): GPUBindGroup {
    let group = this.#groups.get(extra ?? shader);
    if (!group) {
      const entries = Object.keys(shader.bindings).map((name, binding) => ({
        binding,
        resource: extra?.[name] ?? this.#resources[name],
      }));
      group = this.gpu.device.createBindGroup({ layout: this.gpu.pipeline(shader).layout, entries });
      this.#groups.set(extra ?? shader, group);
    }
    return group;
  }
}
