import { expect } from 'vitest';
import * as generated from '../../src/shaders.generated.ts';

const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));

/** Checks what `runEveryPass` read back, and that no compute shader was left out of it. */
export function expectEveryPass({ error, compiled, ground, cover, hill, canopy, sky, fromTheWest }) {
  expect(error).toBeUndefined();
  const shaders = Object.entries(generated).filter(([name]) => name.endsWith('Shader'));
  expect(shaders.filter(([, { code }]) => !compiled.includes(code)).map(([name]) => name)).toEqual([]);
  expect([...ground]).toEqual(near([1, 2, 3, 4, -5, 6, 80], 1));
  expect([...cover]).toEqual(near([0.4, 0.6, 0, 0, 0, 0, 0], 2));
  // The wall's edge is at x = 192, and a sun at 45° lays its shadow back to about x = 116.
  expect([...hill]).toEqual([1, 1, 1, 1, 0, 0, 1]);
  expect([...canopy]).toEqual(near([0.6, 0.4, 1, 1, 1, 1, 1], 1));
  // At its foot the wall spans a quarter of the skyline and rises about 77°, which hides 95% of that quarter's light.
  expect(sky[5]).toBeCloseTo(1 - 0.95 / 4, 1);
  expect(sky[6]).toBe(1);
  expect([...fromTheWest]).toEqual(near([0.6, 0.4, 1, 1, 1, 1, 1], 1));
}
