import { Fn, positionView, positionWorld, renderGroup, uniform, vec3, vec4 } from 'three/tsl';
import { Matrix4, type Node, type NodeBuilder, Vector3 } from 'three/webgpu';
import { LibraryCall } from './library-call.js';
import type { Position } from './types.js';

/** Builds a call that takes the library's parameters and a position. */
export type Locate = <Type>(
  position: Position | undefined,
  use: (params: Node, position: Node) => Node<Type>,
) => Node<Type>;

/**
 * `positionWorld` is only good to half a metre at the Earth's radius. Under `renderer.highPrecision` the view position
 * is exact, so the default position is taken from it, relative to a point beside the camera that a float can hold.
 */
export function locator(params: Node): Locate {
  const origin = uniform(new Vector3()).setGroup(renderGroup);
  const viewToOrigin = uniform(new Matrix4()).setGroup(renderGroup);
  viewToOrigin.onRenderUpdate(({ camera }) => {
    const { elements } = viewToOrigin.value.copy(camera?.matrixWorld ?? viewToOrigin.value);
    for (let axis = 0; axis < 3; axis++) {
      origin.value.setComponent(axis, Math.fround(elements[12 + axis]));
      elements[12 + axis] -= origin.value.getComponent(axis);
    }
  });
  const moved = new LibraryCall('farShadeAbout', null, [params, origin]);
  const fromOrigin = viewToOrigin.mul(vec4(positionView, 1)).xyz;

  return <Type>(position: Position | undefined, use: (params: Node, position: Node) => Node<Type>) =>
    Fn(({ renderer, camera }: NodeBuilder) => {
      const precise = !position && renderer.highPrecision && !(camera && 'isArrayCamera' in camera);
      return precise ? use(moved, fromOrigin) : use(params, vec3(position ?? positionWorld));
    })() as Node<Type>;
}
