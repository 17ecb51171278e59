import type { Camera, NodeFrame } from 'three/webgpu';

/** A mirror's camera clips at the mirror, with a slanted near plane. A cube camera's six belong to a probe. */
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

  see(camera: Camera, pixels: number, { frameId, renderId }: NodeFrame): void {
    const before = this.lastRender.get(camera) ?? -1;
    // A render is seen again after each one nested in it.
    if (before === renderId) return;
    this.lastRender.set(camera, renderId);
    const main = this.camera;
    if (main && camera !== main) {
      const retired = (this.lastRender.get(main) ?? -1) < before;
      const outranks = pixels > this.pixels || (pixels === this.pixels && frameId !== this.frameId);
      if (!retired && !isHelper(main) && (isHelper(camera) || !outranks)) return;
    }
    this.camera = camera;
    this.pixels = pixels;
    this.frameId = frameId;
  }
}
