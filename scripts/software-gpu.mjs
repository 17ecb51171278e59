// What a machine with no GPU needs in order to run WebGPU.
import { existsSync } from 'node:fs';

const DRIVER = '/usr/lib/chromium/vk_swiftshader_icd.json';

export const hasNoGpu = process.platform === 'linux' && !existsSync('/dev/dri') && !existsSync('/dev/nvidiactl');

/** The environment in which Firefox and Dawn then find Chromium's software Vulkan driver. */
export const softwareVulkan = hasNoGpu && existsSync(DRIVER) ? { VK_ICD_FILENAMES: DRIVER } : {};
