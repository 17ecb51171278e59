import { context, highpModelViewMatrix, positionView, uniform, vec2, vec4 } from 'three/tsl';
import {
  Box3,
  DoubleSide,
  FloatType,
  type InstancedMesh,
  Matrix4,
  NoBlending,
  type Node,
  NodeMaterial,
  type Object3D,
  OrthographicCamera,
  RedFormat,
  type Renderer,
  RendererUtils,
  RenderTarget,
  Scene,
} from 'three/webgpu';
import { checkTypes } from '../adapters/adapt.js';
import { positive, refuse } from '../checks.js';
import type { Area, FarShade } from '../index.js';
import { gpuTextureOf } from './renderer.js';
import type { WriteObjectOptions } from './types.js';

/** Cells a side. A target one sample wider than this still fits compatibility mode's 4096. */
const MOST_CELLS = 4095;
const MOST_CELLS_BY_DEFAULT = 2048;
/** Height steps that span every height the atlas can hold, with room at each end. */
const DEPTH_IN_STEPS = 2 ** 20;

/**
 * Pixels by which the outer samples are drawn inward, since one right on a mesh's far edge would be missed. Some
 * rasterisers snap to a sixteenth.
 */
const HAIR = 1 / 12;

/** The view's z at the nearest multiple of `step`, along the triangle's plane. The limit is for walls. */
function heightOnLattice(step: Node<'float'>): Node<'float'> {
  const { xy, z } = positionView;
  const slope = vec2(z.dFdx().div(xy.x.dFdx()), z.dFdy().div(xy.y.dFdy()));
  return z.add(xy.div(step).round().sub(xy.div(step)).dot(slope).clamp(-0.5, 0.5).mul(step));
}

/** The bounds of an object's visible meshes, in terrain metres. */
function boundsOf(object: Object3D, sceneToTerrain: Matrix4): Box3 {
  const [bounds, part, toTerrain] = [new Box3(), new Box3(), new Matrix4()];
  object.updateWorldMatrix(true, true);
  object.traverseVisible((child) => {
    const mesh = child as InstancedMesh;
    if (!mesh.isMesh) return;
    const owner = mesh.boundingBox === undefined ? mesh.geometry : mesh;
    owner.computeBoundingBox();
    toTerrain.multiplyMatrices(sceneToTerrain, mesh.matrixWorld);
    bounds.union(part.copy(owner.boundingBox as Box3).applyMatrix4(toTerrain));
  });
  return bounds;
}

/** Renders meshes from above into textures that the core reads as tiles. */
export class ObjectWriter {
  private readonly scene = new Scene();
  private readonly camera = new OrthographicCamera();
  private readonly material = new NodeMaterial();
  private readonly step = uniform(1);
  /** Targets that the next upload reads, and those that an upload not yet submitted may read. */
  private readonly waiting: RenderTarget[] = [];
  private readonly spent: RenderTarget[] = [];

  constructor(
    private readonly renderer: Renderer,
    private readonly core: FarShade,
    private readonly sceneToTerrain: Matrix4,
  ) {
    const { scene, camera, material } = this;
    Object.assign(material, { side: DoubleSide, forceSinglePass: true, blending: NoBlending, fog: false });
    material.contextNode = context({ modelViewMatrix: highpModelViewMatrix });
    material.fragmentNode = vec4(heightOnLattice(this.step));
    scene.overrideMaterial = material;
    scene.matrixWorldAutoUpdate = camera.matrixWorldAutoUpdate = false;
    camera.layers.enableAll();
  }

  write(object: Object3D, options: WriteObjectOptions): Area {
    if (!object?.isObject3D) refuse('object', 'an Object3D', object);
    checkTypes(options, { cellSize: 'number' });
    const { cellSize } = options;
    const { min, max } = boundsOf(object, this.sceneToTerrain);
    const span = Math.max(max.x - min.x, max.z - min.z);
    if (!(span >= 0 && span < Infinity)) refuse('object', 'a visible mesh with finite positions in it', object);

    const { cellSize: finest, heightFloor, heightStep } = this.core.options;
    const doublings = Math.max(0, Math.ceil(Math.log2(span / (finest * MOST_CELLS_BY_DEFAULT))));
    const step = cellSize === undefined ? finest * 2 ** doublings : positive('cellSize', cellSize);
    // Samples lie on the atlas's own lattice, so they are not blurred, and neighbouring objects leave no gap.
    const [originX, originZ] = [min.x, min.z].map((least) => Math.floor(least / step) * step);
    const cells = [max.x - originX, max.z - originZ].map((side) => Math.max(1, Math.ceil(side / step)));
    if (Math.max(...cells) > MOST_CELLS) refuse('cellSize', `at most ${MOST_CELLS} cells across ${span} m`, step);
    const area = { originX, originZ, size: cells.map((count) => count * step) };
    if (this.core.signal.aborted) return area;

    // Where nothing is drawn the target stays 0, which then means a height below the floor: no data.
    const base = heightFloor - 1000 * heightStep;
    const { camera } = this;
    // biome-ignore format: a matrix
    camera.matrixWorldInverse.set(
      1, 0, 0, -originX,
      0, 0, -1, originZ,
      0, 1, 0, -base,
      0, 0, 0, 1,
    ).multiply(this.sceneToTerrain);
    camera.matrixWorld.copy(camera.matrixWorldInverse).invert();
    const half = step * (1 / 2 - HAIR);
    this.step.value = step;
    Object.assign(camera, { left: -half, right: area.size[0] + half, top: half, bottom: -area.size[1] - half });
    Object.assign(camera, { near: -DEPTH_IN_STEPS * heightStep, far: 0 });
    camera.updateProjectionMatrix();

    const target = new RenderTarget(cells[0] + 1, cells[1] + 1, { format: RedFormat, type: FloatType });
    this.waiting.push(target);
    this.draw(object, target);
    const texture = gpuTextureOf(this.renderer, target.texture) as GPUTexture;
    this.core.write({ ...area, cells, heights: { texture, base } });
    return area;
  }

  /** An upload into the host's encoder is only sure to have been submitted by the next one. */
  uploaded(submitted: boolean): void {
    while (this.spent.length) this.spent.pop()?.dispose();
    while (this.waiting.length) this.spent.push(this.waiting.pop() as RenderTarget);
    if (submitted) this.uploaded(false);
  }

  dispose(): void {
    this.uploaded(true);
    this.material.dispose();
  }

  private draw(object: Object3D, target: RenderTarget): void {
    const { renderer, scene } = this;
    const state = RendererUtils.resetRendererState(renderer, {} as RendererUtils.RendererState);
    renderer.setRenderTarget(target);
    renderer.setRenderObjectFunction((...drawn) => {
      const [mesh, , , , material] = drawn;
      if ('isMesh' in mesh && material.allowOverride) renderer.renderObject(...drawn);
    });
    // Listed as a child without being added, so that it keeps its parent.
    scene.children = [object];
    try {
      renderer.render(scene, this.camera);
    } finally {
      scene.children = [];
      RendererUtils.restoreRendererState(renderer, state);
    }
  }
}
