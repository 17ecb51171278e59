import {
  attribute,
  cameraPosition,
  cameraViewMatrix,
  color,
  mix,
  positionGeometry,
  positionWorld,
  smoothstep,
  texture,
  vec2,
  vec3,
} from 'three/tsl';
import { DoubleSide, MeshLambertNodeMaterial, type Node, type Texture } from 'three/webgpu';
import { CARD } from './conifer.js';

/** Each instance's foot in the world, and its height. */
const tree = attribute<'vec4'>('instance', 'vec4');
/** Two numbers in 0..1 for each tree, from the low digits of its height. */
const luck = tree.w.mul(vec2(37.1, 91.7)).fract();

/**
 * Dark spruce, with golden larch in patches and toward the tree line. `patch` is about 0, and `pick` in 0..1 chooses
 * the tree. More `blur` mixes the two, for a pixel that holds many trees.
 */
export function forestColor(
  patch: Node<'float'>,
  altitude: Node<'float'>,
  pick: Node<'float'>,
  blur = 0.08,
): Node<'vec3'> {
  const larches = smoothstep(1350, 2100, altitude).mul(0.6).add(patch.mul(1.1)).add(0.1);
  const spruce = mix(color(0x294430), color(0x465c31), pick);
  return mix(spruce, color(0x9a7d22), smoothstep(-blur, blur, larches.sub(pick)));
}

function foliage(grain: Texture, exposure: Node<'float'>, normal: Node<'vec3'>): MeshLambertNodeMaterial {
  const material = new MeshLambertNodeMaterial({ side: DoubleSide });
  const patch = texture(grain, tree.xz.div(2900), 0).x.sub(0.5);
  const leaves = forestColor(patch, tree.y, luck.x).mul(luck.y.mul(0.5).add(0.85));
  material.colorNode = leaves.toVarying().mul(exposure.mul(1.3).add(0.25));
  material.normalNode = normal.transformNormalByViewMatrix(cameraViewMatrix);
  return material;
}

/** For near trees. Normals point out of the crown, so it is lit as one soft shape and not bough by bough. */
export function coniferMaterial(grain: Texture): MeshLambertNodeMaterial {
  const angle = luck.y.mul(2 * Math.PI);
  const [sin, cos] = [angle.sin(), angle.cos()];
  const { x, y, z } = positionGeometry;
  const turned = vec3(x.mul(cos).sub(z.mul(sin)), y, x.mul(sin).add(z.mul(cos)));
  const outward = vec3(turned.x, y.oneMinus().mul(0.07).add(0.01), turned.z).toVarying();
  const needles = texture(grain, vec2(x.add(y), z.sub(y.mul(0.6))).mul(1.1)).w;
  const material = foliage(grain, attribute<'float'>('exposure', 'float').mul(needles.mul(1.2).add(0.4)), outward);
  // Boughs fray toward their edges.
  material.maskNode = needles.greaterThan(attribute<'float'>('fray', 'float').mul(0.62));
  material.positionNode = tree.xyz.add(turned.mul(tree.w));
  return material;
}

/** For far trees: a picture of the conifer that turns to the camera, with the normals of a cone. */
export function cardMaterial(
  grain: Texture,
  photograph: Texture,
  eye: Node<'vec3'>,
  lastTree: number,
): MeshLambertNodeMaterial {
  const { x, y } = positionGeometry;
  const onCard = positionGeometry.xy.toVarying();
  const toCamera = cameraPosition.sub(tree.xyz).normalize();
  const front = vec3(toCamera.x.add(1e-6), 0, toCamera.z).normalize();
  const right = vec3(front.z, 0, front.x.negate());
  // Seen from above, a card leans back so that the wood does not thin out.
  const up = vec3(0, 1, 0).sub(front.mul(toCamera.y.max(0).pow(2).mul(0.5)));

  const picture = texture(photograph, onCard.div(vec2(2 * CARD.halfWidth, -CARD.height)).add(vec2(0.5, 1)));
  const across = onCard.x.div(onCard.y.mul(-0.22).add(0.26)).clamp(-1, 1);
  const facing = across.mul(across).oneMinus().sqrt();
  const toward = cameraPosition.sub(positionWorld).xz.normalize();
  const outward = toward.mul(facing).add(vec2(toward.y, toward.x.negate()).mul(across));
  const normal = vec3(outward.x, 0.5, outward.y);
  const material = foliage(grain, picture.x.div(picture.y.max(0.01)), normal);
  // The last trees sink into the swelling ground, so that none is seen to vanish.
  const height = tree.w.mul(smoothstep(0.85 * lastTree, lastTree, tree.xyz.distance(eye)).oneMinus());
  material.positionNode = tree.xyz.add(right.mul(x).add(up.mul(y)).mul(height));
  material.maskNode = picture.y.greaterThan(0.4);
  return material;
}
