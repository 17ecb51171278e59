import {
  cameraPosition,
  positionWorld,
  reflector,
  screenSize,
  screenUV,
  smoothstep,
  texture,
  time,
  vec2,
  vec3,
} from 'three/tsl';
import { type Camera, Mesh, MeshBasicNodeMaterial, PlaneGeometry, type Texture } from 'three/webgpu';
import { LAYERS } from './batch.js';
import { VIEW_DISTANCE } from './detail.js';
import type { Sky } from './sky.js';

/**
 * What the lakes reflect: the scene as `mirrored` sees it, or without a camera only the sky.
 * The water's own colour, and the shade on it, belong to the ground beneath.
 */
export function lakeMesh(grain: Texture, sky: Sky, mirrored?: Camera): Mesh {
  const material = new MeshBasicNodeMaterial({ transparent: true, depthWrite: false });
  const lake = new Mesh(new PlaneGeometry(2 * VIEW_DISTANCE, 2 * VIEW_DISTANCE, 16, 16), material);
  lake.rotation.x = -Math.PI / 2;

  const { xz } = positionWorld;
  const ripple = (metres: number, speed: number) => texture(grain, xz.add(time.mul(speed)).div(metres)).yz.sub(0.5).xy;
  const breeze = smoothstep(0.5, 0.75, texture(grain, xz.div(vec2(5200, 2100))).x);
  const sight = positionWorld.sub(cameraPosition).normalize();
  // Ripples bend the picture less at a grazing angle, so the far shore still meets its reflection.
  const ripples = ripple(40, 0.4).add(ripple(170, -0.7)).mul(breeze.mul(0.25).add(0.1)).mul(sight.y.abs().min(0.2));
  material.opacityNode = sight.y.abs().oneMinus().pow(3.5).mul(0.8).add(0.06);

  if (mirrored) {
    const mirror = reflector({ resolutionScale: 0.5, bounces: false });
    // Read a little low, or the far shore would be lined with the sky that the mirror's camera sees beneath it.
    mirror.uvNode = screenUV
      .flipX()
      .add(ripples.mul(vec2(0.4, 1.6)))
      .add(vec2(0, 2.5).div(screenSize));
    const { layers } = mirror.reflector.getVirtualCamera(mirrored);
    layers.disable(LAYERS.view);
    layers.enable(LAYERS.mirror);
    lake.add(mirror.target);
    material.colorNode = mirror.rgb;
  } else {
    material.colorNode = sky.colorToward(vec3(sight.x, sight.y.negate().add(ripples.y).add(0.25), sight.z)).mul(0.6);
  }
  return lake;
}
