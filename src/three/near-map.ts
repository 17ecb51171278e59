import { lightShadowMatrix, positionView, positionWorld, renderGroup, smoothstep, uniform, vec4 } from 'three/tsl';
import type { DirectionalLight, Node, NodeBuilder, PerspectiveCamera } from 'three/webgpu';

/** The share of a map's width, or of a cascade's reach, over which it hands over. */
const FADE = 0.1;

/** Cascades end at a depth in the view. */
function withinDepth(reach: (camera: PerspectiveCamera) => number): Node<'float'> {
  const far = uniform(0)
    .setGroup(renderGroup)
    .onRenderUpdate(({ camera }) => reach(camera as PerspectiveCamera));
  return smoothstep(1 - FADE, 1, positionView.z.negate().div(far)).oneMinus();
}

/** 1 where a light's shadow map holds the casters, falling to 0 at its edge. Undefined for a kind of map not known here. */
export function mapShare(light: DirectionalLight, map: Node, { renderer }: NodeBuilder): Node<'float'> | undefined {
  if ('isSunLight' in light) return withinDepth(({ far }) => Math.min(light.shadow.camera.far, far));
  if ('maxFar' in map) {
    const cascades = map as unknown as { maxFar: number; camera: PerspectiveCamera };
    return withinDepth(() => Math.min(cascades.maxFar, cascades.camera.far));
  }
  if (!('isShadowNode' in map)) return undefined;
  const at = (lightShadowMatrix(light) as Node<'mat4'>).mul(vec4(positionWorld, 1));
  const depth = renderer.reversedDepthBuffer ? at.z.oneMinus() : at.z;
  // The scene often starts right at the near plane, so the fade there lies outside the map.
  const along = depth
    .add(FADE / 2)
    .min(depth.oneMinus())
    .mul(2);
  const across = at.xy.min(at.xy.oneMinus());
  return smoothstep(0, FADE, across.x.min(across.y).min(along));
}
