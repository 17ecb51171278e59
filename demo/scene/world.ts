import { vec4 } from 'three/tsl';
import {
  ACESFilmicToneMapping,
  Color,
  HemisphereLight,
  Matrix4,
  type NodeMaterial,
  NoToneMapping,
  PerspectiveCamera,
  Scene,
  Vector3,
  type WebGPURenderer,
} from 'three/webgpu';
import { DEEPEST, type Land, type Plot } from '../land/plot.js';
import { Balloon } from './balloon.js';
import { daylight } from './daylight.js';
import { type Detail, VIEW_DISTANCE } from './detail.js';
import { lakeMesh } from './lake.js';
import { cloudTexture, grainTexture } from './noise-texture.js';
import { Quadtree } from './quadtree.js';
import { shadeTile } from './shade-tiles.js';
import { NEAR_MAP_REACH, SHADOWS, type ShadowMode, type Shadows } from './shadows.js';
import { Sky } from './sky.js';
import { Terrain } from './terrain.js';

/** Metres a second, along x and z. */
const WIND = [14, 5];
/** The colour that sunlit ground gives to the light it sends back up. */
const BOUNCE = new Color(0.05, 0.045, 0.025);

/** Views of the atlas. They are of the ground, so trees are left out. */
const ATLAS_VIEWS = ['heights', 'cover', 'written', 'levels'] as const;
/** The finished picture, then far-shade's debug views. */
export const VIEWS = ['picture', ...ATLAS_VIEWS, 'hill', 'canopy', 'cloud', 'sky'] as const;

/** What the world shows. Change any of it: the next frame follows. */
export interface Settings {
  land: Land;
  /** Local time. */
  hours: number;
  mode: ShadowMode;
  /** Modes without far-shade always show the picture. */
  view: (typeof VIEWS)[number];
}

export function createCamera(): PerspectiveCamera {
  return new PerspectiveCamera(42, 16 / 9, 3, 2 * VIEW_DISTANCE);
}

/** The whole scene, with no DOM: the page, the benchmark and the pictures all draw this. */
export class World {
  quadtree!: Quadtree;
  shadows!: Shadows;
  private readonly scene = new Scene();
  private readonly sky = new Sky();
  private readonly skyLight = new HemisphereLight();
  private readonly clouds = cloudTexture();
  private readonly balloon = new Balloon();
  private readonly terrain: Terrain;
  private readonly lake: ReturnType<typeof lakeMesh>;
  private readonly materials: NodeMaterial[];
  private shown: Partial<Settings> = {};

  constructor(
    private readonly renderer: WebGPURenderer,
    private readonly detail: Detail,
    private readonly camera: PerspectiveCamera,
    private readonly settings: Settings,
  ) {
    renderer.shadowMap.enabled = true;
    // The world says when a frame begins, so that it can be drawn on demand and outside a browser.
    renderer.frameAutoUpdate = false;
    const grain = grainTexture();
    this.terrain = new Terrain(renderer, detail, grain);
    this.lake = lakeMesh(grain, this.sky, detail.mirror);
    this.scene.add(this.terrain, this.lake, this.balloon, this.sky.dome, this.skyLight);
    this.scene.fogNode = this.sky.haze;
    this.materials = [...Object.values(this.terrain.materials), ...this.balloon.materials];
    this.followSettings();
  }

  /** Call before `render`. Follows the settings, streams plots round the camera, and returns whether any came or went. */
  stream(): boolean {
    this.followSettings();
    this.camera.updateMatrixWorld();
    return this.quadtree.update(this.camera);
  }

