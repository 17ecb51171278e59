// A host with no engine: it draws the shared scene, with the march in whichever stage a test asks for.
import { wgsl } from 'far-shade';
import { onTestFinished } from 'vitest';
import { settle, shadeFor } from '../support/gpu.ts';
import * as scene from '../support/scene.ts';

const { PIXELS, SIZE, mesh } = scene;

/** The shared scene's far shade, with its cloud, up to date. */
export function sceneShade(device, options = {}) {
  const shade = shadeFor({ ...scene.options, ...options }, device);
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ size: [1, 1], format: 'rgba8unorm', usage });
  onTestFinished(() => texture.destroy());
  device.queue.writeTexture({ texture }, scene.cloudTexel, {}, [1, 1]);
  shade.write(scene.tile);
  shade.setSun(scene.towardSun);
  shade.setCamera(scene.camera);
  shade.setClouds({ texture, ...scene.cloudLayer });
  settle(shade);
  return shade;
}

/** WGSL for a pixel's four values, from `terrain`, `cloud` and `position`: albedo, sunlight, ambient and hill. */
const TERMS = `vec4f(
  farShadeAlbedo(farShade, terrain, cloud, distance(position, farShade.eye)),
  farShadeSunlight(farShade, terrain, cloud, 1.0, 0.0),
  farShadeAmbient(farShade, terrain),
  farShadeHill(farShade, terrain))`;

const hostCode = (stage, colour) => `
struct Varyings {
  @builtin(position) clip: vec4f,
  @location(0) position: vec3f,
  @location(1) terrain: vec4f,
}

@group(0) @binding(0) var<uniform> lamp: vec4f;
@group(0) @binding(1) var<storage, read_write> pixels: array<vec4f>;

fn march(position: vec3f) -> vec4f {
  return farShadeTerrain(farShadeAtlas, farShadeLight, farShade, position);
}

fn paint(position: vec3f, terrain: vec4f) -> vec4f {
  let cloud = farShadeCloud(farShadeClouds, farShade, position);
  return ${colour} + lamp;
}

@vertex
fn vertexMain(@location(0) position: vec3f) -> Varyings {
  let clip = vec4f((2.0 * position.xz / ${SIZE} - 1.0) * vec2f(1.0, -1.0), 0.5, 1.0);
  return Varyings(clip, position, ${stage === 'vertex' ? 'march(position)' : 'vec4f()'});
}

@fragment
fn fragmentMain(varyings: Varyings) -> @location(0) vec4f {
  return paint(varyings.position, ${stage === 'vertex' ? 'varyings.terrain' : 'march(varyings.position)'});
}

@compute @workgroup_size(64)
fn computeMain(@builtin(global_invocation_id) id: vec3u) {
  let position = pixels[id.x].xyz;
  pixels[id.x] = paint(position, march(position));
}`;

const groundUnderPixels = Float32Array.from(
  Array.from({ length: PIXELS ** 2 }, (_, i) => {
    const [x, z] = [i % PIXELS, Math.floor(i / PIXELS)].map((index) => ((index + 0.5) * SIZE) / PIXELS);
    return [x, scene.heightAt(x, z), z, 1];
  }).flat(),
);

/**
 * Resolves to the picture's four channels. `merged` puts the bindings after the host's own in group 0, and `lamp` is
 * light from a second source, added to every channel.
 */
export async function draw(device, shade, { stage = 'vertex', merged, library = wgsl, colour = TERMS, lamp = 0 } = {}) {
  const { bindings } = shade;
  const { COPY_DST, COPY_SRC, INDEX, MAP_READ, STORAGE, UNIFORM, VERTEX } = GPUBufferUsage;
  const bufferOf = (data, usage) => {
    const buffer = device.createBuffer({ size: data.byteLength, usage: usage | COPY_DST });
    onTestFinished(() => buffer.destroy());
    device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  };
  const pixels = bufferOf(groundUnderPixels, STORAGE | COPY_SRC);
  const readback = bufferOf(groundUnderPixels, MAP_READ);

  const layout = device.createBindGroupLayout({
    entries: [
      { binding: 0, visibility: GPUShaderStage.FRAGMENT | GPUShaderStage.COMPUTE, buffer: {} },
      { binding: 1, visibility: GPUShaderStage.COMPUTE, buffer: { type: 'storage' } },
      ...(merged ? bindings.layoutEntries(2) : []),
    ],
  });
  const group = device.createBindGroup({
    layout,
    entries: [
      { binding: 0, resource: { buffer: bufferOf(new Float32Array(4).fill(lamp), UNIFORM) } },
      { binding: 1, resource: { buffer: pixels } },
      ...(merged ? bindings.entries(2) : []),
    ],
  });
  const declarations = merged ? bindings.declarations(0, 2) : bindings.declarations(1);
  const module = device.createShaderModule({ code: library + declarations + hostCode(stage, colour) });
  const pipelineLayout = device.createPipelineLayout({
    bindGroupLayouts: merged ? [layout] : [layout, bindings.layout],
  });
  const begin = (pass, pipeline) => {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    if (!merged) pass.setBindGroup(1, bindings.group);
    return pass;
  };

  const encoder = device.createCommandEncoder();
  shade.upload(encoder);
  if (stage === 'compute') {
    const pipeline = device.createComputePipeline({ layout: pipelineLayout, compute: { module } });
    const pass = begin(encoder.beginComputePass(), pipeline);
    pass.dispatchWorkgroups(PIXELS ** 2 / 64);
    pass.end();
    encoder.copyBufferToBuffer(pixels, 0, readback, 0, pixels.size);
  } else {
    const size = [PIXELS, PIXELS];
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
    const texture = device.createTexture({ size, format: 'rgba32float', usage });
    onTestFinished(() => texture.destroy());
    const pipeline = device.createRenderPipeline({
      layout: pipelineLayout,
      vertex: {
        module,
        buffers: [{ arrayStride: 12, attributes: [{ shaderLocation: 0, offset: 0, format: 'float32x3' }] }],
      },
      fragment: { module, targets: [{ format: texture.format }] },
    });
    const colorAttachments = [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }];
    const pass = begin(encoder.beginRenderPass({ colorAttachments }), pipeline);
    pass.setVertexBuffer(0, bufferOf(mesh.positions, VERTEX));
    pass.setIndexBuffer(bufferOf(mesh.indices, INDEX), 'uint32');
    pass.drawIndexed(mesh.indices.length);
    pass.end();
    encoder.copyTextureToBuffer({ texture }, { buffer: readback, bytesPerRow: 16 * PIXELS }, size);
  }
  device.queue.submit([encoder.finish()]);
  await readback.mapAsync(GPUMapMode.READ);
  const values = new Float32Array(readback.getMappedRange());
  return [0, 1, 2, 3].map((channel) => values.filter((_, index) => index % 4 === channel));
}

/** The picture of a host that shades nothing. */
export const unshaded = new Float32Array(PIXELS ** 2).fill(1);

/** Draws the default terms, and checks each against `probe`. */
export async function expectAsProbed(device, shade, how) {
  const [albedo, sunlight, ambient, hill] = await draw(device, shade, how);
  const probed = await scene.probePixels(shade);
  scene.expectRatio(albedo, unshaded, probed.shade, 0.31);
  scene.expectRatio(sunlight, unshaded, probed.sunlight, 0);
  scene.expectRatio(ambient, unshaded, probed.sky, 0.95);
  scene.expectRatio(hill, unshaded, probed.hill, 0);
}
