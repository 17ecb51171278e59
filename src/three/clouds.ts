import type { Renderer, Texture } from 'three/webgpu';
import { CloudFollower } from '../adapters/clouds.js';
import type { FarShade } from '../index.js';
import type { NodeBindings } from './bindings.js';
import { gpuTextureOf } from './renderer.js';
import type { ThreeClasses, ThreeClouds } from './types.js';

/** Until its image has loaded, three.js shows a texture as black. */
const hasPixels = (map: Texture): boolean =>
  map.version > 0 || map.isRenderTargetTexture || 'isStorageTexture' in map || 'sourceTexture' in map;

/** A `setClouds` that also takes a three.js texture, and keeps up with it as it loads, changes or is resized. */
export function cloudSetter(renderer: Renderer, core: FarShade, bindings: NodeBindings) {
  const follower = new CloudFollower<ThreeClasses>(
    { setClouds: core.setClouds, bindings: core.bindings },
    {
      isTexture: (map) => map?.isTexture === true && !('isCubeTexture' in map),
      gpuTexture: (map) => (hasPixels(map) ? gpuTextureOf(renderer, map) : undefined),
    },
  );
  bindings.beforeRender.add(() => {
    follower.current();
    bindings.swapClouds();
  });

  return (clouds: ThreeClouds | null): void => {
    follower.set(clouds);
    bindings.swapClouds();
    if (!clouds || bindings.hadClouds) return;
    bindings.hadClouds = true;
    bindings.caches.rebuild();
  };
}
