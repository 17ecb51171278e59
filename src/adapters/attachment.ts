import { smoothstep } from '../sun.js';
import type { Classes, Engine, MaterialOptions, Point } from './types.js';

/** The turn of the light that is shaded. Any other turn is what a light is multiplied by. */
export const SHADED = -1;

/** The sine of the sun's angular radius. */
const DISC = 0.0047;

export interface Attached<Own extends Classes> {
  light: Own['light'];
  camera: Own['camera'] | null | undefined;
}

/** All that decides a material's shader. */
export interface ShaderOptions {
  enabled: boolean;
  perPixel: boolean;
  position: string | undefined;
  hasOneTap: boolean;
}

/** What an engine's hooks read: the attached lights, whose turn it is, and how each material is shaded. */
export class Attachment<Own extends Classes> {
  readonly lights = new Set<Attached<Own>>();
  readonly turns = new Map<object, number>();
  readonly materials = new WeakMap<Own['material'], MaterialOptions>();
  /** For materials with none of their own. */
  position: string | undefined;
  /** Whether the options choose the usual march, so that shaders can leave the others out. */
  hasOneTap = false;
  /** The terrain's y axis in the scene, of length 1. */
  up = [0, 1, 0];

  optionsOf(material: Own['material']): ShaderOptions {
    const { enabled = true, perPixel = false, position } = this.materials.get(material) ?? {};
    return { enabled, perPixel, position: position ?? this.position, hasOneTap: this.hasOneTap };
  }

  /** Gives the shade to the brightest light that is up. The others get none, but set with the horizon. */
  takeTurns(
    engine: Pick<Engine<Own>, 'towardSun' | 'keyOf' | 'brightness'>,
    kill: number,
  ): (Attached<Own> & { toward: Point }) | undefined {
    const { up, turns } = this;
    let leader: ReturnType<typeof this.takeTurns>;
    let best = -Infinity;
    turns.clear();
    for (const attached of this.lights) {
      const toward = engine.towardSun(attached.light);
      const sine = (toward.x * up[0] + toward.y * up[1] + toward.z * up[2]) / Math.hypot(toward.x, toward.y, toward.z);
      // An engine draws on while a light points nowhere, and so must this.
      if (Number.isNaN(sine)) continue;
      const risen = smoothstep(-DISC, DISC, sine);
      turns.set(engine.keyOf(attached.light), 1 - kill * (1 - risen));
      const brightness = engine.brightness(attached.light) * risen;
      if (brightness > best) [leader, best] = [{ ...attached, toward }, brightness];
    }
    if (leader) turns.set(engine.keyOf(leader.light), SHADED);
    return leader;
  }
}
