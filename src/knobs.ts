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

/** Writes the sun's knobs, and knows whether they still hold what it wrote. */
export class SunKnobs {
  private readonly written = new Float64Array(4).fill(Number.NaN);

  constructor(
    private readonly knobs: Knobs,
    private readonly sunFade: readonly number[],
  ) {}

  get areUntouched(): boolean {
    const { dir, tan, fade } = this.knobs;
    const { written } = this;
    return (
      dir.value.x === written[0] && dir.value.y === written[1] && tan.value === written[2] && fade.value === written[3]
    );
  }

  write({ x, z, tan, trueTan }: Bearing, fade: number | undefined): void {
    const { knobs, sunFade, written } = this;
    knobs.dir.value.x = written[0] = x;
    knobs.dir.value.y = written[1] = z;
    knobs.tan.value = written[2] = tan;
    knobs.fade.value = written[3] =
      fade ?? smoothstep(sunFade[0], sunFade[1], trueTan / Math.sqrt(1 + trueTan * trueTan));
  }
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

export function checkKnobs({ strength, canopy, near, kill, fade }: Knobs): void {
  if (Number.isFinite(strength.value + canopy.value + near.value.x + near.value.y + kill.value + fade.value)) return;
  const values = {
    strength: strength.value,
    canopy: canopy.value,
    'near.x': near.value.x,
    'near.y': near.value.y,
    kill: kill.value,
    fade: fade.value,
  };
  for (const [name, value] of Object.entries(values)) finite(`knobs.${name}`, value);
}

/** The knobs that act without an `upload`. */
export function describeKnobs(knobs: Knobs, values: Float32Array): void {
  values[P.strength] = knobs.strength.value;
  values[P.canopy] = knobs.canopy.value;
  values[P.near] = knobs.near.value.x;
  values[P.near + 1] = knobs.near.value.y;
  values[P.kill] = knobs.kill.value;
}
