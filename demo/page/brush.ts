import { type Camera, MathUtils, Raycaster, Vector2, type Vector3 } from 'three/webgpu';
import type { Dab } from '../land/plot.js';
import type { Quadtree } from '../scene/quadtree.js';

/** Seconds between dabs while the pointer is held down. */
const INTERVAL = 0.05;

/** Raises the ground or fells the trees under the pointer. */
export class Brush {
  tool: Dab['tool'] | 'off' = 'off';
  /** Where the held pointer last met the ground. */
  private spot?: Vector3;
  private waited = 0;

  constructor(
    private readonly camera: Camera,
    canvas: HTMLElement,
    private readonly ground: () => Quadtree,
  ) {
    const aim = ({ offsetX, offsetY }: PointerEvent): void => {
      const pointer = new Vector2((2 * offsetX) / canvas.clientWidth - 1, 1 - (2 * offsetY) / canvas.clientHeight);
      const raycaster = new Raycaster();
      raycaster.setFromCamera(pointer, camera);
      this.spot = ground().pick(raycaster.ray) ?? this.spot;
    };
    canvas.addEventListener('pointerdown', (event) => {
      if (this.tool === 'off' || event.button !== 0) return;
      aim(event);
      this.waited = -0.25;
      this.dab(0.3);
    });
    canvas.addEventListener('pointermove', (event) => this.spot && aim(event));
    for (const type of ['pointerup', 'pointercancel', 'blur']) {
      addEventListener(type, () => {
        this.spot = undefined;
      });
    }
  }

  update(seconds: number): void {
    this.waited += seconds;
    if (this.waited < INTERVAL) return;
    this.waited = 0;
    this.dab(0.03);
  }

  /** `steepness` is the rise as a share of the radius, which is about the same on screen at any distance. */
  private dab(steepness: number): void {
    const { tool, spot } = this;
    if (!spot || tool === 'off') return;
    const radius = MathUtils.clamp(spot.distanceTo(this.camera.position) * (tool === 'raise' ? 0.2 : 0.08), 20, 2500);
    this.ground().land.dabs.push({ tool, x: spot.x, z: spot.z, radius, rise: steepness * radius });
  }
}
