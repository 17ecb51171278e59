import type { WebGPURenderer } from 'three/webgpu';
import { generatedLand } from '../demo/land/generate.js';
import { FULL_DETAIL } from '../demo/scene/detail.js';
import { OPENING, setPose } from '../demo/scene/viewpoints.js';
import { createCamera, type Settings, World } from '../demo/scene/world.js';

/**
 * The demo at full detail, at its opening view, with all its terrain loaded. It needs no DOM and no worker.
 * It smooths its own edges, so the renderer needs no `antialias`. `frame` calls `renderer.updateFrame()` itself.
 */
export async function demoScene(
  renderer: WebGPURenderer,
  mode: Settings['mode'] = 'far-shade',
): Promise<{ frame(seconds: number): void }> {
  const camera = createCamera();
  camera.aspect = renderer.domElement.width / renderer.domElement.height;
  camera.updateProjectionMatrix();
  setPose(camera, OPENING.pose);
  const world = new World(renderer, FULL_DETAIL, camera, {
    land: generatedLand(),
    hours: OPENING.hours,
    mode,
    view: 'picture',
  });
  await world.quadtree.settle(camera);
  return {
    frame(seconds) {
      world.stream();
      world.render(seconds);
    },
  };
}
