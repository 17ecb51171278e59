import type { Tile } from 'far-shade';
import { columns, median, type Row, type Suite, table, verdict } from '../harness/index.js';
import { pack, shadeWith, tileAt, treesOn } from './tiles.js';

const ERODE = `
@group(0) @binding(0) var<storage, read> before: array<f32>;
@group(0) @binding(1) var<storage, read_write> after: array<f32>;
override side: u32;
@compute @workgroup_size(16, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= vec2u(side))) { return; }
  let i = id.y * side + id.x;
  let last = side * side - 1u;
  let around = before[min(i + 1u, last)] + before[max(i, 1u) - 1u] + before[min(i + side, last)] + before[max(i, side) - side];
  after[i] = min(before[i], mix(before[i], around / 4.0, 0.2));
}`;

/** Each kind of source at its usual size and at ten times that, and a field that a compute shader rewrites. */
export const sources: Suite = async (context) => {
  const { device, measure, quick } = context;
  const rows: Row[] = [];
  const made: (GPUBuffer | GPUTexture)[] = [];
  function bufferOf(floats: Float32Array<ArrayBuffer>): GPUBuffer {
    const buffer = device.createBuffer({
      size: floats.byteLength,
      usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST,
    });
    device.queue.writeBuffer(buffer, 0, floats);
    made.push(buffer);
    return buffer;
  }
  function textureOf(
    side: number,
    format: GPUTextureFormat,
    words: Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>,
  ): GPUTexture {
    const texture = device.createTexture({
      size: [side, side],
      format,
      usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
    });
    device.queue.writeTexture({ texture }, words, { bytesPerRow: 4 * side }, [side, side]);
    made.push(texture);
    return texture;
  }

  for (const [cells, count] of quick
    ? [[16, 10]]
    : [
        [256, 10_000],
        [810, 100_000],
      ]) {
    const tile = tileAt(0, 0, { size: 1024, cells, trees: 0 });
    const trees = treesOn(0, 0, 1024, count);
    const terrarium = Uint32Array.from(
      tile.heights,
      (height) => (((height + 32768) >> 8) | ((height & 255) << 8)) >>> 0,
    );
    const small = tileAt(0, 0, { size: 1024, cells: 1, trees: 0 });
    const flat = { ...small, heights: { buffer: bufferOf(small.heights) } };
    const kinds: Record<string, Tile> = {
      [`Float32Array, ${cells}²`]: tile,
      [`plain array, ${cells}²`]: { ...tile, heights: [...tile.heights] },
      [`GPUBuffer, ${cells}²`]: { ...tile, heights: { buffer: bufferOf(tile.heights) } },
      [`GPUTexture, ${cells}²`]: { ...tile, heights: { texture: textureOf(cells + 1, 'r32float', tile.heights) } },
      [`Terrarium texture, ${cells}²`]: {
        ...tile,
        heights: { texture: textureOf(cells + 1, 'rgba8unorm', terrarium), encoding: 'terrarium' },
      },
      [`canopy grid, ${cells}²`]: { ...flat, canopies: { heights: tile.heights.map((height) => height % 20), cells } },
      [`${count} tree objects`]: { ...flat, canopies: trees },
      [`${count} packed trees`]: { ...flat, canopies: pack(trees) },
      [`${count} trees in a GPUBuffer`]: { ...flat, canopies: { buffer: bufferOf(pack(trees)) } },
    };
    for (const [source, given] of Object.entries(kinds)) {
      const shade = shadeWith(context, [given]);
      const { rewrite } = await measure(
        {
          rewrite() {
            shade.write(given);
            shade.upload();
          },
        },
        { rounds: 50, warmUp: 20, seconds: 1 },
      );
      rows.push({ Source: source, ...columns(rewrite), 'Store, KiB': shade.stats.bytes.tiles / 1024 });
      shade.dispose();
    }
  }

  const cells = quick ? 63 : 2047;
  const field = { ...tileAt(0, 0, { size: 2 * cells, cells, trees: 0 }), originX: -cells, originZ: -cells };
  const buffers = [bufferOf(field.heights), bufferOf(field.heights)];
  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code: ERODE }), constants: { side: cells + 1 } },
  });
  const groups = [0, 1].map((from) =>
    device.createBindGroup({
      layout: pipeline.getBindGroupLayout(0),
      entries: [0, 1].map((binding) => ({ binding, resource: { buffer: buffers[from ^ binding] } })),
    }),
  );
  const shade = shadeWith(context, []);
  const held = new Set<number>();
  const { erode } = await measure({
    erode(turn) {
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, groups[turn % 2]);
      pass.dispatchWorkgroups((cells + 1) / 16, (cells + 1) / 8);
      pass.end();
      shade.write({ ...field, heights: { buffer: buffers[1 - (turn % 2)] } });
      shade.upload(encoder);
      device.queue.submit([encoder.finish()]);
      held.add(shade.stats.bytes.store);
    },
  });
  const holds = median(erode.gpu) <= 500 && held.size === 1;
  rows.push({
    Source: `2048² field eroded in each frame; 0.5 ms of GPU and flat memory: ${verdict(holds)}`,
    ...columns(erode),
    'Store, KiB': shade.stats.bytes.tiles / 1024,
  });
  shade.dispose();
  for (const resource of made) resource.destroy();
  table('Sources: write and upload of one tile', rows);
};