  /** Draws one frame. `seconds` moves the clouds and the balloon. */
  render(seconds: number): void {
    const { renderer, camera, shadows } = this;
    const light = daylight(this.settings.hours, this.settings.land.latitude);
    renderer.updateFrame();
    this.sky.update(renderer, light, camera.position);
    this.skyLight.color.copy(light.ambient);
    this.skyLight.groundColor.copy(light.direct).multiply(BOUNCE).lerp(light.ambient, 0.35);
    shadows.light.color.copy(light.direct);
    this.aimLight(light.towardLight);

    this.terrain.update(camera.position, shadows.groundCasts ?? false);
    // The lake follows in steps. A vertex exactly beneath the camera is clipped wrongly on software adapters.
    this.lake.position.copy(camera.position).divideScalar(1000).round().multiplyScalar(1000).addScalar(0.37);
    this.lake.position.setY(this.terrain.lakeLevel.value);
    this.balloon.update(seconds, camera, (x, z) => this.quadtree.heightAt(x, z));
    const origin = WIND.map((speed) => speed * seconds);
    shadows.shade?.setClouds({ texture: this.clouds, origin, extent: 26_000, height: 4600, repeat: true });
    shadows.update?.(camera);
    renderer.render(this.scene, camera);
  }

  private followSettings(): void {
    const { settings, shown } = this;
    if (settings.land !== shown.land) this.setLand(settings.land);
    if (settings.mode !== shown.mode) this.setShadows(settings.mode);
    if (settings.view !== shown.view || settings.mode !== shown.mode) this.setView(settings.view);
    Object.assign(shown, settings);
  }

  private setLand(land: Land): void {
    this.swapPlots([...(this.quadtree?.drawn ?? [])], []);
    this.quadtree = new Quadtree(land, this.detail, (gone, come) => this.swapPlots(gone, come));
    this.lake.visible = land.lakeLevel !== undefined;
    this.terrain.lakeLevel.value = land.lakeLevel ?? 2 * DEEPEST;
  }

  private setShadows(mode: ShadowMode): void {
    this.shadows?.shade?.dispose();
    this.shadows?.light.removeFromParent().dispose();
    this.shadows = SHADOWS[mode]({ renderer: this.renderer, detail: this.detail, materials: this.materials });
    this.scene.add(this.shadows.light);
    this.writePlots(this.quadtree.drawn);
  }

  private setView(view: Settings['view']): void {
    const inside = view === 'picture' ? undefined : this.shadows.shade?.viewNode(view);
    for (const material of this.materials) {
      material.outputNode = inside ? vec4(inside, 1) : null;
      material.visible =
        !inside || material === this.terrain.materials.ground || !ATLAS_VIEWS.some((name) => name === view);
      material.needsUpdate = true;
    }
    this.lake.material.visible = !inside;
    this.renderer.toneMapping = inside ? NoToneMapping : ACESFilmicToneMapping;
  }

  private swapPlots(gone: Plot[], come: Plot[]): void {
    this.terrain.swap(gone, come);
    // Trees are the union over all tiles, so a plot's canopy has to go when its children bring single trees.
    for (const { originX, originZ, size } of gone) this.shadows.shade?.remove({ originX, originZ, size });
    this.writePlots(come);
  }

  private writePlots(plots: Iterable<Plot>): void {
    for (const plot of plots) this.shadows.shade?.write(shadeTile(plot, this.quadtree.land.lakeLevel));
  }

  /** Centres the near shadow map ahead of the camera, on a whole texel so that its shadows do not crawl. */
  private aimLight(towardLight: Vector3): void {
    const { light } = this.shadows;
    const lightFrame = new Matrix4().lookAt(towardLight, new Vector3(), light.up);
    const texel = (2 * NEAR_MAP_REACH) / this.detail.shadowMap;
    const centre = this.camera.localToWorld(light.target.position.set(0, 0, -0.6 * NEAR_MAP_REACH));
    centre.applyMatrix4(lightFrame.clone().transpose()).divideScalar(texel).round();
    centre.multiplyScalar(texel).applyMatrix4(lightFrame);
    light.position.copy(centre).addScaledVector(towardLight, 1000);
    light.target.updateMatrixWorld();
  }
}
