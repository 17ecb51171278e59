import { expect, test } from 'vitest';
import { AtlasModel, mismatches } from '../support/atlas-model.js';
import { device } from '../support/gpu.js';
import { audited, bufferOf, look, shadeOver, textureOf } from '../support/shading.js';
import { hills, tileOf } from '../support/terrain.js';

const tile = tileOf((x, z) => Math.round(hills(x, z)), -50, -30, [100, 60], [9, 6]);
const plain = { sweep: false, cells: 64 };
/** The heights at (3, 2) in a 16 × 12 grid. */
const framed = (channels) =>
  Array.from({ length: 16 * 12 }, (_, i) => {
    const [column, row] = [(i % 16) - 3, (i >> 4) - 2];
    return channels(column >= 0 && column < 10 && row >= 0 && row < 7 ? tile.heights[10 * row + column] : 1);
  }).flat();
const rgb = (code) => [code >> 16, (code >> 8) & 255, code & 255, 255];
const terrarium = () => Uint8ClampedArray.from(framed((height) => rgb(256 * (height + 32768))));
const terrainRgb = () => Uint8ClampedArray.from(framed((height) => rgb(10 * (height + 10000))));
const origin = [3, 2];

async function expectTile(shade) {
  const model = new AtlasModel();
  model.write(tile);
  shade.upload();
  expect(await mismatches(shade, model)).toEqual([]);
}

test.each([
  ['a plain buffer', () => ({ buffer: bufferOf(tile.heights) })],
  [
    'one float in each vec4 of a wider grid',
    () => ({
      buffer: bufferOf(Float32Array.from(framed((height) => [7, height, 7, 7]))),
      offset: 16 * 35 + 4,
      stride: 16,
      rowStride: 256,
    }),
  ],
  [
    'a float texture',
    () => ({
      texture: textureOf(Float32Array.from(framed((height) => (height - 100) / 2)), [16, 12], 'r32float'),
      origin,
      scale: 2,
      base: 100,
    }),
  ],
  [
    'a unorm texture',
    () => ({
      texture: textureOf(Uint8Array.from(framed((height) => height - 200)), [16, 12], 'r8unorm'),
      origin,
      scale: 255,
      base: 200,
    }),
  ],
  [
    'an unsigned texture',
    () => ({
      texture: textureOf(Uint16Array.from(framed((height) => 10 * height)), [16, 12], 'r16uint'),
      origin,
      scale: 0.1,
    }),
  ],
  [
    'a signed texture',
    () => ({
      texture: textureOf(Int16Array.from(framed((height) => -height)), [16, 12], 'r16sint'),
      origin,
      scale: -1,
    }),
  ],
  [
    'a Terrarium texture',
    () => ({ texture: textureOf(terrarium(), [16, 12], 'rgba8unorm'), origin, encoding: 'terrarium' }),
  ],
  [
    'a Terrain-RGB texture',
    () => ({ texture: textureOf(terrainRgb(), [16, 12], 'rgba8unorm'), origin, encoding: 'terrain-rgb' }),
  ],
])('heights from %s give the atlas that an array gives', async (_, source) => {
  await expectTile(shadeOver({ ...tile, heights: source() }, plain));
});

test.each([
  ['terrarium', terrarium],
  ['terrain-rgb', terrainRgb],
])('a %s image may be closed once it is written, and leaves no texture behind', async (encoding, pixels) => {
  const audit = audited();
  const image = await createImageBitmap(new ImageData(pixels(), 16, 12));
  const shade = shadeOver({ ...tile, heights: { image, encoding, origin } }, plain, audit.device);
  image.close();
  await expectTile(shade);
  expect([...audit.alive.keys()].map(({ label }) => label)).not.toContain('far-shade image');
  expect(() => shade.write({ ...tile, heights: { image, encoding } })).toThrow(/heights.image.*got \[0, 0\]/);
});

