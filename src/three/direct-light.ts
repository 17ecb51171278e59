import { If, vec3 } from 'three/tsl';
import { type LightingModel, type Node, type NodeBuilder, PhysicalLightingModel } from 'three/webgpu';

type Input = Parameters<LightingModel['direct']>[0];
type Color = Node<'vec3'>;

/**
 * A model's `direct` for a light that is multiplied by `share`. It is left out on pixels where that is 0, which saves
 * more than the shade costs them. Derivatives are undefined in such a branch, so it is made only for the one model that
 * is known to take none there.
 */
export function directWhereLit(
  model: LightingModel,
): (input: Input, share: Node<'float'> | Color, builder: NodeBuilder) => void {
  const direct = model.direct.bind(model);
  const branches = model.constructor === PhysicalLightingModel && !(model as PhysicalLightingModel).clearcoat;
  return (input, given, builder) => {
    // Both are worked out before the branch, since a host's nodes in them may take derivatives.
    const [color, share] = [input.lightColor as Color, vec3(given as Color)].map((node) => node.toConst());
    const shine = (): void => direct({ ...input, lightColor: color.mul(share) }, builder);
    if (branches) If(share.notEqual(0).any(), shine);
    else shine();
  };
}
