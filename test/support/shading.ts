import { device, shadeFor } from './gpu.js';

/** A far shade with these tiles, and its camera over the origin. */
export function shadeOver(tiles, options = {}, on = device) {
  const shade = shadeFor(options, on);
  shade.setCamera([0, 5000, 0]);
  for (const tile of [tiles].flat()) shade.write(tile);
  return shade;
}

/** Uploads, under a new sun if one is given, and probes a list of [x, y, z]. Answers with plain arrays. */
export async function look(shade, points, towardSun = undefined) {
  if (towardSun) shade.setSun(towardSun);
  shade.upload();
  const probed = await shade.probe(points.flat());
  return Object.fromEntries(Object.entries(probed).map(([field, values]) => [field, [...values]]));
}

export function bufferOf(array, usage = GPUBufferUsage.STORAGE) {
  const buffer = device.createBuffer({ size: array.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, array);
  return buffer;
}

export function textureOf(array, size, format, usage = GPUTextureUsage.TEXTURE_BINDING) {
  const texture = device.createTexture({ size, format, usage: usage | GPUTextureUsage.COPY_DST });
  device.queue.writeTexture({ texture }, array, { bytesPerRow: array.byteLength / size[1] }, size);
  return texture;
}

/** The device, with a record of the buffers and textures alive that were made through it, and of the dispatches. */
export function audited(on = device) {
  const audit = { alive: new Map(), made: 0, peak: 0, dispatches: 0, encoders: 0, writes: 0 };
  const bytes = () => [...audit.alive.values()].reduce((sum, size) => sum + size, 0);
  function track(resource, size) {
    audit.made++;
    audit.alive.set(resource, size);
    audit.peak = Math.max(audit.peak, bytes());
    return spy(resource, 'destroy', () => audit.alive.delete(resource));
  }
  function spy(target, method, after) {
    const original = target[method].bind(target);
    const value = (...given) => {
      const result = original(...given);
      after(result);
      return result;
    };
    return Object.defineProperty(target, method, { value, configurable: true });
  }
  const standIn = (target, own) =>
    new Proxy(target, {
      get: (_, key) => own[key] ?? (typeof target[key] === 'function' ? target[key].bind(target) : target[key]),
    });
  const queue = standIn(on.queue, {
    writeBuffer(...given) {
      audit.writes++;
      on.queue.writeBuffer(...given);
    },
  });
  const own = {
    queue,
    createBuffer: (descriptor) => track(on.createBuffer(descriptor), descriptor.size),
    createTexture: (descriptor) =>
      track(
        on.createTexture(descriptor),
        descriptor.size.reduce((a, b) => a * b, 4),
      ),
    createCommandEncoder() {
      audit.encoders++;
      return spy(on.createCommandEncoder(), 'beginComputePass', (pass) =>
        spy(pass, 'dispatchWorkgroups', () => audit.dispatches++),
      );
    },
  };
  return Object.assign(audit, { device: standIn(on, own), bytes });
}
