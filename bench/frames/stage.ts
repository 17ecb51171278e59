import type { FarShade } from 'far-shade';
import {
  HemisphereLight,
  type Light,
  Mesh,
  MeshStandardNodeMaterial,
  type NodeMaterial,
  PerspectiveCamera,
  Scene,
  Vector3,
  type WebGPURenderer,
} from 'three/webgpu';
import type { TextureCanvas } from '../harness/canvas.js';
import { sunVector } from '../harness/index.js';
import { openRenderer } from '../harness/three.js';
import { treeMaterial } from './forest.js';
import type { Geometries, Landscape, View } from './landscape.js';

/** Metres to which the camera sees, and shadows must reach. */
export const REACH = 20_000;
/** Degrees of azimuth a frame: a day in ten minutes at 60 Hz. */
export const SUN_STEP = 0.01;

/** One way of casting shadows, set up on a stage. */
export interface Shadows {
  light: Light;
  /** Runs before each frame. `frame` counts them. */
  update(towardSun: Vector3, frame: number): void;
  /** Takes what it needs of a landscape, beside the drawn meshes. */
  add?(landscape: Landscape): void;
  shade?: FarShade;
}

/** The same scene for each contender, with a renderer of its own. */
export class Stage {
  readonly scene = new Scene();
  readonly camera: PerspectiveCamera;
  readonly skyLight = new HemisphereLight(0x9db8e0, 0x504838, 0.6);
  readonly materials: Record<keyof Geometries, NodeMaterial> = {
    ground: new MeshStandardNodeMaterial({ color: 0xe0e0e0 }),
    trees: treeMaterial(),
  };
  shadows!: Shadows;
  private readonly towardSun = new Vector3();
  private frames = 0;

  private constructor(
    readonly renderer: WebGPURenderer,
    readonly canvas: TextureCanvas,
  ) {
    this.camera = new PerspectiveCamera(50, canvas.width / canvas.height, 5, REACH);
    this.scene.add(this.skyLight);
  }

  static async open(
    device: GPUDevice,
    canvas: TextureCanvas,
    landscape: Landscape,
    setUp: (stage: Stage) => Shadows,
  ): Promise<Stage> {
    const stage = new Stage(await openRenderer(device, canvas), canvas);
    stage.shadows = setUp(stage);
    // Bright, and never clipped.
    stage.shadows.light.intensity = 2.5;
    stage.scene.add(stage.shadows.light);
    stage.add(landscape);
    return stage;
  }

  add(landscape: Landscape): void {
    this.addMeshes(landscape.drawn, 0);
    this.shadows.add?.(landscape);
  }

  addMeshes(geometries: Geometries, layer: number): void {
    for (const kind of ['ground', 'trees'] as const) {
      for (const geometry of geometries[kind]) {
        const mesh = new Mesh(geometry, this.materials[kind]);
        mesh.castShadow = mesh.receiveShadow = true;
        mesh.matrixAutoUpdate = false;
        mesh.layers.set(layer);
        this.scene.add(mesh);
      }
    }
  }

  look({ eye, heading, pitch }: View): void {
    this.camera.position.copy(eye);
    this.camera.lookAt(new Vector3(...sunVector(heading, pitch)).add(eye));
    this.camera.updateMatrixWorld();
  }

  /** All that a host does in a frame. Degrees. */
  frame(azimuth: number, elevation: number): void {
    this.shadows.update(this.towardSun.set(...sunVector(azimuth, elevation)), this.frames++);
    this.renderer.updateFrame();
    this.renderer.render(this.scene, this.camera);
  }

  dispose(): void {
    this.shadows.shade?.dispose();
    this.shadows.light.dispose();
    this.renderer.dispose();
  }
}
