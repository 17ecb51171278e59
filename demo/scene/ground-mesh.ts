import {
  BufferAttribute,
  BufferGeometry,
  DataTexture,
  LinearFilter,
  type Material,
  Mesh,
  Sphere,
  Vector3,
} from 'three/webgpu';
import { type Plot, vertexHeight, vertexWoods } from '../land/plot.js';

/** How far a skirt hangs, in cells. It hides the gap between a plot and a coarser neighbour. */
const SKIRT = 3;

/** One plot's ground: a grid, with one more ring of vertices folded down as a skirt. */
export class GroundMesh extends Mesh {
  /** The ground's material reads this from each mesh. */
  readonly surface: DataTexture;

  constructor(plot: Plot, material: Material) {
    super(groundGeometry(plot), material);
    const texels = 2 * plot.cells + 1;
    this.surface = new DataTexture(plot.surface, texels, texels);
    this.surface.magFilter = this.surface.minFilter = LinearFilter;
    this.surface.needsUpdate = true;
    this.position.set(plot.originX, 0, plot.originZ);
    this.receiveShadow = true;
  }

  override dispose(): void {
    super.dispose();
    this.geometry.dispose();
    this.surface.dispose();
  }
}

function groundGeometry(plot: Plot): BufferGeometry {
  const { cells, size } = plot;
  const side = cells + 3;
  const cell = size / cells;
  const positions = new Float32Array(3 * side * side);
  const uvs = new Float32Array(2 * side * side);
  const woods = new Float32Array(side * side);
  let [low, high] = [Infinity, -Infinity];
  for (let j = 0, at = 0; j < side; j++) {
    for (let i = 0; i < side; i++, at++) {
      const column = Math.min(Math.max(i - 1, 0), cells);
      const row = Math.min(Math.max(j - 1, 0), cells);
      const onSkirt = column !== i - 1 || row !== j - 1;
      const height = vertexHeight(plot, column, row) - (onSkirt ? SKIRT * cell : 0);
      positions[3 * at] = column * cell;
      positions[3 * at + 1] = height;
      positions[3 * at + 2] = row * cell;
      uvs[2 * at] = (2 * column + 0.5) / (2 * cells + 1);
      uvs[2 * at + 1] = (2 * row + 0.5) / (2 * cells + 1);
      woods[at] = vertexWoods(plot, column, row);
      if (height < low) low = height;
      if (height > high) high = height;
    }
  }

  const indices = new Uint16Array(6 * (side - 1) ** 2);
  let count = 0;
  const triangle = (a: number, b: number, c: number): void => {
    indices[count++] = a;
    indices[count++] = b;
    indices[count++] = c;
  };
  for (let j = 0; j < side - 1; j++) {
    for (let a = j * side; a < (j + 1) * side - 1; a++) {
      const b = a + 1;
      const c = a + side;
      const d = c + 1;
      const fallAD = Math.abs(positions[3 * a + 1] - positions[3 * d + 1]);
      const fallBC = Math.abs(positions[3 * b + 1] - positions[3 * c + 1]);
      if (Number.isNaN(fallAD + fallBC)) continue;
      // The more level diagonal follows crests and stream beds, where the other would notch them.
      triangle(a, c, fallAD < fallBC ? d : b);
      triangle(d, b, fallAD < fallBC ? a : c);
    }
  }

  const geometry = new BufferGeometry();
  geometry.setAttribute('position', new BufferAttribute(positions, 3));
  geometry.setAttribute('uv', new BufferAttribute(uvs, 2));
  geometry.setAttribute('woods', new BufferAttribute(woods, 1));
  geometry.setIndex(new BufferAttribute(indices, 1));
  geometry.setDrawRange(0, count);
  const centre = new Vector3(size / 2, (low + high) / 2, size / 2);
  geometry.boundingSphere = count > 0 ? new Sphere(centre, Math.hypot(size, size, high - low) / 2 + 20) : new Sphere();
  return geometry;
}
