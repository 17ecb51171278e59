type Resource = GPUBuffer | GPUTexture;

/** Other formats that a frame uses have 4. */
const TEXEL_BYTES: Partial<Record<GPUTextureFormat, number>> = { rgba16float: 8, rgba32float: 16 };

function bytesOf(resource: Resource): number {
  if ('size' in resource) return resource.size;
  const { width, height, depthOrArrayLayers, sampleCount, format } = resource;
  return width * height * depthOrArrayLayers * sampleCount * (TEXEL_BYTES[format] ?? 4);
}

/** Counts the buffers and textures that some work made on a device, for as long as they live. */
export class Memory {
  private readonly live = new Set<Resource>();

  constructor(private readonly device: GPUDevice) {}

  get bytes(): number {
    return [...this.live].reduce((sum, resource) => sum + bytesOf(resource), 0);
  }

  async count(work: () => unknown): Promise<void> {
    const { device } = this;
    const { createBuffer, createTexture } = device;
    device.createBuffer = (descriptor) => this.track(createBuffer.call(device, descriptor));
    device.createTexture = (descriptor) => this.track(createTexture.call(device, descriptor));
    try {
      await work();
    } finally {
      Object.assign(device, { createBuffer, createTexture });
    }
  }

  private track<R extends Resource>(resource: R): R {
    const { destroy } = resource;
    this.live.add(resource);
    resource.destroy = () => {
      this.live.delete(resource);
      return destroy.call(resource);
    };
    return resource;
  }
}