test('a source is read in the encoder given to upload, after what the host put there, and may then be destroyed', async () => {
  const buffer = bufferOf(new Float32Array(70));
  const shade = shadeOver({ ...tile, heights: { buffer } }, plain);
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(bufferOf(tile.heights, GPUBufferUsage.COPY_SRC), 0, buffer, 0, 280);
  shade.upload(encoder);
  device.queue.submit([encoder.finish()]);
  buffer.destroy();
  shade.setCamera([90000, 0, 0]);
  shade.upload();
  shade.setCamera([0, 0, 0]);
  await expectTile(shade);
});

test('values on the GPU that write would refuse are no data', async () => {
  const shade = shadeOver([], plain);
  const values = [Number.NaN, Infinity, -Infinity, -32768, 3e38, 20000, 12];
  for (const [index, value] of values.entries()) {
    shade.write({
      originX: 16 * index,
      originZ: 0,
      size: 8,
      cells: 1,
      heights: { buffer: bufferOf(new Float32Array(4).fill(value)) },
    });
  }
  expect(
    (
      await look(
        shade,
        values.map((_, index) => [16 * index + 4, 0, 4]),
      )
    ).ground,
  ).toEqual([...Array(6).fill(Number.NaN), 12]);
});

test('heights on the GPU and trees on the CPU make one tile', async () => {
  const shade = shadeOver(
    { ...tile, heights: { buffer: bufferOf(tile.heights) }, canopies: [{ x: 0, z: 0, r: 5 }] },
    plain,
  );
  const { ground, cover } = await look(shade, [[0, 0, 0]]);
  expect([Math.abs(ground[0] - hills(0, 0)) < 1, cover[0]]).toEqual([true, 1]);
});

test.each([
  [
    /heights.buffer: expected STORAGE usage/,
    () => ({ heights: { buffer: bufferOf(tile.heights, GPUBufferUsage.VERTEX) } }),
  ],
  [
    /heights.buffer: expected at least 284 bytes; got 280/,
    () => ({ heights: { buffer: bufferOf(tile.heights), offset: 4 } }),
  ],
  [/heights.stride: expected a multiple of 4/, () => ({ heights: { buffer: bufferOf(tile.heights), stride: 6 } })],
  [
    /heights.buffer: expected an unmapped/,
    () => ({
      heights: { buffer: device.createBuffer({ size: 280, usage: GPUBufferUsage.STORAGE, mappedAtCreation: true }) },
    }),
  ],
  [
    /heights.texture: expected TEXTURE_BINDING/,
    () => ({ heights: { texture: textureOf(tile.heights, [10, 7], 'r32float', 0) } }),
  ],
  [
    /heights.texture: expected at least 11 × 8/,
    () => ({ heights: { texture: textureOf(tile.heights, [10, 7], 'r32float'), origin: 1 } }),
  ],
  [/heights.texture: .*sRGB/, () => ({ heights: { texture: textureOf(tile.heights, [10, 7], 'rgba8unorm-srgb') } })],
  [
    /heights.texture: expected rgba8unorm/,
    () => ({ heights: { texture: textureOf(tile.heights, [10, 7], 'r32float'), encoding: 'terrarium' } }),
  ],
  [
    /heights.encoding/,
    () => ({ heights: { texture: textureOf(tile.heights, [10, 7], 'rgba8unorm'), encoding: 'mapbox' } }),
  ],
  [/canopies.buffer: expected at least 300 bytes/, () => ({ canopies: { buffer: bufferOf(tile.heights), count: 15 } })],
  [
    /canopies.count.buffer: expected STORAGE/,
    () => ({
      canopies: {
        buffer: bufferOf(tile.heights),
        count: { buffer: bufferOf(new Uint32Array(1), GPUBufferUsage.INDIRECT) },
      },
    }),
  ],
])('a wrong source is refused at the call: %s', (message, fields) => {
  const shade = shadeOver([], plain);
  expect(() => shade.write({ ...tile, ...fields() })).toThrow(message);
  expect(shade.upload()).toBe(false);
});
