import { finite, refuse } from './checks.js';
import type { Settings } from './options.js';
import { FarShadeParams as P } from './shaders.generated.js';
import { type Bearing, smoothstep } from './sun.js';
import type { Knobs } from './types.js';

export function createKnobs({ strength, canopy, near }: Settings, sun: Bearing): Knobs {
  return {
    strength: { value: strength },
    canopy: { value: canopy },
    near: { value: { x: near[0], y: near[1] } },
    kill: { value: 1 },
    dir: { value: { x: sun.x, y: sun.z } },
    tan: { value: sun.tan },
    fade: { value: 1 },
  };
}

/** Storing a number can box it, so a knob that is already right is left alone. */
export function sunToKnobs(sun: Bearing, fade: number | undefined, { sunFade }: Settings, knobs: Knobs): void {
  const dir = knobs.dir.value;
  const faded = fade ?? smoothstep(sunFade[0], sunFade[1], sun.trueTan / Math.sqrt(1 + sun.trueTan * sun.trueTan));
  if (dir.x !== sun.x) dir.x = sun.x;
  if (dir.y !== sun.z) dir.y = sun.z;
  if (knobs.tan.value !== sun.tan) knobs.tan.value = sun.tan;
  if (knobs.fade.value !== faded) knobs.fade.value = faded;
}

/** A host may turn `dir` and `tan` itself, in place of calling `setSun`. */
export function knobsToSun({ dir, tan }: Knobs, sun: Bearing): void {
  const { x, y } = dir.value;
  if (x !== sun.x || y !== sun.z) {
    const length = Math.hypot(x, y);
    if (!(length > 0 && length < Infinity)) refuse('knobs.dir', 'a direction', [x, y]);
    sun.x = x / length;
    sun.z = y / length;
  }
  if (tan.value !== sun.tan) sun.tan = sun.trueTan = finite('knobs.tan', tan.value);
}

/** The knobs that act without an `upload`. */
export function describeKnobs(knobs: Knobs, values: Float32Array): void {
  values[P.strength] = knobs.strength.value;
  values[P.canopy] = knobs.canopy.value;
  values[P.near] = knobs.near.value.x;
  values[P.near + 1] = knobs.near.value.y;
  values[P.kill] = knobs.kill.value;
}
