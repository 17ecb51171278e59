import { float, mix, vec3 } from 'three/tsl';
import {
  type DirectionalLight,
  IrradianceNode,
  type Light,
  type LightingModel,
  type Node,
  type NodeBuilder,
} from 'three/webgpu';
import type { NodeBindings } from './bindings.js';
import { directWhereLit } from './direct-light.js';
import { call } from './library-call.js';
import { mapShare } from './near-map.js';
import type { Marched } from './nodes.js';

/** Uniforms that say which light is shaded, so that lights can take turns in one shader. */
export interface Turns {
  /** 1 while any light is attached. */
  attached: Node<'float'>;
  /** x is 1 while the light is the one shaded. y multiplies it otherwise. */
  of(light: Light): Node<'vec2'>;
}

interface LightNode {
  light?: Light;
  colorNode: Node<'vec3'>;
  /** The colour before the shadow map's share. */
  baseColorNode: Node<'vec3'> | null;
  shadowNode: Node<'vec3'> | null;
}

interface LightingContext {
  irradiance: Node<'vec3'>;
  radiance: Node<'vec3'>;
  materialLightings: Node[];
  shadow?: Node<'float'>;
  shadowLight?: Light;
}

export const isSunlike = (light: Light | undefined): light is DirectionalLight =>
  light?.isLight === true && ('isDirectionalLight' in light || 'isSunLight' in light);

/** Makes one build's lighting model take the shade. */
export function shadeLighting(model: LightingModel, bindings: NodeBindings, marched: Marched, turns: Turns): void {
  const { params } = bindings;
  const { terrain, cloud } = marched;
  const sunlight = (map: Node, share: Node) => call('farShadeSunlight', 'float', params, terrain, cloud, map, share);

  /** The light's colour, and what to multiply it by. */
  function shaded(light: DirectionalLight, node: LightNode, given: Node<'vec3'>, builder: NodeBuilder) {
    const turn = turns.of(light);
    const { shadowNode: map, baseColorNode: base } = node;
    const unmapped = sunlight(float(1), float(0));
    if (!map || !base || node.colorNode === base) return [given, mix(turn.y, unmapped, turn.x)] as const;
    const share = mapShare(light, map, builder);
    // A map gives one, three or four numbers. For a grey one the shader compiler folds the three calls into one.
    const tint = vec3(1).mul(map).rgb;
    const { r, g, b } = tint;
    const [red, green, blue] = [r, g, b].map((part) => (share ? sunlight(part, share) : unmapped.min(part)));
    const { shadow, shadowLight } = builder.context as LightingContext;
    const color = shadow && shadowLight === light ? base.mul(shadow) : base;
    return [color, mix(tint.mul(turn.y), vec3(red, green, blue), turn.x)] as const;
  }

  const start = model.start.bind(model);
  model.start = (builder) => {
    bindings.watch(builder);
    start(builder);
  };

  const direct = model.direct.bind(model);
  const whereLit = directWhereLit(model);
  model.direct = (input, builder) => {
    const node = input.lightNode as unknown as LightNode | undefined;
    if (!node || !isSunlike(node.light)) return direct(input, builder);
    const [lightColor, share] = shaded(node.light, node, input.lightColor as Node<'vec3'>, builder);
    whereLit({ ...input, lightColor }, share, builder);
  };

  const indirect = model.indirect.bind(model);
  model.indirect = (builder) => {
    const { irradiance, radiance, materialLightings } = builder.context as LightingContext;
    const sky = mix(1, call('farShadeAmbient', 'float', params, terrain), turns.attached);
    // A light map has its own occlusion baked in.
    const baked = materialLightings.find((node) => node instanceof IrradianceNode)?.node as Node<'vec3'> | undefined;
    irradiance.assign(baked ? mix(baked, irradiance, sky) : irradiance.mul(sky));
    radiance.mulAssign(sky);
    (model as { clearcoatRadiance?: Node<'vec3'> | null }).clearcoatRadiance?.mulAssign(sky);
    indirect(builder);
  };
}
