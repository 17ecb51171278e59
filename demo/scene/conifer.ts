import { attribute, vec4 } from 'three/tsl';
import {
  BufferGeometry,
  DoubleSide,
  Float32BufferAttribute,
  LinearMipmapLinearFilter,
  Mesh,
  NodeMaterial,
  OrthographicCamera,
  RenderTarget,
  type WebGPURenderer,
} from 'three/webgpu';
import { chance } from '../land/chance.js';
import { CROWN_RADIUS } from '../land/woods.js';

/** A card is one triangle round the tree: this wide to each side at its foot, and this tall. */
export const CARD = { halfWidth: 1.5 * CROWN_RADIUS, height: 1.12 };

/** A conifer of height 1: a spiral of drooping boughs round a dark core. */
export function coniferGeometry(): BufferGeometry {
  const positions: number[] = [];
  const exposures: number[] = [];
  const frays: number[] = [];
  const indices: number[] = [];
  const vertex = (angle: number, radius: number, y: number, exposure: number, fray = 0): number => {
    frays.push(fray);
    positions.push(radius * Math.cos(angle), y, radius * Math.sin(angle));
    return exposures.push(exposure * (0.6 + 0.4 * y)) - 1;
  };

  for (const [foot, radius, top] of [
    [-0.1, 0.018, 0.6],
    [0.16, 0.09, 1],
  ]) {
    const tip = vertex(0, 0, top, top);
    const ring = [0, 1, 2, 3].map((corner) => vertex((corner * Math.PI) / 2, radius, foot, 0.05));
    for (const [at, corner] of ring.entries()) indices.push(tip, ring[(at + 1) % 4], corner);
  }

  const boughs = 56;
  for (let bough = 0; bough < boughs; bough++) {
    const up = bough / boughs;
    const angle = bough * 2.39996;
    const y = 0.22 + 0.76 * up;
    const reach = CROWN_RADIUS * (1.06 - up) ** 0.9 * (0.8 + 0.35 * chance(bough, 0, 7));
    const root = vertex(angle, 0, y + 0.02, 0.2);
    const tip = vertex(angle, reach, y - 0.4 * reach - 0.012, 1.15, 0.7);
    const [left, right] = [-0.55, 0.55].map((turn) =>
      vertex(angle + turn, 0.62 * reach, y - 0.5 * reach - 0.02, 0.6, 1.2),
    );
    indices.push(root, tip, left, root, right, tip);
  }

  return new BufferGeometry()
    .setAttribute('position', new Float32BufferAttribute(positions, 3))
    .setAttribute('exposure', new Float32BufferAttribute(exposures, 1))
    .setAttribute('fray', new Float32BufferAttribute(frays, 1))
    .setIndex(indices);
}

export function cardGeometry(): BufferGeometry {
  const { halfWidth, height } = CARD;
  const corners = [-halfWidth, 0, 0, halfWidth, 0, 0, 0, height, 0];
  return new BufferGeometry().setAttribute('position', new Float32BufferAttribute(corners, 3)).setIndex([0, 1, 2]);
}

/** The conifer from the side, for cards: red is exposure, green is coverage. */
export function photographConifer(renderer: WebGPURenderer, conifer: BufferGeometry): RenderTarget {
  const photograph = new RenderTarget(128, 256, { generateMipmaps: true, minFilter: LinearMipmapLinearFilter });
  const material = new NodeMaterial();
  material.fragmentNode = vec4(attribute<'float'>('exposure', 'float'), 1, 0, 1);
  material.side = DoubleSide;
  renderer.setRenderTarget(photograph);
  renderer.render(
    new Mesh(conifer, material),
    new OrthographicCamera(-CARD.halfWidth, CARD.halfWidth, CARD.height, 0, -1, 1),
  );
  renderer.setRenderTarget(null);
  material.dispose();
  return photograph;
}
