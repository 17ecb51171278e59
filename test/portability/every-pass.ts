// One far shade that needs every compute shader. It imports no test runner, so that a worker can run it.
import { createFarShade } from 'far-shade';

const SIDE = 32;
const stripAt = (index) => ({ originX: SIDE * index, originZ: 0, size: SIDE, cells: 1 });

/** Writes a strip of level tiles, each from another kind of source, with a wall at its east end, and reads it back. */
export async function runEveryPass(device) {
  const compiled = [];
  const createShaderModule = device.createShaderModule.bind(device);
  device.createShaderModule = (descriptor) => {
    compiled.push(descriptor.code);
    return createShaderModule(descriptor);
  };
  const bufferOf = (data) => {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
    const buffer = device.createBuffer({ size: data.byteLength, usage });
    device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  };
  const textureOf = (format, data) => {
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const texture = device.createTexture({ size: [2, 2], format, usage });
    device.queue.writeTexture({ texture }, data, { bytesPerRow: data.byteLength / 2 }, [2, 2]);
    return texture;
  };
  const terrarium = Uint8ClampedArray.from({ length: 16 }, (_, index) => [128, 6, 0, 255][index % 4]);

  device.pushErrorScope('validation');
  const shade = createFarShade(device, { cells: 256, levels: 2 });
  const tiles = [
    { heights: [1, 1, 1, 1], canopies: [{ x: 16, z: 16, r: 8, strength: 0.4 }] },
    {
      heights: { buffer: bufferOf(new Float32Array(4).fill(2)) },
      canopies: { buffer: bufferOf(Float32Array.of(48, 16, 8, 0.6, 7)) },
    },
    { heights: { texture: textureOf('r32float', new Float32Array(4).fill(3)) } },
    { heights: { texture: textureOf('r16uint', new Uint16Array(4).fill(4)) } },
    { heights: { texture: textureOf('r16sint', new Int16Array(4).fill(-5)) } },
    { heights: { image: await createImageBitmap(new ImageData(terrarium, 2)), encoding: 'terrarium' } },
    { heights: [80, 80, 80, 80] },
  ];
  for (const [index, tile] of tiles.entries()) shade.write({ ...stripAt(index), ...tile });
  shade.setCamera([100, 0, 16]);
  shade.setSun([1, 1, 0]);
  while (shade.upload());

  const points = tiles.flatMap((_, index) => [SIDE * (index + 0.5), -10, SIDE / 2]);
  const probed = await shade.probe(points);
  const fromTheWest = await shade.exposure(points, [[-1, 1, 0]]);
  shade.dispose();
  return { ...probed, fromTheWest, compiled, error: (await device.popErrorScope())?.message };
}
