import { createFarShade, type ThreeFarShade } from 'far-shade/three';
import { CSMShadowNode } from 'three/addons/csm/CSMShadowNode.js';
import type { Camera, DirectionalLight, NodeMaterial, Texture, WebGPURenderer } from 'three/webgpu';
import { type Detail, VIEW_DISTANCE } from './detail.js';
import { castNearMap } from './near-map.js';

/** Metres a second, along x and z. */
const WIND = [22, 8];
const CASCADE_ENDS = [0.025, 0.1, 0.35, 1];

export interface Stage {
  renderer: WebGPURenderer;
  camera: Camera;
  /** The sun or the moon: a new light, already in the scene. */
  light: DirectionalLight;
  /** Those that the light falls on. */
  materials: NodeMaterial[];
  clouds: Texture;
  detail: Detail;
}

/** One way of casting shadows. */
export interface Shadows {
  /** It is given every plot that is drawn. */
  shade?: ThreeFarShade;
  /** How many shadow maps it draws. */
  maps: number;
  /** Whether the ground has to be drawn into them. */
  groundCasts?: boolean;
  /** Runs before each frame, once the light and the camera are in place. */
  update?(seconds: number): void;
  /** Frees what disposing of the light does not. */
  dispose?(): void;
}

/** The four ways that the demo compares. */
export const SHADOWS = {
  /** All that far-shade needs is `attach`, and a `write` for each tile. The near map is there for what moves. */
  'far-shade'({ renderer, light, clouds, detail }: Stage): Shadows {
    const shade = createFarShade(renderer, detail.atlas);
    shade.attach(light);
    castNearMap(light);
    const update = (seconds: number): void => {
      const origin = WIND.map((speed) => speed * seconds);
      shade.setClouds({ texture: clouds, origin, extent: 26_000, height: 4600, repeat: true });
    };
    return { shade, maps: 1, update };
  },

  /** Eight taps toward the sun, multiplied into the albedo. Shadows end after 270 m. */
  baseline({ renderer, camera, light, materials, detail }: Stage): Shadows {
    const shade = createFarShade(renderer, { ...detail.atlas, sweep: false });
    for (const material of materials) shade.apply(material);
    const update = (): void => {
      shade.setSun(light.position.clone().sub(light.target.position));
      shade.setCamera(camera.position);
      shade.upload();
    };
    return { shade, maps: 0, update };
  },

  cascades({ light }: Stage): Shadows {
    light.castShadow = true;
    light.shadow.camera.far = 2 * VIEW_DISTANCE;
    const cascades = new CSMShadowNode(light, {
      cascades: CASCADE_ENDS.length,
      maxFar: 20_000,
      lightMargin: 20_000,
      mode: 'custom',
      customSplitsCallback: (_count, _near, _far, ends) => ends.push(...CASCADE_ENDS),
    });
    light.shadow.shadowNode = cascades;
    const update = (): void => {
      cascades.updateFrustums();
      for (const { shadow } of cascades.lights) if (shadow) shadow.needsUpdate = true;
    };
    const dispose = (): void => {
      for (const { shadow } of cascades.lights) shadow?.dispose();
    };
    return { maps: CASCADE_ENDS.length, groundCasts: true, update, dispose };
  },

  none: (): Shadows => ({ maps: 0 }),
};

export type ShadowMode = keyof typeof SHADOWS;
