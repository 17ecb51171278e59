import { renderGroup, uniform } from 'three/tsl';
import {
  type Camera,
  type DirectionalLight,
  type Light,
  type LightingModel,
  type LightsNode,
  MathUtils,
  type Matrix4,
  type NodeBuilder,
  type NodeMaterial,
  type Object3D,
  type Renderer,
  type UniformNode,
  Vector2,
  Vector3,
} from 'three/webgpu';
import { object, refuse } from '../checks.js';
import type { FarShade } from '../index.js';
import { isSunlike, shadeLighting, type Turns } from './lighting.js';
import { MainCamera } from './main-camera.js';
import { type Choice, isLit } from './materials.js';
import { readPosition, type ShadeNodes } from './nodes.js';
import { type Overrides, rebuildShaders } from './renderer.js';
import type { AttachOptions, Position } from './types.js';

interface Attached {
  light: DirectionalLight;
  camera: Camera | null | undefined;
}

/** The sine of the sun's angular radius. */
const DISC = 0.0047;

const rootOf = (object: Object3D): Object3D => (object.parent ? rootOf(object.parent) : object);

function towardLight({ matrixWorld, target }: DirectionalLight, toward: Vector3): Vector3 {
  toward.setFromMatrixPosition(matrixWorld);
  // A SunLight has no target, and shines at the origin.
  return (target ? toward.sub(spare.setFromMatrixPosition(target.matrixWorld)) : toward).normalize();
}

const [spare, toward, up] = [new Vector3(), new Vector3(), new Vector3()];

/** The attached lights: which materials they shade, and which of them the shade follows. */
export class Attachment implements Turns {
  readonly attached = uniform(0).setGroup(renderGroup);
  private readonly lights = new Set<Attached>();
  private readonly turns = new WeakMap<Light, UniformNode<'vec2', Vector2>>();
  /** The scenes whose shaders have been told to take the shade. */
  private readonly scenes = new Set<Object3D>();
  private readonly main = new MainCamera();
  private position: Position | undefined;

  constructor(
    private readonly renderer: Renderer,
    private readonly core: FarShade,
    private readonly nodes: ShadeNodes,
    private readonly sceneToTerrain: Matrix4,
  ) {
    nodes.bindings.beforeRender.add((camera, pixels, frame) => {
      if (this.lights.size === 0) return;
      this.main.see(camera, pixels, frame);
      this.follow();
    });
  }

  attach(light: Light, options: AttachOptions): () => void {
    if (!isSunlike(light)) refuse('light', 'a DirectionalLight or a SunLight', light);
    const { camera, position, ...rest } = object('options', options);
    for (const name of Object.keys(rest)) refuse('options', 'only camera, position', name);
    if (camera !== undefined && camera !== null && !camera.isCamera) refuse('camera', 'a Camera or null', camera);
    if (this.lights.size > 0 && readPosition(position) !== this.position)
      refuse('position', 'the same node as for the lights already attached', position);

    const scene = rootOf(light);
    const stale = readPosition(position) !== this.position || !this.scenes.has(scene);
    const entry = { light, camera };
    this.lights.add(entry);
    this.scenes.add(scene);
    this.position = position;
    this.attached.value = 1;
    if (stale) rebuildShaders(this.renderer, this.scenes);
    return () => this.detach(entry);
  }

  of(light: Light): UniformNode<'vec2', Vector2> {
    const turn = this.turns.get(light) ?? uniform(new Vector2(0, 1)).setGroup(renderGroup);
    this.turns.set(light, turn);
    return turn;
  }

  overrides(material: NodeMaterial, { position, perPixel }: Choice, builder: NodeBuilder): Overrides | undefined {
    const shining = (material.lightsNode ?? (builder as { lightsNode?: LightsNode }).lightsNode)?.getLights() ?? [];
    // A hidden light shines on nothing, but its scene keeps the sky's shade.
    const reached =
      this.scenes.has(builder.scene as Object3D) ||
      [...this.lights].some(({ light }) => rootOf(light) === builder.scene || shining.includes(light));
    if (!reached || !isLit(material)) return undefined;
    const setupLightingModel: (builder: NodeBuilder) => LightingModel = material.setupLightingModel.bind(material);
    const { bindings } = this.nodes;
    return {
      setupLightingModel: () => {
        const model = setupLightingModel(builder);
        if (model) shadeLighting(model, bindings, this.nodes.march(position ?? this.position, perPixel), this);
        return model;
      },
    };
  }

  dispose(): void {
    this.lights.clear();
    this.scenes.clear();
  }

  /** The picture changes at once. Shaders are rebuilt a moment later, unless another light has taken over by then. */
  private detach(entry: Attached): void {
    if (!this.lights.delete(entry)) return;
    this.of(entry.light).value.set(0, 1);
    if (this.lights.size > 0) return;
    this.attached.value = 0;
    queueMicrotask(() => {
      if (this.lights.size > 0 || this.scenes.size === 0) return;
      rebuildShaders(this.renderer, [...this.scenes, ...this.nodes.bindings.scenes]);
      this.scenes.clear();
    });
  }

  /** Shades for the brightest light that is up. The others get no shade, but set with the horizon. */
  private follow(): void {
    const { core } = this;
    const { elements } = this.sceneToTerrain;
    up.set(elements[1], elements[5], elements[9]).normalize();
    let leader: Attached | undefined;
    let best = -1;
    for (const entry of this.lights) {
      const { color, intensity, visible } = entry.light;
      const risen = MathUtils.smoothstep(towardLight(entry.light, toward).dot(up), -DISC, DISC);
      this.of(entry.light).value.set(0, MathUtils.lerp(1, risen, core.knobs.kill.value));
      const brightness = visible ? (color.r + color.g + color.b) * intensity * risen : 0;
      if (leader && !(brightness > best)) continue;
      leader = entry;
      best = brightness;
    }
    if (!leader) return;
    this.of(leader.light).value.x = 1;
    // This runs inside a render, which a light on top of its target or a NaN camera must not break.
    if (towardLight(leader.light, toward).lengthSq() > 0) core.setSun(toward);
    const camera = leader.camera === undefined ? this.main.camera : leader.camera;
    if (camera) {
      if (leader.camera) camera.updateWorldMatrix(true, false);
      if (Number.isFinite(spare.setFromMatrixPosition(camera.matrixWorld).lengthSq())) core.setCamera(spare);
    }
    core.upload();
  }
}
