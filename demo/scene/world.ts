import { BasicShadowFilter, pass, vec4 } from 'three/tsl';
import {
  ACESFilmicToneMapping,
  Color,
  DirectionalLight,
  HemisphereLight,
  type Mesh,
  type NodeMaterial,
  NoToneMapping,
  PerspectiveCamera,
  RenderPipeline,
  Scene,
  type WebGPURenderer,
} from 'three/webgpu';
import type { Land, Plot } from '../land/plot.js';
import { Balloon } from './balloon.js';
import { LAYERS } from './batch.js';
import { daylight } from './daylight.js';
import { type Detail, VIEW_DISTANCE } from './detail.js';
import { lakeMesh } from './lake.js';
import { aimLight } from './near-map.js';
import { cloudTexture, grainTexture } from './noise-texture.js';
import { Quadtree } from './quadtree.js';
import { shadeTile } from './shade-tiles.js';
import { SHADOWS, type ShadowMode, type Shadows } from './shadows.js';
import { Sky } from './sky.js';
import { smoothEdges } from './smooth-edges.js';
import { Terrain } from './terrain.js';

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
  const camera = new PerspectiveCamera(42, 16 / 9, 3, 2 * VIEW_DISTANCE);
  camera.layers.enable(LAYERS.view);
  return camera;
}

/** The whole scene, with no DOM: the page, the benchmark and the pictures all draw this. */
export class World {
  quadtree!: Quadtree;
  shadows!: Shadows;
  private light!: DirectionalLight;
  private readonly scene = new Scene();
  private readonly sky = new Sky();
  private readonly skyLight = new HemisphereLight();
  private readonly clouds = cloudTexture();
  private readonly balloon = new Balloon();
  private readonly pipeline: RenderPipeline;
  private readonly terrain: Terrain;
  private readonly lake: Mesh;
  private readonly materials: NodeMaterial[];
  private seconds = 0;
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
    this.lake = lakeMesh(grain, this.sky, detail.mirror ? camera : undefined);
    this.scene.add(this.terrain, this.lake, this.balloon, this.sky.dome, this.skyLight);
    this.scene.fogNode = this.sky.haze;
    this.pipeline = new RenderPipeline(renderer, smoothEdges(pass(this.scene, camera).getTextureNode()));
    this.materials = [...Object.values(this.terrain.materials), ...this.balloon.materials];
    this.followSettings();
  }

  /** Call before `render`. Follows the settings, streams plots round the camera, and returns whether any came or went. */
  stream(): boolean {
    this.followSettings();
    this.camera.updateMatrixWorld();
    return this.quadtree.update(this.camera);
  }

  /** Draws one frame. `seconds` moves the clouds, the ripples and the balloon. */
  render(seconds: number): void {
    const { renderer, camera, shadows } = this;
    const light = daylight(this.settings.hours, this.settings.land.latitude);
    renderer.updateFrame(seconds - this.seconds);
    this.seconds = seconds;
    this.sky.update(renderer, light, camera.position);
    this.skyLight.color.copy(light.ambient);
    this.skyLight.groundColor.copy(light.direct).multiply(BOUNCE).lerp(light.ambient, 0.35);
    this.light.color.copy(light.direct);
    aimLight(this.light, light.towardLight, camera);

    this.terrain.update(camera.position, shadows.groundCasts ?? false);
    // The lake follows in steps. A vertex exactly beneath the camera is clipped wrongly on software adapters.
    this.lake.position.copy(camera.position).divideScalar(1000).round().multiplyScalar(1000).addScalar(0.37);
    this.lake.position.setY(this.terrain.lakeLevel.value);
    this.balloon.update(seconds, camera, (x, z) => this.quadtree.heightAt(x, z));
    this.light.shadow.needsUpdate = true;
    shadows.update?.(seconds);
    this.pipeline.render();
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
    this.terrain.lakeLevel.value = land.lakeLevel;
  }

  private setShadows(mode: ShadowMode): void {
    this.shadows?.shade?.dispose();
    this.shadows?.dispose?.();
    this.light?.removeFromParent().dispose();
    this.light = new DirectionalLight();
    this.light.shadow.mapSize.setScalar(this.detail.shadowMap);
    this.light.shadow.camera.layers.enable(LAYERS.shadow);
    // One filtered lookup, where the default takes five.
    Object.assign(this.light.shadow, { filterNode: BasicShadowFilter });
    // Left to itself, three.js would draw the maps again for the lakes' mirror.
    this.light.shadow.autoUpdate = false;
    this.scene.add(this.light);
    const { renderer, camera, light, materials, clouds, detail } = this;
    this.shadows = SHADOWS[mode]({ renderer, camera, light, materials, clouds, detail });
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
    this.lake.visible = !inside;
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
}
