import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { attribute, positionGeometry } from 'three/tsl';
import {
  Box3,
  type BufferGeometry,
  CylinderGeometry,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  MeshStandardNodeMaterial,
  Sphere,
  Vector3,
} from 'three/webgpu';
import { type Grid, seededRandom } from '../harness/index.js';
import { meshHeight } from './ray-tracer.js';

/** Metres from the forest's middle to its edge. */
export const FOREST_REACH = 3000;
/** Metres a side of the stands that are culled and drawn as one. */
const STAND = 1000;
/** A crown's radius over the tree's height. */
const CROWN = 0.2;

export interface Tree {
  x: number;
  y: number;
  z: number;
  r: number;
  height: number;
}

/** Woods and clearings around a point. */
export function plant(grid: Grid, around: Vector3, count: number): Tree[] {
  const random = seededRandom(7);
  const trees: Tree[] = [];
  while (trees.length < count) {
    const [east, south] = [(2 * random() - 1) * FOREST_REACH, (2 * random() - 1) * FOREST_REACH];
    const isWooded = Math.sin(east / 170 + 2 * Math.sin(south / 310)) + Math.sin(south / 130) > 0.2;
    if (!isWooded || Math.hypot(east, south) > FOREST_REACH) continue;
    const [x, z, height] = [around.x + east, around.z + south, 12 + 14 * random()];
    trees.push({ x, y: meshHeight(grid, x, z), z, r: CROWN * height, height });
  }
  return trees;
}

const tier = (top: number, bottom: number, from: number, to: number, sides: number): BufferGeometry =>
  new CylinderGeometry(top, bottom, to - from, sides, 1, true).translate(0, (from + to) / 2, 0);

/** One metre tall: 24 triangles, and 4 for a coarser caster. */
export const conifer = (): BufferGeometry =>
  mergeGeometries([tier(0.02, 0.02, 0, 0.2, 4), tier(0, CROWN, 0.15, 0.75, 8), tier(0, 0.65 * CROWN, 0.5, 1, 8)]);
export const coarseConifer = (): BufferGeometry => tier(0, 1.2 * CROWN, 0.15, 1, 4);

export function stands(trees: Tree[], shape: BufferGeometry): BufferGeometry[] {
  const groups = new Map<string, Tree[]>();
  for (const tree of trees) {
    const key = `${Math.floor(tree.x / STAND)} ${Math.floor(tree.z / STAND)}`;
    if (!groups.get(key)?.push(tree)) groups.set(key, [tree]);
  }
  return [...groups.values()].map((group) => {
    const geometry = new InstancedBufferGeometry();
    const places = Float32Array.from(group.flatMap(({ x, y, z, height }) => [x, y, z, height]));
    geometry.setIndex(shape.index);
    geometry.attributes = { ...shape.attributes, tree: new InstancedBufferAttribute(places, 4) };
    geometry.instanceCount = group.length;
    const ends = group.flatMap(({ x, y, z, r, height }) => [
      new Vector3(x - r, y, z - r),
      new Vector3(x + r, y + height, z + r),
    ]);
    geometry.boundingSphere = new Box3().setFromPoints(ends).getBoundingSphere(new Sphere());
    return geometry;
  });
}

export function treeMaterial(): MeshStandardNodeMaterial {
  const material = new MeshStandardNodeMaterial({ color: 0x3f6b3a });
  const tree = attribute<'vec4'>('tree', 'vec4');
  material.positionNode = positionGeometry.mul(tree.w).add(tree.xyz);
  return material;
}
