import { cpus, tmpdir } from 'node:os';
import { create, globals } from 'webgpu';
import { softwareVulkan } from '../../scripts/software-gpu.mjs';

export interface Dawn {
  device: GPUDevice;
  /** The adapter, the processor and the runtime, in words. */
  hardware: string;
  /** Uncaptured GPU errors so far. */
  errors: string[];
}

/** Installs WebGPU's globals, and opens a device with default limits and unrounded timestamps. */
export async function openDawn(): Promise<Dawn> {
  Object.assign(process.env, { ...softwareVulkan, ...process.env });
  process.env.XDG_RUNTIME_DIR ??= tmpdir();
  const gpu = create(['disable-dawn-features=timestamp_quantization']);
  Object.assign(globalThis, globals);
  // Engines look for it here, and Dawn crashes if it is garbage-collected.
  Object.defineProperty(globalThis, 'navigator', { value: { gpu, userAgent: '', platform: '' }, configurable: true });
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new Error('No WebGPU adapter. Without a GPU, install Chromium and the Vulkan loader.');
  const device = await adapter.requestDevice({ requiredFeatures: ['timestamp-query'] });
  const errors: string[] = [];
  device.addEventListener('uncapturederror', ({ error }) => errors.push(error.message));
  const { device: name, description } = adapter.info;
  return { device, errors, hardware: `${name} (${description}), ${cpus()[0].model}, Dawn in Node ${process.version}` };
}
