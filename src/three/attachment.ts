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
import type { Overrides } from './shaders.js';
import type { AttachOptions, Position } from './types.js';

interface Attached {
  light: DirectionalLight;
  camera: Camera | null | undefined;
}

/** The sine of the sun's angular radius. */
const DISC = 0.0047;
const [spare, toward, up] = [new Vector3(), new Vector3(), new Vector3()];

const rootOf = (object: Object3D): Object3D => (object.parent ? rootOf(object.parent) : object);

const shinesIn = (object: Object3D | null, scene: Object3D): boolean =>
  object?.visible === true && (object === scene || shinesIn(object.parent, scene));

function towardLight({ matrixWorld, target }: DirectionalLight, toward: Vector3): Vector3 {
  toward.setFromMatrixPosition(matrixWorld);
  // A SunLight has no target, and shines at the origin.
  return (target ? toward.sub(spare.setFromMatrixPosition(target.matrixWorld)) : toward).normalize();
}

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
    nodes.bindings.beforeRender.add((scene, camera, pixels, frame) => {
      const leader = this.takeTurns(scene);
      if (!leader) return;
      this.main.see(scene, camera, pixels, frame);
      this.follow(leader);
    });
  }

  attach(light: Light, options: AttachOptions): () => void {
    if (!isSunlike(light)) refuse('light', 'a DirectionalLight or a SunLight', light);
    const { camera, position, ...rest } = object('options', options);
    for (const name of Object.keys(rest)) refuse('options', 'only camera, position', name);
    if (camera !== undefined && camera !== null && !camera.isCamera) refuse('camera', 'a Camera or null', camera);
    if (this.lights.size > 0 && readPosition(position) !== this.position)
      refuse('position', 'the same node as for the lights already attached', position);

    if (!this.renderer.lighting.createNode([light]).getBuiltinLights().includes(light)) {
      throw new Error(
        'far-shade: renderer.lighting batches this light with others, so it cannot be shaded alone. ' +
          'Make it an instance of a subclass of DirectionalLight, or set its castShadow.',
      );
    }

    const scene = rootOf(light);
    const stale = readPosition(position) !== this.position || !this.scenes.has(scene);
    const entry = { light, camera };
    this.lights.add(entry);
    if (scene !== light) this.scenes.add(scene);
    this.position = position;
    this.attached.value = 1;
    this.nodes.bindings.caches.scenes.add(scene);
    if (stale) this.nodes.bindings.caches.rebuild();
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
    const scene = builder.scene as Object3D;
    if ([...this.lights].some(({ light }) => rootOf(light) === scene || shining.includes(light)))
      this.scenes.add(scene);
    if (!this.scenes.has(scene) || !isLit(material)) return undefined;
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
    this.attached.value = Math.min(this.lights.size, 1);
    queueMicrotask(() => {
      const lit = [...this.lights].map(({ light }) => rootOf(light));
      const left = [...this.scenes].filter((scene) => !lit.includes(scene));
      for (const scene of left) this.scenes.delete(scene);
      if (left.length > 0) this.nodes.bindings.caches.rebuild();
    });
  }

  /** Chooses the scene's brightest light that is up. The others get no shade, but set with the horizon. */
  private takeTurns(scene: Object3D): Attached | undefined {
    const { elements } = this.sceneToTerrain;
    up.set(elements[1], elements[5], elements[9]).normalize();
    let leader: Attached | undefined;
    let best = -1;
    for (const entry of this.lights) {
      const { light } = entry;
      const risen = MathUtils.smoothstep(towardLight(light, toward).dot(up), -DISC, DISC);
      this.of(light).value.set(0, MathUtils.lerp(1, risen, this.core.knobs.kill.value));
      const { r, g, b } = light.color;
      const brightness = shinesIn(light, scene) ? (r + g + b) * light.intensity * risen : -1;
      if (leader && !(brightness > best)) continue;
      leader = entry;
      best = brightness;
    }
    if (leader) this.of(leader.light).value.x = 1;
    return leader;
  }

  private follow(leader: Attached): void {
    const { core } = this;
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
