type Resource = GPUBuffer | GPUTexture;

/** Other formats that a frame uses have 4. */
const TEXEL_BYTES: Partial<Record<GPUTextureFormat, number>> = { rgba16float: 8, rgba32float: 16 };

function bytesOf(resource: Resource): number {
  if ('size' in resource) return resource.size;
  const { width, height, depthOrArrayLayers, sampleCount, format } = resource;
  return width * height * depthOrArrayLayers * sampleCount * (TEXEL_BYTES[format] ?? 4);
}

/** Runs `work`, and counts the bytes of the buffers and textures that it made on the device and has not destroyed. */
export async function allocatedBy(device: GPUDevice, work: () => Promise<void>): Promise<number> {
  const live = new Set<Resource>();
  function tracked<R extends Resource>(resource: R): R {
    const { destroy } = resource;
    live.add(resource);
    resource.destroy = () => {
      live.delete(resource);
      return destroy.call(resource);
    };
    return resource;
  }
  const { createBuffer, createTexture } = device;
  device.createBuffer = (descriptor) => tracked(createBuffer.call(device, descriptor));
  device.createTexture = (descriptor) => tracked(createTexture.call(device, descriptor));
  try {
    await work();
  } finally {
    Object.assign(device, { createBuffer, createTexture });
  }
  return [...live].reduce((sum, resource) => sum + bytesOf(resource), 0);
}
