import { If } from 'three/tsl';
import { type LightingModel, type Node, type NodeBuilder, PhysicalLightingModel } from 'three/webgpu';

type Direct = LightingModel['direct'];

/**
 * A model's `direct`, left out on pixels where the light is wholly hidden. That saves more than the shade costs a pixel.
 * Derivatives are undefined in such a branch, so it is made only for the one model that is known to take none there.
 */
export function directWhereLit(model: LightingModel): Direct {
  const direct: Direct = model.direct.bind(model);
  if (model.constructor !== PhysicalLightingModel || (model as PhysicalLightingModel).clearcoat) return direct;
  return (input, builder: NodeBuilder) => {
    const lightColor = (input.lightColor as Node<'vec3'>).toConst();
    If(lightColor.notEqual(0).any(), () => direct({ ...input, lightColor }, builder));
  };
}
