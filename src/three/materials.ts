import { diffuseColor } from 'three/tsl';
import type { Material, NodeMaterial, Renderer } from 'three/webgpu';
import { checkTypes } from '../adapters/adapt.js';
import { refuse } from '../checks.js';
import { readPosition, type ShadeNodes } from './nodes.js';
import type { Overrides } from './shaders.js';
import type { MaterialOptions, Position } from './types.js';

/** How one far shade treats one material. */
export interface Choice {
  enabled: boolean;
  perPixel: boolean;
  position?: Position;
  /** Set by `apply`. */
  albedo: boolean;
}

const DEFAULT: Choice = { enabled: true, perPixel: false, albedo: false };
/** These have a lighting model, but no light falls on them. */
const UNLIT = ['isMeshBasicNodeMaterial', 'isShadowNodeMaterial', 'isVolumeNodeMaterial'];

export const isLit = (material: NodeMaterial): boolean =>
  (material.lights || material.lightsNode !== null) && !UNLIT.some((flag) => flag in material);

/** Shared by all far shades, since a material has one cache key however many shade it. */
const choices = new WeakMap<Material, Map<Materials, Choice>>();
let nextId = 0;

/** What the host has asked for, material by material. */
export class Materials {
  private readonly id = nextId++;

  constructor(
    private readonly renderer: Renderer,
    private readonly nodes: ShadeNodes,
  ) {}

  of(material: Material): Choice {
    return choices.get(material)?.get(this) ?? DEFAULT;
  }

  apply(material: Material, position: Position | undefined): void {
    this.checkShadable(material, true);
    const before = this.of(material);
    this.choose(material, {
      ...before,
      enabled: true,
      albedo: true,
      position: readPosition(position) ?? before.position,
    });
  }

  configure(material: Material, options: MaterialOptions): void {
    if (!material?.isMaterial) refuse('material', 'a Material', material);
    const before = this.of(material);
    checkTypes(options, { enabled: 'boolean', perPixel: 'boolean', position: 'object' });
    const { enabled = before.enabled, perPixel = before.perPixel, position } = options;
    if (enabled) this.checkShadable(material, before.albedo);
    const chosen = position === null ? undefined : (readPosition(position) ?? before.position);
    this.choose(material, { albedo: before.albedo, enabled, perPixel, position: chosen });
  }

  /** Multiplies the albedo once three.js has put colour, map and vertex colours together. */
  albedoOverrides(material: NodeMaterial, { position, perPixel }: Choice): Overrides {
    const setupDiffuseColor = material.setupDiffuseColor.bind(material);
    return {
      setupDiffuseColor: (builder) => {
        setupDiffuseColor(builder);
        diffuseColor.rgb.mulAssign(this.nodes.albedo(position, perPixel));
      },
    };
  }

  private checkShadable(material: Material, albedo: boolean): void {
    if (!material?.isMaterial) refuse('material', 'a Material', material);
    const built = this.renderer.library.fromMaterial(material) as NodeMaterial | null;
    const fail = (reason: string): never => {
      throw new Error(
        `far-shade: ${material.type}${material.name && ` "${material.name}"`} cannot be shaded: ${reason}.`,
      );
    };
    if (!built) fail('WebGPURenderer does not support it. Port it to a node material');
    else if (built.fragmentNode)
      fail('its fragmentNode replaces all colour and lighting. Use shadeNode or terms in it');
    else if ('isShadowNodeMaterial' in built) fail('it shows shadow maps alone. Use terms in its opacityNode');
    else if (!albedo && !isLit(built)) fail('no light falls on it. Call apply first, to shade its colour');
  }

  private choose(material: Material, choice: Choice): void {
    const live = [...(choices.get(material) ?? [])].filter(([owner]) => !owner.nodes.bindings.disposed);
    const all = new Map(live).set(this, choice);
    choices.set(material, all);
    // three.js shares a shader between materials whose properties match, so the choice has to be one of them.
    const farShadeKey = [...all]
      .map(([{ id }, { enabled, perPixel, albedo, position }]) => [id, enabled, perPixel, albedo, position?.id])
      .join(';');
    Object.assign(material, { farShadeKey, needsUpdate: true });
  }
}
