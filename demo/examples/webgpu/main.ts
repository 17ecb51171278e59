// far-shade with no engine. One storage buffer displaces a CDLOD mesh and is the source of its shade.
import { createFarShade } from 'far-shade';
import { views } from 'far-shade/views';
import { createPainter, DEPTH_FORMAT, generateLand, SAMPLE_COUNT, type Triple } from './land.js';
import { CELLS, SIZE } from './patches.js';

const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const controls = document.forms[0].elements as HTMLFormControlsCollection &
  Record<'shade' | 'fly' | 'sun', HTMLInputElement> & { view: HTMLSelectElement; message: HTMLOutputElement };
controls.view.append(...views.map((name) => new Option(name)));

/** Radians; the azimuth is clockwise from north, which is −z. */
function direction(azimuth: number, elevation: number): Triple {
  return [Math.sin(azimuth) * Math.cos(elevation), Math.sin(elevation), -Math.cos(azimuth) * Math.cos(elevation)];
}

async function run(): Promise<void> {
  const device = await (await navigator.gpu?.requestAdapter())?.requestDevice();
  if (!device) throw new Error('This example needs a browser with WebGPU.');
  const context = canvas.getContext('webgpu') as GPUCanvasContext;
  const format = navigator.gpu.getPreferredCanvasFormat();
  context.configure({ device, format });

  const samples = generateLand(device);
  const shade = createFarShade(device, { cellSize: SIZE / CELLS, levels: 2 });
  shade.write({
    originX: -SIZE / 2,
    originZ: -SIZE / 2,
    size: SIZE,
    cells: CELLS,
    heights: { buffer: samples, offset: 12, stride: 16 },
  });
  const paint = createPainter(device, format, samples, shade);

  let targets: GPUTexture[] = [];
  function beginPass(encoder: GPUCommandEncoder): GPURenderPassEncoder {
    const size = [canvas.clientWidth || 1, canvas.clientHeight || 1];
    if (targets[0]?.width !== size[0] || targets[0].height !== size[1]) {
      [canvas.width, canvas.height] = size;
      for (const target of targets) target.destroy();
      const descriptor = { size, sampleCount: SAMPLE_COUNT, usage: GPUTextureUsage.RENDER_ATTACHMENT };
      targets = ([format, DEPTH_FORMAT] as const).map((format) =>
        (device as GPUDevice).createTexture({ ...descriptor, format }),
      );
    }
    const [colour, depth] = targets.map((target) => target.createView());
    const resolveTarget = context.getCurrentTexture().createView();
    return encoder.beginRenderPass({
      colorAttachments: [{ view: colour, resolveTarget, loadOp: 'clear', storeOp: 'discard' }],
      depthStencilAttachment: { view: depth, depthClearValue: 0, depthLoadOp: 'clear', depthStoreOp: 'discard' },
    });
  }

  /** Radians round the massif. */
  let bearing = 2.6;
  for (let before = 0; !shade.signal.aborted; ) {
    const now = await new Promise(requestAnimationFrame);
    if (controls.fly.checked) bearing += Math.min(now - before, 100) / 25_000;
    before = now;
    const eye: Triple = [2000 * Math.sin(bearing), 520, -2000 * Math.cos(bearing)];
    const forward = direction(bearing + 2.1, -0.12);
    const towardSun = direction(6.0, (controls.sun.valueAsNumber * Math.PI) / 180);

    shade.setCamera(eye);
    shade.setSun(towardSun);
    shade.knobs.kill.value = +controls.shade.checked;
    const encoder = device.createCommandEncoder();
    shade.upload(encoder);
    const pass = beginPass(encoder);
    paint(pass, { eye, aspect: canvas.width / canvas.height, forward, view: controls.view.selectedIndex, towardSun });
    pass.end();
    device.queue.submit([encoder.finish()]);
  }
  throw shade.signal.reason;
}

run().catch((error: Error) => {
  controls.message.value = error.message;
});
