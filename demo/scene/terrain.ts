import { uniform } from 'three/tsl';
import {
  Box3,
  type BufferGeometry,
  Group,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  type Material,
  Mesh,
  type MeshLambertNodeMaterial,
  Sphere,
  type Texture,
  Vector3,
  type WebGPURenderer,
} from 'three/webgpu';
import { LARGEST_PLANTED_PLOT } from '../land/generate.js';
import { type Plot, valueAt, vertexHeight } from '../land/plot.js';
import { cardGeometry, coniferGeometry, photographConifer } from './conifer.js';
import type { Detail } from './detail.js';
import { groundMaterial } from './ground-material.js';
import { GroundMesh } from './ground-mesh.js';
import { cardMaterial, coniferMaterial } from './tree-materials.js';

interface Drawn {
  ground: GroundMesh;
  /** Round the plot's trees. */
  box: Box3;
  trees?: Mesh;
}

/** The meshes of the plots being drawn: their ground, and their trees as conifers or cards. */
export class Terrain extends Group {
  readonly materials: Record<'ground' | 'conifer' | 'card', MeshLambertNodeMaterial>;
  /** Metres. Ground below it is coloured as water. */
  readonly lakeLevel = uniform(0);
  private readonly eye = uniform(new Vector3());
  private readonly shapes = { conifer: coniferGeometry(), card: cardGeometry() };
  private readonly drawn = new Map<Plot, Drawn>();

  constructor(
    renderer: WebGPURenderer,
    private readonly detail: Detail,
    grain: Texture,
  ) {
    super();
    const treeDistance = 2 * LARGEST_PLANTED_PLOT * detail.split;
    this.materials = {
      ground: groundMaterial({ grain, eye: this.eye, lakeLevel: this.lakeLevel, treeDistance }),
      conifer: coniferMaterial(grain),
      card: cardMaterial(grain, photographConifer(renderer, this.shapes.conifer).texture),
    };
  }

  swap(gone: Iterable<Plot>, come: Iterable<Plot>): void {
    for (const plot of gone) {
      const drawn = this.drawn.get(plot);
      drawn?.ground.removeFromParent().dispose();
      discard(drawn?.trees);
      this.drawn.delete(plot);
    }
    for (const plot of come) {
      const ground = new GroundMesh(plot, this.materials.ground);
      this.add(ground);
      this.drawn.set(plot, { ground, box: new Box3() });
    }
  }

  /** Chooses each plot's kind of tree. Ground casts into shadow maps only if `groundCasts`. */
  update(eye: Vector3, groundCasts: boolean): void {
    this.eye.value.copy(eye);
    for (const [plot, drawn] of this.drawn) {
      drawn.ground.castShadow = groundCasts;
      if (!plot.trees?.length) continue;
      const feet = drawn.trees ? undefined : treeAttribute(plot, plot.trees, drawn.box);
      const kind = drawn.box.distanceToPoint(eye) < this.detail.meshTrees ? 'conifer' : 'card';
      if (drawn.trees?.material === this.materials[kind]) continue;
      discard(drawn.trees);
      const trees = feet ?? treeAttribute(plot, plot.trees, drawn.box);
      drawn.trees = instances(this.shapes[kind], this.materials[kind], trees, drawn.box);
      this.add(drawn.trees);
    }
  }
}

/** Each tree's foot and height. Grows `box` round them. */
function treeAttribute(plot: Plot, trees: Float32Array, box: Box3): InstancedBufferAttribute {
  const attribute = new InstancedBufferAttribute(new Float32Array((trees.length / 3) * 4), 4);
  const foot = new Vector3();
  for (let at = 0; at < attribute.count; at++) {
    const [x, z] = [trees[3 * at], trees[3 * at + 1]];
    box.expandByPoint(foot.set(x, valueAt(plot, vertexHeight, x, z), z));
    attribute.setXYZW(at, x, foot.y, z, trees[3 * at + 2]);
  }
  return attribute;
}

function instances(shape: BufferGeometry, material: Material, trees: InstancedBufferAttribute, box: Box3): Mesh {
  const geometry = new InstancedBufferGeometry().copy(shape as InstancedBufferGeometry).setAttribute('tree', trees);
  geometry.instanceCount = trees.count;
  geometry.boundingSphere = box.clone().expandByScalar(30).getBoundingSphere(new Sphere());
  const mesh = new Mesh(geometry, material);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

function discard(mesh?: Mesh): void {
  mesh?.removeFromParent().dispose();
  mesh?.geometry.dispose();
}
