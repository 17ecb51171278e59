import { finite, isList, refuse } from './checks.js';

/** The affine map from the scene to terrain metres, in doubles. */
export class Frame {
  /** Column-major. */
  readonly matrix = Float64Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);

  /** Returns whether the frame changed. */
  set(given: ArrayLike<number> | { readonly elements: ArrayLike<number> }): boolean {
    const m = isList(given) ? given : given?.elements;
    if (m?.length !== 16) refuse('sceneToTerrain', '16 numbers', given);
    let changed = false;
    for (let index = 0; index < 16; index++)
      changed = finite('sceneToTerrain', m[index]) !== this.matrix[index] || changed;
    if (!changed) return false;
    if (Math.abs(m[3]) + Math.abs(m[7]) + Math.abs(m[11]) + Math.abs(m[15] - 1) > 1e-5) {
      refuse(
        'sceneToTerrain',
        'an affine matrix in column-major order, with 0, 0, 0, 1 at 3, 7, 11 and 15',
        Array.from(m),
      );
    }
    const volume = Math.hypot(m[0], m[1], m[2]) * Math.hypot(m[4], m[5], m[6]) * Math.hypot(m[8], m[9], m[10]);
    if (!(Math.abs(determinant(m, 0, 4, 8)) > 1e-9 * volume))
      refuse('sceneToTerrain', 'an invertible matrix', Array.from(m));
    this.matrix.set(m);
    return true;
  }

  /** One terrain axis of a scene position (`w` = 1) or direction (`w` = 0). */
  toTerrain(axis: number, scene: ArrayLike<number>, w: number): number {
    const m = this.matrix;
    return m[axis] * scene[0] + m[4 + axis] * scene[1] + m[8 + axis] * scene[2] + m[12 + axis] * w;
  }

  /** The scene position of the terrain's (x, 0, z), by Cramer's rule. */
  toScene(x: number, z: number): number[] {
    const m = this.matrix.slice();
    m.set([x - m[12], -m[13], z - m[14]], 12);
    return [determinant(m, 12, 4, 8), determinant(m, 0, 12, 8), determinant(m, 0, 4, 12)].map(
      (value) => value / determinant(m, 0, 4, 8),
    );
  }
}

/** Of the three columns that start at `a`, `b` and `c`. */
function determinant(m: ArrayLike<number>, a: number, b: number, c: number): number {
  return (
    m[a] * (m[b + 1] * m[c + 2] - m[b + 2] * m[c + 1]) -
    m[a + 1] * (m[b] * m[c + 2] - m[b + 2] * m[c]) +
    m[a + 2] * (m[b] * m[c + 1] - m[b + 1] * m[c])
  );
}
