import type { Options } from 'far-shade';
import { createFarShade } from 'far-shade/three';
import { CSMShadowNode } from 'three/addons/csm/CSMShadowNode.js';
import { SunLight } from 'three/addons/lights/SunLight.js';
import { SunLightNode } from 'three/addons/lights/SunLightNode.js';
import { vec3 } from 'three/tsl';
import { DataTexture, DirectionalLight, type Node, Vector3 } from 'three/webgpu';
import { directWhereLit } from '../../src/three/direct-light.js';
import { REACH, type Shadows, type Stage } from './stage.js';

const CASCADES = 4;
const COARSE_LAYER = 1;
/** Metres from the middle of the near map to its edge. */
const NEAR_REACH = 300;

export interface Sizes {
  /** Texels a side of a shadow map. */
  map: number;
  atlas: Options;
}

export const sizesOf = (quick: boolean): Sizes =>
  quick ? { map: 256, atlas: { cells: 64, cellSize: 64 } } : { map: 2048, atlas: {} };

/** What a peer's user can turn. All cast from back faces, with no depth bias unless `bias` says so. */
export interface Tuning {
  /** In texels of each map. */
  normalBias: number;
  /** Metres along the light. */
  bias: number;
  /** The filter's radius, in texels. */
  radius: number;
  /** Where each cascade ends, as a share of the reach. */
  splits: number[];
}

/** It scores best with coarser casters too. */
export const TUNED: Tuning = { normalBias: 0.3, bias: 0, radius: 0.5, splits: [0.05, 0.15, 0.4, 1] };

function plainSun({ scene }: Stage): Shadows & { light: DirectionalLight } {
  const light = new DirectionalLight();
  scene.add(light.target);
  return { light, update: (towardSun) => light.position.copy(towardSun) };
}

function cast({ renderer }: Stage, light: DirectionalLight | SunLight, sizes: Sizes, { radius }: Tuning): void {
  renderer.shadowMap.enabled = light.castShadow = true;
  light.shadow.mapSize.setScalar(sizes.map);
  light.shadow.radius = radius;
}

/** far-shade leaves out the sun's BRDF on hidden pixels. three.js does not, so the peers are given the same saving. */
function spareHiddenPixels({ materials }: Stage): void {
  for (const material of Object.values(materials)) {
    const setUp = material.setupLightingModel.bind(material);
    material.setupLightingModel = () => {
      const model = setUp();
      const whereLit = directWhereLit(model);
      model.direct = (input, builder) =>
        whereLit({ ...input, lightColor: vec3(1) }, input.lightColor as Node<'vec3'>, builder);
      return model;
    };
  }
}

function nearMap(stage: Stage, sizes: Sizes): ReturnType<typeof plainSun> {
  const { light } = plainSun(stage);
  cast(stage, light, sizes, TUNED);
  const depth = 1000;
  const bounds = { left: -NEAR_REACH, right: NEAR_REACH, bottom: -NEAR_REACH, top: NEAR_REACH, far: 2 * depth };
  Object.assign(light.shadow.camera, bounds);
  light.shadow.normalBias = (TUNED.normalBias * 2 * NEAR_REACH) / sizes.map;
  const ahead = new Vector3();
  return {
    light,
    update(towardSun) {
      const { camera } = stage;
      light.target.position.copy(camera.position).addScaledVector(camera.getWorldDirection(ahead), NEAR_REACH);
      light.position.copy(light.target.position).addScaledVector(towardSun, depth);
    },
  };
}

/** A map that hides nothing, so that its frames can be scored. */
const clearSky = (): DataTexture =>
  Object.assign(new DataTexture(new Uint8Array(4 * 256 ** 2).fill(255), 256, 256), { needsUpdate: true });

function farShade(
  stage: Stage,
  options: Options,
  { sun = plainSun(stage), perPixel = false, clouds = false } = {},
): Shadows {
  const shade = createFarShade(stage.renderer, options);
  if (clouds)
    shade.setClouds({ texture: clearSky(), origin: [0, 0], extent: [8000, 8000], height: 5000, repeat: true });
  shade.attach(sun.light);
  if (perPixel) for (const material of Object.values(stage.materials)) shade.configure(material, { perPixel });
  return {
    ...sun,
    shade,
    add({ tiles }) {
      for (const tile of tiles) shade.write(tile);
    },
  };
}

