import { axis, finite, object, positive } from './checks.js';
import { FarShadeParams as P } from './shaders.generated.js';
import { checkTexture } from './sources.js';
import type { Clouds } from './types.js';

export interface CloudLayer extends Required<Clouds> {
  origin: [number, number];
  extent: [number, number];
}

export function readClouds(clouds: Clouds): CloudLayer {
  const { texture, origin, extent, height, repeat } = object('clouds', clouds);
  checkTexture('clouds.texture', texture, /^(?!depth).*(norm|float|srgb)$/, 'a float or unorm format');
  return {
    texture,
    origin: [axis('clouds.origin', origin, 0, finite), axis('clouds.origin', origin, 1, finite)],
    extent: [axis('clouds.extent', extent, 0, positive), axis('clouds.extent', extent, 1, positive)],
    height: finite('clouds.height', height),
    repeat: Boolean(repeat),
  };
}

/** `centre` is the local origin, in finest texels. */
export function describeClouds(
  layer: CloudLayer | null,
  cellSize: number,
  centre: Float64Array,
  values: Float32Array,
): void {
  values[P.cloudMode] = layer ? 1 + +layer.repeat : 0;
  if (!layer) return;
  values[P.cloudHeight] = layer.height;
  for (let index = 0; index < 2; index++) {
    const offset = (centre[index] * cellSize - layer.origin[index]) / layer.extent[index];
    values[P.cloudScale + index] = cellSize / layer.extent[index];
    values[P.cloudOffset + index] = layer.repeat ? offset % 1 : offset;
  }
}
