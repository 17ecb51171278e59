import { towardSun } from 'far-shade/maps';
import { getMoonPosition, getPosition } from 'suncalc';
import { Color, MathUtils, Vector3 } from 'three/webgpu';

/** An autumn day with a nearly full moon. At longitude 0, UTC is the local time. */
const MIDNIGHT = Date.UTC(2025, 9, 4);
/** Degrees. With the sun lower than this, the moon is the light that casts. */
const MOON_TAKES_OVER = -3;

/** By the sun's altitude in degrees: the direct light, the sky's light, and how much the eye opens to the sky. */
const LOOKS = [
  { altitude: -14, direct: new Color(0.75, 1, 1.7), ambient: new Color(0.16, 0.24, 0.56), skyGain: 6 },
  { altitude: -7, direct: new Color(0.4, 0.52, 0.9), ambient: new Color(0.28, 0.36, 0.8), skyGain: 6 },
  { altitude: MOON_TAKES_OVER, direct: new Color(0, 0, 0), ambient: new Color(0.52, 0.6, 1.1), skyGain: 6 },
  { altitude: 0, direct: new Color(4.6, 1.15, 0.45), ambient: new Color(0.62, 0.72, 1.25), skyGain: 4 },
  { altitude: 4, direct: new Color(8, 3.4, 1.15), ambient: new Color(0.62, 0.8, 1.32), skyGain: 1.35 },
  { altitude: 11, direct: new Color(7.2, 4.2, 1.8), ambient: new Color(0.64, 0.88, 1.42), skyGain: 0.55 },
  { altitude: 25, direct: new Color(4, 3.5, 2.8), ambient: new Color(0.58, 0.8, 1.2), skyGain: 0.26 },
  { altitude: 90, direct: new Color(3.2, 3.1, 2.9), ambient: new Color(0.58, 0.8, 1.2), skyGain: 0.15 },
];

export interface Daylight {
  towardSun: Vector3;
  towardMoon: Vector3;
  /** Toward whichever of the two casts shadows. */
  towardLight: Vector3;
  direct: Color;
  ambient: Color;
  skyGain: number;
  /** 0 by day, 1 at night. */
  night: number;
}

/** The light at a local time in hours, and a latitude in degrees. */
export function daylight(hours: number, latitude = 46.5): Daylight {
  const at = (time: number): Date => new Date(MIDNIGHT + time * 3_600_000);
  const sun = getPosition(at(hours), latitude, 0);
  // The small hours belong to the night that began the evening before, so the moon does not jump at midnight.
  const moon = getMoonPosition(at(hours < 12 ? hours + 24 : hours), latitude, 0);
  const [sunward, moonward] = [sun, moon].map((body) => new Vector3(...towardSun(body.azimuth, body.altitude)));

  const next = Math.max(
    LOOKS.findIndex((look) => look.altitude >= sun.altitude),
    1,
  );
  const [from, to] = [LOOKS[next - 1], LOOKS[next]];
  const share = Math.max(MathUtils.inverseLerp(from.altitude, to.altitude, sun.altitude), 0);
  return {
    towardSun: sunward,
    towardMoon: moonward,
    towardLight: sun.altitude > MOON_TAKES_OVER ? sunward : moonward,
    direct: from.direct.clone().lerp(to.direct, share),
    ambient: from.ambient.clone().lerp(to.ambient, share),
    skyGain: from.skyGain * (to.skyGain / from.skyGain) ** share,
    night: 1 - MathUtils.smoothstep(sun.altitude, -11, -2),
  };
}