export function sunLight(stage: Stage, sizes: Sizes, tuning = TUNED): Shadows {
  SunLight.registerNode(SunLightNode);
  const light = new SunLight();
  cast(stage, light, sizes, tuning);
  spareHiddenPixels(stage);
  light.shadow.camera.far = REACH;
  return {
    light,
    update(towardSun) {
      light.position.copy(towardSun);
      const { left, right, far } = light.shadow.getCamera(0);
      light.shadow.normalBias = (tuning.normalBias * (right - left)) / sizes.map;
      light.shadow.bias = -tuning.bias / far;
    },
  };
}

export function cascades(
  stage: Stage,
  sizes: Sizes,
  { inTurns = false, coarse = false } = {},
  tuning = TUNED,
): Shadows {
  const { light, update } = plainSun(stage);
  cast(stage, light, sizes, tuning);
  spareHiddenPixels(stage);
  if (coarse) light.shadow.camera.layers.set(COARSE_LAYER);
  const node = new CSMShadowNode(light, {
    cascades: CASCADES,
    maxFar: REACH,
    lightMargin: REACH,
    mode: 'custom',
    customSplitsCallback: (_count, _near, _far, breaks) => breaks.push(...tuning.splits),
  });
  light.shadow.shadowNode = node;
  return {
    light,
    add(landscape) {
      if (coarse) stage.addMeshes(landscape.coarse, COARSE_LAYER);
    },
    update(towardSun, frame) {
      update(towardSun, frame);
      // These exist only after the first render.
      for (const [index, { shadow }] of (node.lights as DirectionalLight[]).entries()) {
        const { camera } = shadow;
        const width = camera.right - camera.left;
        camera.far = REACH + width;
        camera.updateProjectionMatrix();
        shadow.normalBias = (tuning.normalBias * width) / sizes.map;
        shadow.bias = -tuning.bias / camera.far;
        shadow.autoUpdate = !inTurns;
        shadow.needsUpdate = index === frame % CASCADES;
      }
    },
  };
}

export interface Contender {
  label: string;
  setUp(stage: Stage, sizes: Sizes): Shadows;
  /** Frames after which its work repeats. Default 1. */
  period?: number;
}

/** By the names that `--only` takes. */
export const CONTENDERS = {
  none: { label: 'No shadows', setUp: plainSun },
  control: { label: 'No shadows, again (the noise)', setUp: plainSun },
  'far-shade': { label: '**far-shade**', setUp: (stage, { atlas }) => farShade(stage, atlas) },
  'near-map': {
    label: 'far-shade and one near map',
    setUp: (stage, sizes) => farShade(stage, sizes.atlas, { sun: nearMap(stage, sizes) }),
  },
  'per-pixel': {
    label: 'far-shade, marched for each pixel',
    setUp: (stage, { atlas }) => farShade(stage, atlas, { perPixel: true }),
  },
  clouds: {
    label: 'far-shade with a cloud map',
    setUp: (stage, { atlas }) => farShade(stage, atlas, { clouds: true }),
  },
  'no-sweep': {
    label: 'far-shade, `sweep: false` (270 m)',
    setUp: (stage, { atlas }) => farShade(stage, { ...atlas, sweep: false }),
  },
  sunlight: { label: '`SunLight`, 2 × 2048²', setUp: sunLight },
  csm: { label: '`CSMShadowNode`, 4 × 2048²', setUp: cascades },
  turns: {
    label: 'Cascades in turns',
    setUp: (stage, sizes) => cascades(stage, sizes, { inTurns: true }),
    period: CASCADES,
  },
  coarse: { label: 'Cascades, coarser casters', setUp: (stage, sizes) => cascades(stage, sizes, { coarse: true }) },
  'coarse-turns': {
    label: 'Cascades, coarser casters, in turns',
    setUp: (stage, sizes) => cascades(stage, sizes, { inTurns: true, coarse: true }),
    period: CASCADES,
  },
} satisfies Record<string, Contender>;

export type Name = keyof typeof CONTENDERS;
export const contender = (name: Name): Contender => CONTENDERS[name];
