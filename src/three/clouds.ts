import type { Renderer, Texture } from 'three/webgpu';
import { object, refuse } from '../checks.js';
import type { Clouds, FarShade } from '../index.js';
import type { NodeBindings } from './bindings.js';
import { gpuTextureOf } from './renderer.js';
import type { ThreeClouds } from './types.js';

/** A `setClouds` that also takes a three.js texture, and keeps up with it as it loads, changes or is resized. */
export function cloudSetter(renderer: Renderer, core: FarShade, bindings: NodeBindings) {
  const { setClouds } = core;
  const clearSky = core.bindings.clouds;
  let followed: { map: Texture; layer: Clouds } | undefined;

  /** Until its image has loaded, three.js shows a texture as black; the sky is clear meanwhile. */
  function resolve(map: Texture): GPUTexture {
    const loaded = map.version > 0 || map.isRenderTargetTexture || 'isStorageTexture' in map || 'sourceTexture' in map;
    return (loaded && gpuTextureOf(renderer, map)) || clearSky;
  }

  function set(layer: Clouds | null): void {
    setClouds(layer);
    if (layer?.texture === clearSky) setClouds(null);
    bindings.swapClouds();
    if (!layer || bindings.hadClouds) return;
    bindings.hadClouds = true;
    bindings.caches.rebuild();
  }

  bindings.beforeRender.add(() => {
    if (!followed) return;
    const texture = resolve(followed.map);
    if (texture !== followed.layer.texture) set(Object.assign(followed.layer, { texture }));
  });

  return (clouds: ThreeClouds | null): void => {
    const map = clouds === null ? undefined : object('clouds', clouds).texture;
    if (clouds && map && (map as Texture).isTexture) {
      if ('isCubeTexture' in map) refuse('clouds.texture', 'a 2D texture', map);
      const { origin, extent, height, repeat } = clouds;
      const layer = { origin, extent, height, repeat, texture: resolve(map as Texture) };
      set(layer);
      followed = { map: map as Texture, layer: { ...layer, ...structuredClone({ origin, extent }) } };
    } else {
      set(clouds as Clouds | null);
      followed = undefined;
    }
  };
}
