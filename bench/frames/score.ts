import { positionWorld, vec4 } from 'three/tsl';
import { Color, FloatType, NoBlending, NodeMaterial, RenderTarget } from 'three/webgpu';
import { type Grid, sunVector } from '../harness/index.js';
import type { View } from './landscape.js';
import { skyline, sunShare } from './ray-tracer.js';
import { type Stage, SUN_STEP } from './stage.js';

/** Scored pixels in a row and in a column, evenly spread. */
export const SCORED = [96, 54];

/** One picture, with the truth at its scored pixels. */
export interface Shot {
  view: View;
  /** Degrees. */
  azimuth: number;
  elevation: number;
  pixels: number[];
  /** Linear light with nothing in the way, and as ray tracing has it. */
  open: number[];
  traced: number[];
}

const LINEAR = Array.from({ length: 256 }, (_, byte) => new Color().setHex(byte).b);

/** Linear sunlight on the canvas, with the sky's light off, after the sun has moved there over `frames` frames. */
export async function sunlightIn(stage: Stage, shot: Omit<Shot, 'open' | 'traced'>, frames: number): Promise<number[]> {
  const { intensity } = stage.skyLight;
  stage.skyLight.intensity = 0;
  stage.look(shot.view);
  for (let left = frames - 1; left >= 0; left--) stage.frame(shot.azimuth - left * SUN_STEP, shot.elevation);
  stage.skyLight.intensity = intensity;
  const bytes = await stage.canvas.pixels();
  // Green has the same place in RGBA and BGRA.
  return shot.pixels.map((pixel) => LINEAR[bytes[4 * pixel + 1]]);
}

/** The scored pixels that show ground, and where that ground is. */
export async function groundIn(stage: Stage, view: View): Promise<{ pixel: number; x: number; z: number }[]> {
  const { renderer, scene } = stage;
  const { width, height } = stage.canvas;
  const target = new RenderTarget(width, height, { type: FloatType });
  const material = new NodeMaterial();
  material.fragmentNode = vec4(positionWorld, 1);
  material.blending = NoBlending;
  stage.look(view);
  scene.overrideMaterial = material;
  renderer.setRenderTarget(target);
  stage.frame(0, 90);
  renderer.setRenderTarget(null);
  scene.overrideMaterial = null;
  const places = await renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height);
  target.dispose();
  const [across, down] = SCORED;
  return Array.from({ length: across * down }, (_, i) => {
    const column = Math.floor((((i % across) + 0.5) * width) / across);
    const pixel = Math.floor(((Math.floor(i / across) + 0.5) * height) / down) * width + column;
    return { pixel, x: places[4 * pixel], z: places[4 * pixel + 2] };
  }).filter(({ pixel }) => places[4 * pixel + 3] > 0);
}

/** Every view under every sun. `plain` is a stage without shadows or trees. */
export async function traceShots(
  plain: Stage,
  grid: Grid,
  views: View[],
  azimuths: number[],
  elevations: number[],
): Promise<Shot[]> {
  const shots: Shot[] = [];
  const summit = grid.heights.reduce((top, y) => (Number.isNaN(y) ? top : Math.max(top, y)), -Infinity);
  for (const view of views) {
    const ground = await groundIn(plain, view);
    const pixels = ground.map(({ pixel }) => pixel);
    for (const azimuth of azimuths) {
      const [dx, , dz] = sunVector(azimuth, 0);
      const skylines = ground.map(({ x, z }) => skyline(grid, summit, x, z, dx, dz));
      for (const elevation of elevations) {
        const shot = { view, azimuth, elevation, pixels };
        const open = await sunlightIn(plain, shot, 1);
        shots.push({ ...shot, open, traced: open.map((light, i) => light * sunShare(skylines[i], elevation)) });
      }
    }
  }
  return shots;
}

/** Direct sunlight put in the wrong place, either way, in percent of what would fall with nothing in the way. */
export async function errorOf(stage: Stage, shots: Shot[], period: number): Promise<number> {
  let [wrong, all] = [0, 0];
  for (const shot of shots) {
    for (const [i, light] of (await sunlightIn(stage, shot, period)).entries()) {
      wrong += Math.abs(light - shot.traced[i]);
      all += shot.open[i];
    }
  }
  return (100 * wrong) / all;
}
