import { cameraPosition, Fn, float, int, positionView, positionWorld, varying, vec3 } from 'three/tsl';
import type { Node, NodeBuilder } from 'three/webgpu';
import { refuse } from '../checks.js';
import { type View, views } from '../index.js';
import type { NodeBindings } from './bindings.js';
import { call } from './library-call.js';
import type { Position, Terms } from './types.js';

export interface Marched {
  terrain: Node<'vec4'>;
  cloud: Node<'float'>;
}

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
  private readonly marches = new WeakMap<Position, Marched>();

  constructor(readonly bindings: NodeBindings) {}

  march(position: Position = positionWorld, perPixel = false): Marched {
    const { atlas, light, clouds, params } = this.bindings;
    const terrain = call('farShadeTerrain', 'vec4', atlas, light, params, vec3(position));
    const cloud = call('farShadeCloud', 'float', clouds, params, vec3(position));
    if (perPixel) return { terrain, cloud };
    const marched = this.marches.get(position) ?? { terrain: fromVertices(terrain), cloud: fromVertices(cloud) };
    this.marches.set(position, marched);
    return marched;
  }

  albedo(position?: Position, perPixel = false): Node<'float'> {
    const { terrain, cloud } = this.march(position, perPixel);
    const range = position ? varying(vec3(position)).distance(cameraPosition) : positionView.length();
    return this.live(call('farShadeAlbedo', 'float', this.bindings.params, terrain, cloud, range), float(1));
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

  view(name: View, position: Position = positionWorld): Node<'vec3'> {
    const index = views.indexOf(name);
    if (index < 0) refuse('name', `one of ${views.join(', ')}`, name);
    const { atlas, light, clouds, params } = this.bindings;
    return this.live(call('farShadeView', 'vec3', atlas, light, clouds, params, vec3(position), int(index)), vec3(1));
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
