import { WebGPURenderer, type WebGPURendererParameters } from 'three/webgpu';
import { TextureCanvas } from './canvas.js';

/** 1920 × 1080, or tiny. */
export const screenOf = (quick: boolean): TextureCanvas =>
  quick ? new TextureCanvas(192, 108) : new TextureCanvas(1920, 1080);

/** Call its `updateFrame` before each `render`, or shadow maps are drawn only once. */
export async function openRenderer(
  device: GPUDevice,
  canvas: TextureCanvas,
  parameters?: WebGPURendererParameters,
): Promise<WebGPURenderer> {
  const renderer = new WebGPURenderer({ ...parameters, device, canvas: canvas as unknown as HTMLCanvasElement });
  await renderer.init();
  renderer.frameAutoUpdate = false;
  return renderer;
}
