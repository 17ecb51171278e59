import { type FarShade, wgsl } from 'far-shade';
import { viewsWgsl } from 'far-shade/views';
import drawCode from './draw.wgsl?raw';
import generateCode from './generate.wgsl?raw';
import noiseCode from './noise.wgsl?raw';
import { CELLS, MORPH_START, MOST_PATCHES, patchIndices, QUADS, RANGE, SIZE, selectPatches } from './patches.js';

export type Triple = [number, number, number];

/** What `draw.wgsl` calls `Frame`. */
export interface Frame {
  eye: Triple;
  aspect: number;
  forward: Triple;
  view: number;
  towardSun: Triple;
}

export const SAMPLE_COUNT = 4;
export const DEPTH_FORMAT = 'depth32float';

const constants = Object.entries({ SIZE, CELLS, QUADS, RANGE, MORPH_START });
const commonCode = constants.map(([name, value]) => `const ${name} = ${value};\n`).join('') + noiseCode;

/** A buffer of a `vec4f` for each sample: its normal, then its height. No height ever reaches the CPU. */
export function generateLand(device: GPUDevice): GPUBuffer {
  const buffer = device.createBuffer({ size: 16 * (CELLS + 1) ** 2, usage: GPUBufferUsage.STORAGE });
  const module = device.createShaderModule({ code: commonCode + generateCode });
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
  const entries = [{ binding: 0, resource: { buffer } }];
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(CELLS / 8 + 1, CELLS / 8 + 1);
  pass.end();
  device.queue.submit([encoder.finish()]);
  return buffer;
}

/** Returns a function that draws the land and the sky into a pass. far-shade's bindings are group 1. */
export function createPainter(
  device: GPUDevice,
  format: GPUTextureFormat,
  samples: GPUBuffer,
  { bindings }: FarShade,
): (pass: GPURenderPassEncoder, frame: Frame) => void {
  const { COPY_DST, INDEX, UNIFORM, VERTEX } = GPUBufferUsage;
  const uniforms = device.createBuffer({ size: 48, usage: UNIFORM | COPY_DST });
  const squares = device.createBuffer({ size: 12 * MOST_PATCHES, usage: VERTEX | COPY_DST });
  const indices = device.createBuffer({ size: patchIndices.byteLength, usage: INDEX | COPY_DST });
  device.queue.writeBuffer(indices, 0, patchIndices);

  const visibility = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT;
  const layout = device.createBindGroupLayout({
    entries: [
      { binding: 0, visibility, buffer: {} },
      { binding: 1, visibility, buffer: { type: 'read-only-storage' } },
    ],
  });
  const entries = [uniforms, samples].map((buffer, binding) => ({ binding, resource: { buffer } }));
  const group = device.createBindGroup({ layout, entries });

  const module = device.createShaderModule({
    code: wgsl + viewsWgsl + bindings.declarations(1) + commonCode + drawCode,
  });
  const pipelineFor = (name: 'land' | 'sky', buffers: GPUVertexBufferLayout[]): GPURenderPipeline =>
    device.createRenderPipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout, bindings.layout] }),
      vertex: { module, entryPoint: `${name}Vertex`, buffers },
      fragment: { module, entryPoint: `${name}Fragment`, targets: [{ format }] },
      depthStencil: { format: DEPTH_FORMAT, depthCompare: 'greater-equal', depthWriteEnabled: true },
      multisample: { count: SAMPLE_COUNT },
    });
  const land = pipelineFor('land', [
    { arrayStride: 12, stepMode: 'instance', attributes: [{ shaderLocation: 0, offset: 0, format: 'float32x3' }] },
  ]);
  const sky = pipelineFor('sky', []);

  return (pass, { eye, aspect, forward, view, towardSun }) => {
    const patches = Float32Array.from(selectPatches(eye[0], eye[2]));
    device.queue.writeBuffer(squares, 0, patches);
    device.queue.writeBuffer(uniforms, 0, Float32Array.of(...eye, aspect, ...forward, view, ...towardSun));
    pass.setBindGroup(0, group);
    pass.setBindGroup(1, bindings.group);
    pass.setPipeline(land);
    pass.setVertexBuffer(0, squares);
    pass.setIndexBuffer(indices, 'uint16');
    pass.drawIndexed(patchIndices.length, patches.length / 3);
    pass.setPipeline(sky);
    pass.draw(3);
  };
}
