import { SHADOWS } from '../scene/shadows.js';
import { OPENING, type Pose } from '../scene/viewpoints.js';
import { type Settings, VIEWS } from '../scene/world.js';

/** What a link to the demo holds. */
export type Shared = { pose: Pose } & Pick<Settings, 'hours' | 'mode' | 'view'>;

/** Metres. Farther out than this, 32-bit positions make the scene shake. */
const FARTHEST = 1e6;

export function toHash({ pose, hours, mode, view }: Shared): string {
  return `#at=${pose.map((value) => value.toFixed(1))}&hours=${hours.toFixed(2)}&mode=${mode}&view=${view}`;
}

/** Whatever is missing or garbled is as in the opening view. */
export function fromHash(hash: string): Shared {
  const fields = new URLSearchParams(hash.slice(1));
  const oneOf = <T extends string>(field: string, names: readonly T[]): T =>
    names.find((name) => name === fields.get(field)) ?? names[0];
  const pose = (fields.get('at') ?? '').split(',').map(Number.parseFloat);
  const hours = Number.parseFloat(fields.get('hours') ?? '');
  return {
    pose: pose.length === 5 && pose.every((value) => Math.abs(value) <= FARTHEST) ? (pose as Pose) : OPENING.pose,
    hours: hours >= 0 && hours <= 24 ? hours : OPENING.hours,
    mode: oneOf('mode', Object.keys(SHADOWS) as Shared['mode'][]),
    view: oneOf('view', VIEWS),
  };
}
