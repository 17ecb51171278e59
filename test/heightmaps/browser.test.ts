import { readHeightmap } from 'far-shade/heightmaps';
import { encode } from 'fast-png';
import { writeArrayBuffer } from 'geotiff';
import { expect, test } from 'vitest';

/** Four Terrarium pixels: solid, faint, clear, and clear black. */
const RGBA = Uint8Array.of(128, 100, 128, 255, 131, 232, 0, 3, 127, 246, 64, 0, 0, 0, 0, 0);
const WEBP = 'UklGRjgAAABXRUJQVlA4TCwAAAAvAUAAEB8gECAUSNUtSUhAsN1tYYAIJmlq+//ksQCc+uVDQdoGLNpfRP/jAg==';
const HEIGHTS = [100.5, 1000, -9.75, NaN];

test.each([
  ['PNG', () => encode({ width: 2, height: 2, data: RGBA })],
  ['WebP', () => Uint8Array.from(atob(WEBP), (character) => character.charCodeAt(0))],
  ['TIFF', () => writeArrayBuffer(Float32Array.from(HEIGHTS), { width: 2, height: 2 })],
])('a browser reads a %s exactly, whatever its alpha', async (_, make) => {
  expect([...(await readHeightmap(make(), { cellSize: 1 })).heights]).toEqual(HEIGHTS);
});
