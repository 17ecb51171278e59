import { isSupported } from 'far-shade/three';
import { GPUTimer, type PerspectiveCamera, WebGPURenderer } from 'three/webgpu';
import { type Detail, FULL_DETAIL, LOW_DETAIL } from '../scene/detail.js';
import { type Settings, World } from '../scene/world.js';
import type { Costs } from './modes.js';

/** The most pixels to draw: on a GPU, and on a software adapter while things change and once they rest. */
const PIXELS = { gpu: 2560 * 1440, draft: 640 * 360, still: 1440 * 810 };
/** Milliseconds without a change, after which a software adapter draws a sharp frame. */
const REST = 1000;

/** One GPU device's life: its renderer and its world. What must outlive a lost device belongs to the caller. */
export class Viewer {
  readonly world: World;
  /** Whether the canvas is behind what was asked for. */
  private stale = true;
  private drawing = false;
  private changedAt = 0;
  private drawnAt = 0;
  private readonly detail: Detail;

  /** Resolves to `undefined` where there is no WebGPU. */
  static async open(
    canvas: HTMLCanvasElement,
    camera: PerspectiveCamera,
    settings: Settings,
  ): Promise<Viewer | undefined> {
    const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
    if (!adapter) return;
    const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] as GPUFeatureName[] });
    const onSoftware = adapter.info.isFallbackAdapter;
    const renderer = await new WebGPURenderer({ canvas, device }).init();
    return isSupported(renderer) ? new Viewer(renderer, device, onSoftware, camera, settings) : undefined;
  }

  private constructor(
    private readonly renderer: WebGPURenderer,
    readonly device: GPUDevice,
    /** Then detail is lower, clouds stand still, and a frame is drawn only when something has changed. */
    readonly onSoftware: boolean,
    private readonly camera: PerspectiveCamera,
    settings: Settings,
  ) {
    this.detail = onSoftware ? LOW_DETAIL : FULL_DETAIL;
    this.world = new World(renderer, this.detail, camera, settings);
    renderer.setSize(1, 1, false);
    this.resize();
  }

  /** Whether the canvas has yet to show all that was asked for. */
  get busy(): boolean {
    return this.stale || this.drawing || this.world.quadtree.missing > 0;
  }

  /** Says that the camera or a setting has changed. */
  invalidate(): void {
    this.stale = true;
    this.changedAt = performance.now();
  }

  resize(): void {
    const { clientWidth: width, clientHeight: height } = this.renderer.domElement;
    this.camera.aspect = width / height;
    // An upright screen would otherwise see only a sliver of the view.
    this.camera.zoom = Math.min(1, Math.sqrt(this.camera.aspect / 1.3));
    this.camera.updateProjectionMatrix();
    this.invalidate();
  }

  /** Draws a frame if one is due, and resolves to what it cost. */
  async frame(seconds: number): Promise<Costs | undefined> {
    const { world } = this;
    const start = performance.now();
    const swapped = world.stream();
    // Drawing in software takes the cores that generate terrain, so while that loads, frames are few.
    const spares = this.onSoftware && world.quadtree.missing > 0 && (this.drawing || start < this.drawnAt + 2 * REST);
    if (swapped && !spares) this.invalidate();
    if (this.drawing) return;
    const resting = !this.busy && start > this.changedAt + REST;
    const resized = this.fit(this.onSoftware ? PIXELS[resting ? 'still' : 'draft'] : PIXELS.gpu);
    if (this.onSoftware && !this.stale && !resized) return;

    this.stale = false;
    this.drawing = this.onSoftware;
    const timer = new GPUTimer(this.renderer);
    timer.begin();
    world.render(this.onSoftware ? 0 : seconds);
    const timing = timer.end();
    const mainThread = performance.now() - start;
    const { shade, maps } = world.shadows;
    const { fixed, store } = shade?.stats.bytes ?? { fixed: 0, store: 0 };
    const memory = fixed + store + maps * 4 * this.detail.shadowMap ** 2;
    if (this.onSoftware) {
      // three.js reads a timer back when the next frame begins, which here may be never.
      this.renderer.updateFrame(0);
      // The sky term settles over several uploads, which here would otherwise never come.
      while (world.quadtree.missing === 0 && shade?.upload()) this.invalidate();
      await this.device.queue.onSubmittedWorkDone();
      this.drawing = false;
      this.drawnAt = performance.now();
    }
    return { gpu: (await timing)?.delta, mainThread, memory };
  }

  /** Sizes the drawing buffer to the canvas, within so many pixels. Returns whether that changed it. */
  private fit(pixels: number): boolean {
    const { clientWidth, clientHeight, width, height } = this.renderer.domElement;
    const scale = Math.min(devicePixelRatio, Math.sqrt(pixels / (clientWidth * clientHeight)));
    const [newWidth, newHeight] = [clientWidth, clientHeight].map((side) => Math.max(Math.round(side * scale), 1));
    if (newWidth === width && newHeight === height) return false;
    this.renderer.setSize(newWidth, newHeight, false);
    return true;
  }

  dispose(): void {
    this.world.shadows.shade?.dispose();
    this.renderer.dispose();
  }
}
