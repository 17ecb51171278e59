import { luminance, screenSize, screenUV, vec2, vec4 } from 'three/tsl';
import type { Node, TextureNode } from 'three/webgpu';

/**
 * Antialiasing in six lookups: each pixel is blurred along the edge that it lies on. It fits in the tone-mapping pass,
 * where multisampling or three.js's FXAA would cost far more.
 */
export function smoothEdges(picture: TextureNode): Node<'vec4'> {
  const at = (pixels: Node<'vec2'>): Node<'vec3'> => picture.sample(screenUV.add(pixels.div(screenSize))).rgb;
  const corners = [vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(-0.5, 0.5), vec2(0.5, 0.5)];
  const [nw, ne, sw, se] = corners.map((corner) => luminance(at(corner)).sqrt());
  const along = vec2(sw.add(se).sub(nw).sub(ne), nw.add(sw).sub(ne).sub(se));
  const step = along.div(along.x.abs().min(along.y.abs()).add(0.03)).clamp(-3, 3).mul(0.3);
  return vec4(at(step).add(at(step.negate())).mul(0.5), 1);
}
