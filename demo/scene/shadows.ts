import { createFarShade, type ThreeFarShade } from 'far-shade/three';
import { CSMShadowNode } from 'three/addons/csm/CSMShadowNode.js';
import { type Camera, DirectionalLight, type NodeMaterial, type WebGPURenderer } from 'three/webgpu';
import { type Detail, VIEW_DISTANCE } from './detail.js';

/** Metres from the middle of the near shadow map to its edge. */
export const NEAR_MAP_REACH = 300;
const CASCADES = 4;

export interface Stage {
  renderer: WebGPURenderer;
  detail: Detail;
  /** Those that the light falls on. */
  materials: NodeMaterial[];
}

/** One way of casting shadows, with a light of its own. */
export interface Shadows {
  light: DirectionalLight;
  shade?: ThreeFarShade;
  /** How many shadow maps it draws. */
  maps: number;
  /** Whether the ground has to be drawn into them. */
  groundCasts?: boolean;
  /** Runs before each frame, once the light and the camera are in place. */
  update?(camera: Camera): void;
}

/** The four ways that the demo compares. */
export const SHADOWS = {
  /** All that far-shade asks for is `attach`, and a `write` for each tile. The near map is for what moves. */
  'far-shade'({ renderer, detail }: Stage): Shadows {
    const light = casting(detail, 2000);
    const { camera } = light.shadow;
    camera.left = camera.bottom = -NEAR_MAP_REACH;
    camera.right = camera.top = NEAR_MAP_REACH;
    light.shadow.bias = -0.0003;

    const shade = createFarShade(renderer, detail.atlas);
    shade.attach(light);
    return { light, shade, maps: 1 };
  },

  /** Eight taps toward the sun, multiplied into the albedo. Shadows end after 270 m. */
  baseline({ renderer, detail, materials }: Stage): Shadows {
    const light = new DirectionalLight();
    const shade = createFarShade(renderer, { ...detail.atlas, sweep: false });
    for (const material of materials) shade.apply(material);
    return {
      light,
      shade,
      maps: 0,
      update(camera) {
        shade.setSun(light.position.clone().sub(light.target.position));
        shade.setCamera(camera.position);
        shade.upload();
      },
    };
  },

  cascades({ detail }: Stage): Shadows {
    const light = casting(detail, 4 * VIEW_DISTANCE);
    const cascades = new CSMShadowNode(light, {
      cascades: CASCADES,
      maxFar: 20_000,
      lightMargin: 20_000,
      mode: 'custom',
      customSplitsCallback: (_count, _near, _far, breaks) => breaks.push(0.025, 0.1, 0.35, 1),
    });
    light.shadow.shadowNode = cascades;
    return { light, maps: CASCADES, groundCasts: true, update: () => cascades.updateFrustums() };
  },

  none: (): Shadows => ({ light: new DirectionalLight(), maps: 0 }),
};

export type ShadowMode = keyof typeof SHADOWS;

function casting(detail: Detail, depth: number): DirectionalLight {
  const light = new DirectionalLight();
  light.castShadow = true;
  light.shadow.mapSize.setScalar(detail.shadowMap);
  light.shadow.camera.far = depth;
  return light;
}
