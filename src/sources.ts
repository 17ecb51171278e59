import { MAX_TREES, widestCrown } from './canopies.js';
import { axis, between, finite, positive, refuse, whole } from './checks.js';
import { ENCODINGS } from './encodings.js';
import type { Gpu, Resources, Shader } from './gpu.js';
import type { Settings } from './options.js';
import {
  Ingest,
  ingestBufferShader,
  ingestTextureShader,
  ingestTreesShader,
  TREE_WORDS,
  TreeIngest,
} from './shaders.generated.js';
import type { TileRecord } from './tile.js';
import type { BufferCanopies, BufferHeights, ImageHeights, TextureHeights } from './types.js';
import type { WorkList } from './work-list.js';

/** A part of a tile that is already on the GPU, checked and ready to be copied into the store. */
export interface Source {
  /** Called once the whole tile has passed its checks. */
  take?(): void;
  ingest(work: WorkList): void;
}

const integerShaders = ['u32', 'i32'].map(
  (type, index): Shader => ({
    name: `ingestTexture ${type}`,
    code: ingestTextureShader.code.replace('texture_2d<f32>', `texture_2d<${type}>`),
    bindings: {
      ...ingestTextureShader.bindings,
      source: { texture: { sampleType: index ? 'sint' : 'uint' } },
    },
  }),
);

function words(field: string, bytes: unknown, least: number): number {
  return whole(field, bytes, least, 2 ** 40) % 4
    ? refuse(field, 'a multiple of 4 bytes', bytes)
    : (bytes as number) / 4;
}

/** The binding that holds `count` words of a buffer from word `first` on, and where in it they start. */
function bind(field: string, buffer: GPUBuffer, first: number, count: number, gpu: Gpu): [GPUBufferBinding, number] {
  if (typeof buffer?.mapAsync !== 'function') refuse(field, 'a GPUBuffer', buffer);
  if (!(buffer.usage & GPUBufferUsage.STORAGE)) refuse(field, 'STORAGE usage', buffer.usage);
  if (buffer.mapState !== 'unmapped') refuse(field, 'an unmapped buffer', buffer.mapState);
  const end = 4 * (first + count);
  if (buffer.size < end) refuse(field, `at least ${end} bytes`, buffer.size);
  const skipped = first % 64;
  const offset = 4 * (first - skipped);
  if (end - offset > gpu.largestBuffer) refuse(field, `data within ${gpu.largestBuffer} bytes`, end - offset);
  return [{ buffer, offset, size: end - offset }, skipped];
}

export function checkTexture(field: string, texture: GPUTexture, formats: RegExp, expected: string): void {
  if (typeof texture?.createView !== 'function') refuse(field, 'a GPUTexture', texture);
  if (!(texture.usage & GPUTextureUsage.TEXTURE_BINDING)) refuse(field, 'TEXTURE_BINDING usage', texture.usage);
  const { dimension, depthOrArrayLayers, sampleCount, format } = texture;
  if (dimension !== '2d' || depthOrArrayLayers !== 1 || sampleCount !== 1) {
    refuse(field, 'a 2d texture of 1 layer and 1 sample', [dimension, depthOrArrayLayers, sampleCount]);
  }
  if (!formats.test(format)) refuse(field, expected, format);
}

