/**
 * The optional peers, each loaded when its format is first met. Every `import()` has a literal name and a `try` of its
 * own, which is how bundlers know to build an app that lacks the package.
 */

import { truncated } from './raster.js';

function missing(format: string, name: string, cause: unknown): Error {
  return new Error(`${format} files need the package ${name}, which did not load. Run \`npm install ${name}\``, {
    cause,
  });
}

export async function loadGeotiff(): Promise<typeof import('geotiff')> {
  try {
    return await import('geotiff');
  } catch (cause) {
    throw missing('TIFF', 'geotiff', cause);
  }
}

export async function loadPng(): Promise<typeof import('fast-png')> {
  try {
    return await import('fast-png');
  } catch (cause) {
    throw missing('PNG', 'fast-png', cause);
  }
}

type DecodeWebp = (bytes: ArrayBuffer) => Promise<ImageData>;

/** As much of Node as is used here. `getBuiltinModule` keeps `node:` imports out of browser bundles. */
interface NodeProcess {
  getBuiltinModule?(name: 'fs'): { readFileSync(path: string): Uint8Array<ArrayBuffer> };
  getBuiltinModule?(name: 'module'): { createRequire(from: string): { resolve(name: string): string } };
}

let decodeWebp: DecodeWebp | undefined;

export async function loadWebp(): Promise<DecodeWebp> {
  if (decodeWebp) return decodeWebp;
  try {
    const codec = await import('@jsquash/webp/decode.js');
    // The codec fetches its WebAssembly, and Node's fetch does not read files.
    const node = (globalThis as { process?: NodeProcess }).process;
    if (node?.getBuiltinModule) {
      const { resolve } = node.getBuiltinModule('module').createRequire(import.meta.url);
      const wasm = node.getBuiltinModule('fs').readFileSync(resolve('@jsquash/webp/codec/dec/webp_dec.wasm'));
      await codec.init({ wasmBinary: wasm.buffer.slice(wasm.byteOffset, wasm.byteOffset + wasm.length) });
    }
    decodeWebp = codec.default;
    return decodeWebp;
  } catch (cause) {
    throw missing('WebP', '@jsquash/webp', cause);
  }
}

/** Runs a library's decoder. Its errors speak of offsets and buffers, so this says what they mean. */
export async function decoding<T>(decode: () => T | Promise<T>): Promise<T> {
  try {
    return await decode();
  } catch (cause) {
    throw truncated(`its decoder says "${cause instanceof Error ? cause.message : cause}"`);
  }
}
