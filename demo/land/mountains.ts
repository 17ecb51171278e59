import { clamp, lerp, smoothstep } from 'three/src/math/MathUtils.js';
import { chance, noise } from './chance.js';

/** Metres. Valley floors dip below it here and there, and hold lakes. */
export const LAKE_LEVEL = 1200;

/** The range before water has carved it: metres above the valley floors. */
function massif(x: number, z: number): number {
  const u = x / 15000 + 0.07 * noise(x / 6100 + 31, z / 6100);
  const v = z / 15000 + 0.07 * noise(x / 6100, z / 6100 + 57);
  // Valleys follow the lines on which a noise is zero, so they wind on and never end in a pit.
  const trunk = noise(u, v) ** 2;
  const branch = noise(u * 1.7 + 11, v * 1.7 - 5) ** 2;
  const walls = (trunk / (trunk + 0.13)) * (0.3 + (0.7 * branch) / (branch + 0.1));
  const crest = 1 - Math.sqrt(noise(u * 3.1 - 17, v * 3.1 + 3) ** 2 + 0.01);
  const spurs = noise(x / 2300 - 23, z / 2300 + 41);
  return walls * (1650 + 1050 * crest * crest + 170 * spurs + 500 * noise(u * 0.6 + 71, v * 0.6));
}

/** A sine of period 1, from two parabolas. */
function wave(turns: number): number {
  const t = turns - Math.floor(turns + 0.5);
  return 16 * t * (0.5 - Math.abs(t));
}

/** The height in metres at a point, without features finer than samples `spacing` metres apart can show. */
export function mountainHeight(x: number, z: number, spacing: number): number {
  const relief = massif(x, z);
  // The slope is taken over a wide triangle. A narrow one would turn about so fast on a crest that it left spikes.
  const [west, northEast, southEast] = [massif(x - 300, z), massif(x + 150, z - 260), massif(x + 150, z + 260)];
  let slopeX = ((northEast + southEast) / 2 - west) / 450;
  let slopeZ = (southEast - northEast) / 520;
  const rugged = smoothstep(relief, 0, 900);
  let height = LAKE_LEVEL + relief - 8 + 60 * noise(x / 5200 + 5, z / 5200 - 9);

  // Each octave cuts gullies down the slope that the octaves before it left, so they branch as streams do.
  // On crests and in stream beds there is no downhill: there `carve` falls to 0 and the last octave's shape is kept.
  let carve = smoothstep(Math.sqrt(slopeX * slopeX + slopeZ * slopeZ), 0, 0.4);
  let shape = clamp(relief / 1300 - 0.5, -0.3, 0.5);
  let depth = 210 * (0.14 + 0.86 * rugged);
  for (let width = 1500, octave = 0; width > Math.max(spacing * 2.2, 9); width /= 2.03, octave++) {
    const steepness = Math.sqrt(slopeX * slopeX + slopeZ * slopeZ) + 1e-9;
    const acrossX = -slopeZ / steepness;
    const acrossZ = slopeX / steepness;
    const i = Math.floor(x / width);
    const j = Math.floor(z / width);
    const s = x / width - i;
    const t = z / width - j;
    const blendS = s * s * (3 - 2 * s);
    const blendT = t * t * (3 - 2 * t);
    let rib = 0;
    let flank = 0;
    for (let corner = 0; corner < 4; corner++) {
      const di = corner & 1;
      const dj = corner >> 1;
      const weight = (di ? blendS : 1 - blendS) * (dj ? blendT : 1 - blendT);
      const phase = (s - di) * acrossX + (t - dj) * acrossZ + chance(i + di, j + dj, octave);
      rib += weight * wave(phase + 0.25);
      flank += weight * wave(phase);
    }
    const length = Math.sqrt(rib * rib + flank * flank + 0.08);
    rib /= length;
    flank /= length;
    shape = lerp(shape, rib * 0.6, carve);
    height += shape * depth;
    const tilt = (-3 * carve * depth * flank) / (width * (Math.abs(flank) + 0.25));
    slopeX += tilt * acrossX;
    slopeZ += tilt * acrossZ;
    carve = (1 - (1 - carve) ** 2) * smoothstep(Math.abs(flank), -0.3, 0.7);
    depth *= 0.43 + 0.06 * rugged;
  }

  // Knolls in the valleys, which also give the lakes their bays and islands, and crags higher up.
  const craggy = smoothstep(relief, 500, 1300);
  for (let width = 900, rise = 20; width > spacing * 4; width /= 2.4, rise /= 2.7 - 0.6 * craggy) {
    const bump = noise(x / width + width, z / width);
    height += rise * lerp(bump, 1 - 2.6 * Math.abs(bump), craggy);
  }
  return height;
}
