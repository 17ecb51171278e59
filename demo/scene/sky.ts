import { SkyMesh, type SkyNode, sky } from 'three/addons/objects/SkyMesh.js';
import {
  cameraPosition,
  luminance,
  mix,
  mx_cell_noise_float,
  output,
  positionWorld,
  smoothstep,
  texture,
  uniform,
  uv,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import {
  HalfFloatType,
  type Node,
  NodeMaterial,
  QuadMesh,
  RenderTarget,
  Vector2,
  Vector3,
  type WebGPURenderer,
} from 'three/webgpu';
import type { Daylight } from './daylight.js';
import { VIEW_DISTANCE } from './detail.js';

/** Light lost to haze in a metre of air at the valley floor, for red, green and blue. */
const HAZE = vec3(2.6e-5, 3.5e-5, 5.2e-5);

/** three.js's sky with a moon and stars added, and the haze that fades far ground into it. */
export class Sky {
  readonly dome = new SkyMesh();
  /** For `scene.fogNode`. */
  readonly haze: Node<'vec4'>;
  private readonly gain = uniform(1);
  private readonly night = uniform(0);
  private readonly ambient = uniform(new Vector3());
  private readonly towardMoon = uniform(new Vector3());
  private readonly towardSun = uniform(new Vector3());
  private readonly sunBearing = uniform(new Vector2());
  /** The cloudless sky by the cosine of the bearing from the sun and the sine of the altitude: one lookup a pixel. */
  private readonly panorama = new RenderTarget(128, 64, { type: HalfFloatType, depthBuffer: false });
  private readonly painter = new QuadMesh(new NodeMaterial());

  constructor() {
    const sight = positionWorld.sub(cameraPosition);
    const direction = sight.normalize();

    const clouded = this.tuned(this.dome.skyNode);
    clouded.cloudCoverage.value = 0.38;
    clouded.cloudScale.value = 0.0005;
    clouded.cloudDensity.value = 0.45;
    const horizon = smoothstep(0, 0.05, direction.y);
    const above = this.exposed(clouded, direction).add(this.moonAndStars(direction));
    this.dome.material.colorNode = mix(this.colorToward(direction), above, horizon);
    // The dome stands just beyond the last ridge. Pinned to the far plane, it breaks at some headings.
    this.dome.material.vertexNode = null;
    this.dome.scale.setScalar(2.2 * VIEW_DISTANCE);
    // Drawn last, the sky is computed only where no mountain hides it.
    this.dome.renderOrder = 1;

    const cosine = uv().x.mul(2).sub(1);
    const along = this.sunBearing
      .mul(cosine)
      .add(vec2(this.sunBearing.y, this.sunBearing.x.negate()).mul(cosine.pow2().oneMinus().sqrt()));
    const level = along.mul(uv().y.pow2().oneMinus().sqrt());
    const around = vec3(level.x, uv().y, level.y);
    const clear = this.tuned(sky(around));
    clear.cloudCoverage.value = clear.showSunDisc.value = 0;
    (this.painter.material as NodeMaterial).fragmentNode = vec4(this.exposed(clear, around), 1);

    const distance = sight.length();
    const thinning = positionWorld.y.add(cameraPosition.y).sub(2400).max(0).div(-3600).exp();
    const lastRidge = smoothstep(0.7 * VIEW_DISTANCE, VIEW_DISTANCE, sight.xz.length()).oneMinus();
    const clearness = HAZE.mul(distance.mul(thinning).negate()).exp();
    // Near air is lit by the whole sky, and is blue. Only far air takes the glow of the horizon behind it.
    const air = mix(this.ambient.mul(0.32), this.colorToward(direction), smoothstep(-3000, VIEW_DISTANCE, distance));
    const hazed = output.rgb.mul(clearness).add(air.mul(clearness.oneMinus()));
    this.haze = vec4(mix(air, hazed, lastRidge), output.a);
  }

  /** The cloudless sky's colour. Below the horizon it is the horizon's. */
  colorToward(direction: Node<'vec3'>): Node<'vec3'> {
    const cosine = direction.xz.add(1e-6).normalize().dot(this.sunBearing);
    return texture(this.panorama.texture, vec2(cosine.mul(0.5).add(0.5), direction.y.max(0.035)), 0).rgb;
  }

  update(renderer: WebGPURenderer, light: Daylight, eye: Vector3): void {
    this.dome.position.copy(eye);
    this.towardSun.value.copy(light.towardSun);
    this.sunBearing.value.set(light.towardSun.x, light.towardSun.z).normalize();
    this.towardMoon.value.copy(light.towardMoon);
    this.ambient.value.setFromColor(light.ambient);
    this.gain.value = light.skyGain;
    this.night.value = light.night;
    renderer.setRenderTarget(this.panorama);
    this.painter.render(renderer);
    renderer.setRenderTarget(null);
  }

  private tuned(model: SkyNode): SkyNode {
    model.sunPosition = this.towardSun;
    model.rayleigh.value = 2;
    model.mieCoefficient.value = 0.004;
    return model;
  }

  /** The model goes black at sunset and blinding round the sun: this adds twilight and rolls off the glare. */
  private exposed(model: SkyNode, direction: Node<'vec3'>): Node<'vec3'> {
    const sunward = direction.dot(this.towardSun).mul(0.5).add(0.5).pow(4);
    const day = model.rgb.mul(this.gain).mul(sunward.mul(-0.62).add(1)).mul(this.night.oneMinus());
    const low = direction.y.max(0).oneMinus().pow(5);
    const twilight = this.ambient.mul(mix(vec3(0.04, 0.065, 0.09), vec3(0.26, 0.24, 0.22), low));
    const afterglow = smoothstep(-0.2, -0.03, this.towardSun.y).mul(smoothstep(0, 0.35, this.towardSun.y).oneMinus());
    const glow = mix(vec3(0.15, 0.06, 0.03), vec3(1.1, 0.38, 0.04), sunward).mul(low.mul(low).mul(afterglow));
    return day.div(luminance(day).mul(0.6).min(30).add(1)).add(twilight).add(glow);
  }

  private moonAndStars(direction: Node<'vec3'>): Node<'vec3'> {
    const fromMoon = direction.distance(this.towardMoon);
    const disc = smoothstep(0.0095, 0.0108, fromMoon).oneMinus().mul(this.night.mul(2).add(0.4));
    const halo = fromMoon.mul(-14).exp().mul(0.09);
    const grid = direction.mul(260);
    const brightness = mx_cell_noise_float(grid).sub(0.975).max(0).mul(40).pow(4);
    const star = smoothstep(0.1, 0.36, grid.fract().sub(0.5).length()).oneMinus().mul(brightness);
    return vec3(0.95, 0.97, 1).mul(disc.add(halo.add(star).mul(this.night)));
  }
}
