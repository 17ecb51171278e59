import CameraControls from 'camera-controls';
import {
  Box3,
  MathUtils,
  Matrix4,
  type PerspectiveCamera,
  Quaternion,
  Ray,
  Raycaster,
  Sphere,
  Spherical,
  Vector2,
  Vector3,
  Vector4,
} from 'three/webgpu';
import type { Quadtree } from '../scene/quadtree.js';
import { type Pose, setPose } from '../scene/viewpoints.js';

CameraControls.install({
  THREE: { Box3, Matrix4, Quaternion, Raycaster, Sphere, Spherical, Vector2, Vector3, Vector4 },
});

/** Each key's push to the right, up and backward. */
const KEYS: Record<string, [number, number, number]> = {
  KeyW: [0, 0, -1],
  KeyS: [0, 0, 1],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  KeyE: [0, 1, 0],
  KeyQ: [0, -1, 0],
  ArrowUp: [0, 0, -1],
  ArrowDown: [0, 0, 1],
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
};
/** Metres that the camera keeps above the ground. */
const CLEARANCE = 12;
/** Metres from a flying camera to the point that it turns about. */
const NECK = 1;

/** Moves the camera by mouse, touch and keys, and keeps it above the ground. */
export class Steering {
  /** A drag circles the ground ahead, or turns the camera where it is. */
  style: 'orbit' | 'fly' = 'orbit';
  private readonly controls: CameraControls;
  private readonly held = new Set<string>();

  constructor(
    private readonly camera: PerspectiveCamera,
    canvas: HTMLElement,
    private readonly ground: () => Quadtree,
  ) {
    const controls = new CameraControls(camera, canvas);
    this.controls = controls;
    controls.smoothTime = 0.15;
    controls.infinityDolly = true;
    controls.minDistance = 100;
    controls.maxDistance = 20_000;
    const turnsHead = (event: PointerEvent): boolean => this.style === 'fly' && event.isPrimary && event.button === 0;
    canvas.addEventListener('pointerdown', (event) => this.choosePivot(turnsHead(event)), { capture: true });
    canvas.addEventListener('wheel', () => this.choosePivot(false), { capture: true, passive: true });
    // Keys are taken on their way down, since the panel stops them from bubbling.
    addEventListener('keydown', (event) => this.press(event), { capture: true });
    addEventListener('keyup', ({ code }) => this.held.delete(code), { capture: true });
    addEventListener('blur', () => this.held.clear());
  }

  jumpTo(pose: Pose): void {
    setPose(this.camera, pose);
    this.pivotAhead(1000);
  }

  /** Leaves the left button and the single finger to someone else, or takes them back. */
  leaveDrags(left: boolean): void {
    const { NONE, ROTATE, TOUCH_ROTATE } = CameraControls.ACTION;
    this.controls.mouseButtons.left = left ? NONE : ROTATE;
    this.controls.touches.one = left ? NONE : TOUCH_ROTATE;
  }

  /** Returns whether the camera moved. */
  update(seconds: number): boolean {
    const { camera, controls } = this;
    if (this.held.size > 0) {
      const push = new Vector3();
      for (const code of this.held) push.add(new Vector3(...KEYS[code]));
      const step = push.clone().setY(0).applyQuaternion(camera.quaternion);
      step.y += push.y;
      const { x, y, z } = controls.getTarget(new Vector3()).addScaledVector(step, this.pace() * seconds);
      controls.moveTo(x, y, z, true);
    }
    // A camera at rest is left alone: the first, coarse plots of a new place may stand far above its true ground.
    if (!controls.update(seconds)) return false;
    const sunk = CLEARANCE - this.altitude();
    if (sunk > 0) {
      const { x, y, z } = controls.getTarget(new Vector3(), false);
      controls.moveTo(x, y + sunk, z);
      controls.update(0);
    }
    return true;
  }

  private press(event: KeyboardEvent): void {
    const { code, target, ctrlKey, metaKey } = event;
    // Arrows belong to whichever control has the focus, and letters to text.
    const taken = code.startsWith('Arrow') ? 'input, select' : 'input:is([type=text], [type=number])';
    if (!(code in KEYS) || ctrlKey || metaKey || (target as Element).matches(taken)) return;
    // A menu with the focus would otherwise jump to the entry that starts with this letter.
    event.preventDefault();
    this.held.add(code);
  }

  private altitude(): number {
    const { x, y, z } = this.camera.position;
    return y - this.ground().heightAt(x, z);
  }

  /** Metres a second: faster the higher the camera is. */
  private pace(): number {
    return MathUtils.clamp(1.5 * this.altitude() || 1000, 120, 4000);
  }

  private choosePivot(flying: boolean): void {
    const { camera, controls } = this;
    if (controls.active && flying === controls.distance <= 2 * NECK) return;
    const hit = this.ground().pick(new Ray(camera.position, camera.getWorldDirection(new Vector3())));
    const ahead = hit?.distanceTo(camera.position) ?? Infinity;
    this.pivotAhead(flying ? NECK : MathUtils.clamp(ahead, controls.minDistance, 10 * this.pace()));
    controls.azimuthRotateSpeed = controls.polarRotateSpeed = flying ? -0.15 : 0.3;
  }

  private pivotAhead(metres: number): void {
    const { position } = this.camera;
    const pivot = this.camera.getWorldDirection(new Vector3()).multiplyScalar(metres).add(position);
    this.controls.setLookAt(...position.toArray(), ...pivot.toArray());
    this.controls.update(0);
  }
}
