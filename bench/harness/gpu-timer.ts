/** Timestamps in a query set: WebGPU's limit. */
const CAPACITY = 4096;

/** Arithmetic alone, so that it leaves the caches as they were. */
const BALLAST = /* wgsl */ `
  struct Job { turns: u32, sink: u32 }
  @group(0) @binding(0) var<storage, read_write> job: Job;
  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
    var state = id.x;
    for (var i = job.turns; i > 0u; i--) { state = (state ^ (state >> 7u)) * 1664525u + i; }
    if (state == 1u) { job.sink = id.x; }
  }`;
const BALLAST_GROUPS = 128;

export interface Pass {
  label: string;
  /** Microseconds on the GPU's clock, from the first pass's start. */
  start: number;
  end: number;
}

/** Microseconds in which at least one of the passes ran. Tiled GPUs overlap them. */
export function busyTime(passes: readonly Pass[]): number {
  let [busy, reached] = [0, -Infinity];
  for (const { start, end } of passes.toSorted((a, b) => a.start - b.start)) {
    busy += Math.max(0, end - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  return busy;
}

/** Puts timestamps on passes that other code begins, so that a library is timed as it ships. */
export class GpuTimer {
  private readonly querySet: GPUQuerySet;
  private readonly resolved: GPUBuffer;
  private readonly readable: GPUBuffer;
  private readonly turns: GPUBuffer;
  private readonly ballast: GPUComputePipeline;
  private readonly ballastGroup: GPUBindGroup;
  private turnsPerMicrosecond = 1;
  private hasLoaded = false;

  constructor(private readonly device: GPUDevice) {
    const { QUERY_RESOLVE, COPY_SRC, COPY_DST, MAP_READ, STORAGE } = GPUBufferUsage;
    this.querySet = device.createQuerySet({ type: 'timestamp', count: CAPACITY });
    this.resolved = device.createBuffer({ size: 8 * CAPACITY, usage: QUERY_RESOLVE | COPY_SRC });
    this.readable = device.createBuffer({ size: 8 * CAPACITY, usage: MAP_READ | COPY_DST });
    this.turns = device.createBuffer({ size: 8, usage: STORAGE | COPY_DST });
    const module = device.createShaderModule({ code: BALLAST });
    this.ballast = device.createComputePipeline({ layout: 'auto', compute: { module } });
    this.ballastGroup = device.createBindGroup({
      layout: this.ballast.getBindGroupLayout(0),
      entries: [{ binding: 0, resource: { buffer: this.turns } }],
    });
  }

  /** Every render and compute pass that `work` begins on this device. It must submit them. */
  async passes(work: () => unknown): Promise<Pass[]> {
    const labels: string[] = [];
    const { querySet } = this;
    const stamped = <D extends GPUObjectDescriptorBase>(descriptor: D): D => {
      const at = 2 * labels.push(descriptor.label ?? '') - 2;
      return {
        ...descriptor,
        timestampWrites: { querySet, beginningOfPassWriteIndex: at, endOfPassWriteIndex: at + 1 },
      };
    };
    const encoder: GPUCommandEncoder = GPUCommandEncoder.prototype;
    const { beginComputePass, beginRenderPass } = encoder;
    encoder.beginComputePass = function (descriptor = {}) {
      return beginComputePass.call(this, stamped(descriptor));
    };
    encoder.beginRenderPass = function (descriptor) {
      return beginRenderPass.call(this, stamped(descriptor));
    };
    try {
      await work();
    } finally {
      Object.assign(encoder, { beginComputePass, beginRenderPass });
    }
    return this.read(labels);
  }

  /**
   * Microseconds from before `work` to after it, which takes in uploads and copies: no pass holds those. The GPU is kept
   * busy for `wait` microseconds first, so that it does not stand idle while the main thread encodes.
   */
  async span(work: () => unknown, wait: number): Promise<number> {
    if (!this.hasLoaded) await this.load(1000);
    const { querySet } = this;
    this.spin(wait * this.turnsPerMicrosecond, { querySet, endOfPassWriteIndex: 0 });
    await work();
    const encoder = this.device.createCommandEncoder();
    encoder.beginComputePass({ timestampWrites: { querySet, beginningOfPassWriteIndex: 1 } }).end();
    this.device.queue.submit([encoder.finish()]);
    return busyTime(await this.read(['span']));
  }

  /** Keeps the GPU busy for about `duration` microseconds. Returns its speed meanwhile, which follows its clock. */
  async load(duration: number): Promise<number> {
    for (let left = duration; left > duration / 4; ) {
      const turns = Math.ceil(Math.min(left, 10_000) * this.turnsPerMicrosecond);
      const time = Math.max(1, busyTime(await this.passes(() => this.spin(turns))));
      this.turnsPerMicrosecond = turns / time;
      left -= time;
    }
    this.hasLoaded = true;
    return this.turnsPerMicrosecond;
  }

  private spin(turns: number, timestampWrites?: GPUComputePassTimestampWrites): void {
    this.device.queue.writeBuffer(this.turns, 0, Uint32Array.of(turns));
    const encoder = this.device.createCommandEncoder();
    const pass = encoder.beginComputePass({ timestampWrites });
    pass.setPipeline(this.ballast);
    pass.setBindGroup(0, this.ballastGroup);
    pass.dispatchWorkgroups(BALLAST_GROUPS);
    pass.end();
    this.device.queue.submit([encoder.finish()]);
  }

  private async read(labels: string[]): Promise<Pass[]> {
    if (!labels.length) return [];
    const bytes = 16 * labels.length;
    const encoder = this.device.createCommandEncoder();
    encoder.resolveQuerySet(this.querySet, 0, 2 * labels.length, this.resolved, 0);
    encoder.copyBufferToBuffer(this.resolved, 0, this.readable, 0, bytes);
    this.device.queue.submit([encoder.finish()]);
    await this.readable.mapAsync(GPUMapMode.READ, 0, bytes);
    const stamps = new BigUint64Array(this.readable.getMappedRange(0, bytes));
    const since = (at: number): number => Number(stamps[at] - stamps[0]) / 1000;
    const passes = labels.map((label, i) => ({ label, start: since(2 * i), end: since(2 * i + 1) }));
    this.readable.unmap();
    return passes;
  }
}
