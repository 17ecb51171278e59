import { cameraPosition, Fn, float, int, positionView, positionWorld, varying, vec3, vec4 } from 'three/tsl';
import type { Node, NodeBuilder } from 'three/webgpu';
import { refuse } from '../checks.js';
import { type View, views } from '../views/index.js';
import type { NodeBindings } from './bindings.js';
import { call, callView } from './library-call.js';
import { type Locate, locator } from './position.js';
import type { Position, Terms } from './types.js';

export interface Marched {
  terrain: Node<'vec4'>;
  cloud: Node<'float'>;
}

/** The march in the stage that reads it, and the same march as varyings. */
type Marches = Record<'here' | 'interpolated', Marched>;

export function readPosition(position: Position | undefined): Position | undefined {
  return position === undefined || position?.isNode ? position : refuse('position', 'a vec3 node', position);
}

/** With MSAA, a pixel's centre may lie outside a small triangle, where the terms would leave their range. */
function fromVertices<Type>(node: Node<Type>): Node<Type> {
  return varying(node).setInterpolation('perspective', 'centroid') as unknown as Node<Type>;
}

/** The library's functions as nodes. */
export class ShadeNodes {
  /** By position, so that a shader that asks twice marches once. */
  private readonly marches = new WeakMap<Position, Marches>();
  private readonly locate: Locate;

  constructor(readonly bindings: NodeBindings) {
    this.locate = locator(bindings.params);
  }

  march(position?: Position, perPixel = false): Marched {
    const { here, interpolated } = this.marchesAt(position);
    return perPixel ? here : interpolated;
  }

  albedo(position?: Position, perPixel = false): Node<'float'> {
    const distance = position ? vec3(position).distance(cameraPosition) : positionView.length();
    // Albedo has no use for the sky term, and a fifth float would take a second varying.
    const packed = vec4(this.march(position, true).terrain.xyz, distance);
    const { xyz, w: range } = perPixel ? packed : fromVertices(packed);
    const { cloud } = this.march(position, perPixel);
    return this.live(call('farShadeAlbedo', 'float', this.bindings.params, vec4(xyz, 1), cloud, range), float(1));
  }

  terms(position?: Position): Terms {
    const { terrain, cloud } = this.march(position);
    return {
      hill: this.live(call('farShadeHill', 'float', this.bindings.params, terrain), float(1)),
      canopy: this.live(terrain.z, float(1)),
      cloud: this.live(cloud, float(1)),
      sky: this.live(terrain.w, float(1)),
    };
  }

  view(name: View, position?: Position): Node<'vec3'> {
    const index = views.indexOf(name);
    if (index < 0) refuse('name', `one of ${views.join(', ')}`, name);
    const { atlas, light, clouds } = this.bindings;
    const color = this.locate(position, (...at) => callView(atlas, light, clouds, ...at, int(index)));
    return this.live(color, vec3(1));
  }

  private marchesAt(position: Position | undefined): Marches {
    const known = this.marches.get(position ?? positionWorld);
    if (known) return known;
    const { atlas, light, clouds } = this.bindings;
    const terrain = this.locate(position, (...at) => call('farShadeTerrain', 'vec4', atlas, light, ...at));
    const cloud = this.locate(position, (...at) => call('farShadeCloud', 'float', clouds, ...at));
    const marches = {
      here: { terrain, cloud: this.ifClouds(cloud) },
      interpolated: { terrain: fromVertices(terrain), cloud: this.ifClouds(fromVertices(cloud)) },
    };
    this.marches.set(position ?? positionWorld, marches);
    return marches;
  }

  /** A varying can cost more than the march, so a scene that has never had clouds has none for them. */
  private ifClouds(cloud: Node<'float'>): Node<'float'> {
    return Fn(() => (this.bindings.hadClouds ? cloud : float(1)))() as Node<'float'>;
  }

  /** A node that may stay in a host's graph. It is `lit` in shadow passes, which read colours, and after `dispose`. */
  private live<Type>(node: Node<Type>, lit: Node<Type>): Node<Type> {
    return Fn((builder: NodeBuilder) => {
      if (this.bindings.disposed || 'isShadowPassMaterial' in (builder.material ?? {})) return lit;
      this.bindings.watch(builder);
      return node;
    })() as Node<Type>;
  }
}
