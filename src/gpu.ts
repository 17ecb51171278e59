import { largestBuffer } from './options.js';

/** A compute shader, with the layout that wgsl_reflect found for each of its bindings, in their order. */
export interface Shader {
  readonly name: string;
  readonly code: string;
  readonly bindings: Readonly<Record<string, Omit<GPUBindGroupLayoutEntry, 'binding' | 'visibility'>>>;
}

/** By the names that the shaders give them. */
export type Resources = Record<string, GPUBindingResource>;

export interface Pipeline {
  pipeline: GPUComputePipeline;
  layout: GPUBindGroupLayout;
}

interface Shared {
  pipelines: Map<Shader, Pipeline>;
  users: Set<Gpu>;
  loss?: Error;
}

/** One `lost` handler for a device, so that a disposed far shade is not kept alive by a promise. */
const devices = new WeakMap<GPUDevice, Shared>();

function sharedOn(device: GPUDevice): Shared {
  const shared: Shared = devices.get(device) ?? { pipelines: new Map(), users: new Set() };
  if (!devices.has(device)) {
    devices.set(device, shared);
    device.lost.then(({ message }) => {
      shared.loss = new Error(
        `far-shade: the GPU device was lost (${message}). Create a new far shade on a new device.`,
      );
      for (const user of shared.users) user.fail(shared.loss);
    });
  }
  return shared;
}

/** Makes, counts and frees one far shade's GPU objects, and knows when they have stopped working. */
export class Gpu {
  readonly stop = new AbortController();
  readonly largestBuffer: number;
  fault: Error | null = null;
  readonly #shared: Shared;
  readonly #owned = new Set<GPUBuffer | GPUTexture>();
  readonly #temporaries: GPUTexture[] = [];
  #spent: GPUTexture[] = [];

  constructor(readonly device: GPUDevice) {
    this.largestBuffer = largestBuffer(device.limits);
    this.#shared = sharedOn(device);
    this.#shared.users.add(this);
    if (this.#shared.loss) this.fail(this.#shared.loss);
  }

  fail(fault: Error): void {
    this.fault ??= fault;
    this.stop.abort(fault);
  }

  /** Runs `create`, and turns a lack of memory from an uncaptured error into this far shade's fault. */
  guarded<T>(what: string | undefined, create: () => T): T {
    this.device.pushErrorScope('out-of-memory');
    try {
      return create();
    } finally {
      const report = (error: GPUError | null): void => {
        if (!error || this.stop.signal.aborted) return;
        this.fail(new Error(`far-shade: out of GPU memory for "${what}". Lower cells, levels or tileBudget.`));
        console.error(this.fault);
      };
      // A lost device may reject this, and is reported by its own handler.
      this.device.popErrorScope().then(report, () => {});
    }
  }

  buffer(name: string, size: number, usage: number): GPUBuffer {
    const label = `far-shade ${name}`;
    const buffer = this.guarded(label, () => this.device.createBuffer({ label, size, usage }));
    this.#owned.add(buffer);
    return buffer;
  }

  texture(descriptor: GPUTextureDescriptor): GPUTexture {
    const texture = this.guarded(descriptor.label, () => this.device.createTexture(descriptor));
    this.#owned.add(texture);
    return texture;
  }

  free(resource: GPUBuffer | GPUTexture): void {
    this.#owned.delete(resource);
    resource.destroy();
  }

  /** A texture that the next upload reads, and that is freed once that upload has been submitted. */
  temporary(texture: GPUTexture): GPUTexture {
    this.#temporaries.push(texture);
    return texture;
  }

  markUploaded(): void {
    if (this.#temporaries.length) this.#spent = this.#temporaries.splice(0);
  }

  markSubmitted(): void {
    while (this.#spent.length) this.free(this.#spent.pop() as GPUTexture);
  }

  pipeline(shader: Shader): Pipeline {
    let found = this.#shared.pipelines.get(shader);
    if (!found) {
      const { device } = this;
      const label = `far-shade ${shader.name}`;
      const entries = Object.values(shader.bindings).map((entry, binding) => ({
        ...entry,
        binding,
        visibility: GPUShaderStage.COMPUTE,
      }));
      const layout = device.createBindGroupLayout({ label, entries });
      const pipeline = device.createComputePipeline({
        label,
        layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
        compute: { module: device.createShaderModule({ label, code: shader.code }) },
      });
      found = { pipeline, layout };
      this.#shared.pipelines.set(shader, found);
    }
    return found;
  }

  dispose(): void {
    this.#shared.users.delete(this);
    this.stop.abort(new Error('far-shade: disposed.'));
    for (const resource of this.#owned) this.free(resource);
  }
}
