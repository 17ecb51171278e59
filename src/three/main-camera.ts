import type { Camera, NodeFrame, Object3D } from 'three/webgpu';

/** The renders in progress, outermost first. */
interface Calls {
  _calls?: { scene?: Object3D; camera: Camera }[];
}

/** A host's own mirror clips with a slanted near plane. A cube camera's six belong to a probe. */
function isHelper({ projectionMatrix: { elements }, parent }: Camera): boolean {
  return elements[2] !== 0 || elements[6] !== 0 || parent?.type === 'CubeCamera';
}

/**
 * Picks the camera to follow among all that draw a scene: the one with the largest view, and of equals the first in a
 * frame. Following each in turn would refill the windows several times a frame.
 */
export class MainCamera {
  camera: Camera | undefined;
  private pixels = 0;
  private frameId = -1;
  private readonly lastRender = new WeakMap<Camera, number>();

  see(scene: Object3D, camera: Camera, pixels: number, { frameId, renderId, renderer }: NodeFrame): void {
    // A reflector draws the scene from inside the render that it is part of.
    const calls = (renderer?.info as Calls | undefined)?._calls ?? [];
    const outer = calls.find((call) => call.scene === scene);
    if (outer && outer !== calls.at(-1)) {
      this.camera ??= outer.camera;
      return;
    }
    const before = this.lastRender.get(camera) ?? -1;
    // A render is seen again after each one nested in it.
    if (before === renderId) return;
    this.lastRender.set(camera, renderId);
    const main = this.camera;
    if (main && camera !== main) {
      const retired = (this.lastRender.get(main) ?? -1) < before;
      const outranks = pixels > this.pixels || (pixels === this.pixels && frameId !== this.frameId);
      const prevails = !isHelper(camera) && (outranks || isHelper(main));
      if (!retired && !prevails) return;
    }
    this.camera = camera;
    this.pixels = pixels;
    this.frameId = frameId;
  }
}