export function heightSource(
  heights: BufferHeights | TextureHeights | ImageHeights,
  record: TileRecord,
  gpu: Gpu,
): Source {
  const {
    buffer,
    texture,
    image,
    encoding,
    origin = 0,
    ...given
  } = (heights ?? {}) as BufferHeights & TextureHeights & ImageHeights;
  if (!(buffer || texture || image))
    refuse('heights', 'an array of numbers, { buffer }, { texture } or { image }', heights);
  if ((image || encoding) && !Object.hasOwn(ENCODINGS, encoding))
    refuse('heights.encoding', '"terrarium" or "terrain-rgb"', encoding);
  const { scale: unit, base: zero } = ENCODINGS[encoding] ?? { scale: 1, base: 0 };
  const scale = finite('heights.scale', given.scale ?? 1);
  const base = finite('heights.base', given.base ?? 0);
  const samples = [record.cellsX + 1, record.cellsZ + 1];
  const resources: Resources = {};
  let shader: Shader = ingestTextureShader;
  let first = [0, 0];
  let strides = [0, 0];
  let take: Source['take'];

  if (buffer) {
    const stride = words('heights.stride', given.stride ?? 4, 4);
    strides = [stride, words('heights.rowStride', given.rowStride ?? 4 * stride * samples[0], 4)];
    const span = record.cellsX * strides[0] + record.cellsZ * strides[1] + 1;
    [resources.source, first[0]] = bind(
      'heights.buffer',
      buffer,
      words('heights.offset', given.offset ?? 0, 0),
      span,
      gpu,
    );
    shader = ingestBufferShader;
  } else {
    const field = texture ? 'heights.texture' : 'heights.image';
    if (texture && encoding) checkTexture(field, texture, /^(rgba|bgra)8unorm$/, 'rgba8unorm or bgra8unorm');
    else if (texture)
      checkTexture(field, texture, /^(r|rg|rgba|bgra)\d+(.norm|float|.int)$/, 'a plain colour format, not sRGB');
    else if (typeof image.close !== 'function') refuse(field, 'an ImageBitmap', image);
    const { width, height } = texture ?? image;
    first = ([0, 1] as const).map((index) =>
      axis('heights.origin', origin, index, (name, value) => whole(name, value, 0, 2 ** 30)),
    );
    const needed = samples.map((count, index) => first[index] + count);
    if (width < needed[0] || height < needed[1])
      refuse(field, `at least ${needed.join(' × ')} texels: origin + cells + 1`, [width, height]);
    if (texture) {
      resources.source = texture.createView();
      if (texture.format.endsWith('int')) shader = integerShaders[+texture.format.endsWith('sint')];
    } else {
      const corner = first;
      first = [0, 0];
      take = () => {
        const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT;
        const copy = gpu.temporary(
          gpu.texture({ label: 'far-shade image', size: samples, format: 'rgba8unorm', usage }),
        );
        gpu.device.queue.copyExternalImageToTexture({ source: image, origin: corner }, { texture: copy }, samples);
        resources.source = copy.createView();
      };
    }
  }

  return {
    take,
    ingest(work) {
      const job = work.job();
      work.u32.set(samples, job + Ingest.samples);
      work.u32.set(first, job + Ingest.first);
      work.u32.set(strides, job + Ingest.strides);
      work.u32[job + Ingest.destination] = record.address;
      work.f32.set(encoding ? [65536, 256, 1] : [0, 0, 0], job + Ingest.channels);
      work.f32[job + Ingest.scale] = unit * scale;
      work.f32[job + Ingest.base] = zero * scale + base;
      work.dispatch(shader, job, Math.ceil(samples[0] / 32), Math.ceil(samples[1] / 4), 1, resources);
    },
  };
}

export function treeSource(canopies: BufferCanopies, record: TileRecord, settings: Settings, gpu: Gpu): Source {
  const { buffer, count } = canopies;
  const offset = words('canopies.offset', canopies.offset ?? 0, 0);
  const stride = words('canopies.stride', canopies.stride ?? 4 * TREE_WORDS, 4 * TREE_WORDS);
  const counter = typeof count === 'object' ? count : null;
  bind('canopies.buffer', buffer, offset, 1, gpu);
  const fitting = Math.floor((buffer.size / 4 - offset - TREE_WORDS) / stride) + 1;
  const maxCount = whole('canopies.count', (counter ? null : count) ?? canopies.maxCount ?? fitting, 0, MAX_TREES);
  const [source, first] = bind(
    'canopies.buffer',
    buffer,
    offset,
    Math.max((maxCount - 1) * stride + TREE_WORDS, 1),
    gpu,
  );
  const [counts, countAt] = counter
    ? bind('canopies.count.buffer', counter.buffer, words('canopies.count.offset', counter.offset ?? 0, 0), 1, gpu)
    : [source, -1];
  const widest = widestCrown(settings);
  const maxRadius = between(
    'canopies.maxRadius',
    positive('canopies.maxRadius', canopies.maxRadius ?? Math.min(16, widest)),
    0,
    widest,
  );
  const reach = maxRadius * Math.sqrt(settings.canopySpread);
  const { minX, minZ, maxX, maxZ } = record.area;
  record.bounds = { minX: minX - reach, minZ: minZ - reach, maxX: maxX + reach, maxZ: maxZ + reach };
  record.treeCount = maxCount;
  record.treesInWorld = true;

  return {
    ingest(work) {
      const job = work.job();
      work.f32.set([minX, minZ, maxX, maxZ], job + TreeIngest.area);
      work.f32[job + TreeIngest.maxRadius] = maxRadius;
      work.u32[job + TreeIngest.first] = first;
      work.u32[job + TreeIngest.stride] = stride;
      work.u32[job + TreeIngest.destination] = record.address + record.heightWords;
      work.u32[job + TreeIngest.maxCount] = maxCount;
      work.u32[job + TreeIngest.countAt] = countAt;
      if (maxCount > 0) work.dispatch(ingestTreesShader, job, Math.ceil(maxCount / 128), 1, 1, { source, counts });
    },
  };
}
