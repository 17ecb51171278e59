import { BufferAttribute, BufferGeometry, Vector3 } from 'three/webgpu';
import type { Grid } from '../harness/index.js';

/** Cells across a run of triangles. Narrow runs reuse transformed vertices, in the view and in shadow maps alike. */
const BAND = 4;

/** The grid as meshes of `cells` a side, each cell `step` samples wide, in world metres. */
export function groundChunks(grid: Grid, cells: number, step = 1): BufferGeometry[] {
  const chunks: BufferGeometry[] = [];
  const samples = (first: number, count: number): number[] =>
    Array.from({ length: Math.min(cells, Math.ceil((count - 1 - first) / step)) + 1 }, (_, i) =>
      Math.min(first + i * step, count - 1),
    );
  for (let j = 0; j < grid.height - 1; j += cells * step) {
    for (let i = 0; i < grid.width - 1; i += cells * step) {
      chunks.push(chunk(grid, samples(i, grid.width), samples(j, grid.height)));
    }
  }
  return chunks;
}

function chunk({ width, height, cellSize, heights }: Grid, columns: number[], rows: number[]): BufferGeometry {
  const at = (i: number, j: number): number =>
    heights[Math.max(0, Math.min(j, height - 1)) * width + Math.max(0, Math.min(i, width - 1))];
  const positions = new Float32Array(3 * columns.length * rows.length);
  const normals = new Float32Array(positions.length);
  const vector = new Vector3();
  let next = 0;
  for (const j of rows) {
    for (const i of columns) {
      vector.set(i * cellSize, at(i, j) || 0, j * cellSize).toArray(positions, next);
      vector.set(at(i - 1, j) - at(i + 1, j) || 0, 2 * cellSize, at(i, j - 1) - at(i, j + 1) || 0);
      vector.normalize().toArray(normals, next);
      next += 3;
    }
  }
  const indices: number[] = [];
  const across = columns.length;
  for (let band = 0; band < across - 1; band += BAND) {
    for (let row = 0; row < rows.length - 1; row++) {
      for (let column = band; column < Math.min(band + BAND, across - 1); column++) {
        const [west, east, north, south] = [columns[column], columns[column + 1], rows[row], rows[row + 1]];
        if (Number.isNaN(at(west, north) + at(east, north) + at(west, south) + at(east, south))) continue;
        const a = row * across + column;
        indices.push(a, a + across, a + 1, a + 1, a + across, a + across + 1);
      }
    }
  }
  return new BufferGeometry()
    .setIndex(indices)
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setAttribute('normal', new BufferAttribute(normals, 3));
}
