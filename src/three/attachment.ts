import { renderGroup, uniform } from 'three/tsl';
import {
  type DirectionalLight,
  type Light,
  type LightingModel,
  type LightsNode,
  type Matrix4,
  type NodeBuilder,
  type NodeMaterial,
  type Object3D,
  type Renderer,
  type UniformNode,
  Vector2,
  Vector3,
} from 'three/webgpu';
import { checkTypes } from '../adapters/adapt.js';
import { type Attached, Attachment as Lights, SHADED } from '../adapters/attachment.js';
import { FARTHEST, refuse } from '../checks.js';
import type { FarShade } from '../index.js';
import { isSunlike, shadeLighting, type Turns } from './lighting.js';
import { MainCamera } from './main-camera.js';
import { type Choice, isLit } from './materials.js';
import { readPosition, type ShadeNodes } from './nodes.js';
import type { Overrides } from './shaders.js';
import type { AttachOptions, Position, ThreeClasses } from './types.js';

const [spare, up] = [new Vector3(), new Vector3()];

const rootOf = (object: Object3D): Object3D => (object.parent ? rootOf(object.parent) : object);

const shinesIn = (object: Object3D | null, scene: Object3D): boolean =>
  object?.visible === true && (object === scene || shinesIn(object.parent, scene));

function towardSun({ matrixWorld, target }: DirectionalLight): Vector3 {
  const toward = new Vector3().setFromMatrixPosition(matrixWorld);
  // A SunLight has no target, and shines at the origin.
  return target ? toward.sub(spare.setFromMatrixPosition(target.matrixWorld)) : toward;
}

/** The attached lights: which materials they shade, and which of them the shade follows. */
export class Attachment implements Turns {
  readonly attached = uniform(0).setGroup(renderGroup);
  private readonly rota = new Lights<ThreeClasses>();
  private readonly lights = this.rota.lights;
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
      if (this.lights.size === 0) return;
      this.main.see(scene, camera, pixels, frame);
      this.follow(scene);
    });
  }

  attach(light: Light, options: AttachOptions): () => void {
    if (!isSunlike(light)) refuse('light', 'a DirectionalLight or a SunLight', light);
    checkTypes(options, { camera: 'object', position: 'object' });
    const { camera, position } = options;
    if (camera && !camera.isCamera) refuse('camera', 'a Camera or null', camera);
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
    const scene = builder.scene as Object3D;
    const lights = [...this.lights].map(({ light }) => light);
    // A hidden light shines on nothing, but its scene keeps the sky's shade.
    if (lights.some((light) => rootOf(light) === scene)) this.scenes.add(scene);
    const shining = (material.lightsNode ?? (builder as { lightsNode?: LightsNode }).lightsNode)?.getLights() ?? [];
    const reached = this.scenes.has(scene) || lights.some((light) => shining.includes(light));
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
  private detach(entry: Attached<ThreeClasses>): void {
    if (!this.lights.delete(entry)) return;
    this.of(entry.light).value.set(0, 1);
    this.attached.value = Math.min(this.lights.size, 1);
    queueMicrotask(() => {
      const lit = [...this.lights].map(({ light }) => rootOf(light));
      const left = [...this.scenes].filter((scene) => !lit.includes(scene));
      for (const scene of left) this.scenes.delete(scene);
      if (left.length > 0 || lit.length === 0) this.nodes.bindings.caches.rebuild();
    });
  }

  /** This runs inside a render, which a light on top of its target or a NaN camera must not break. */
  private follow(scene: Object3D): void {
    const { core, rota } = this;
    const { elements } = this.sceneToTerrain;
    up.set(elements[1], elements[5], elements[9]).normalize().toArray(rota.up);
    const brightness = (light: Light): number =>
      shinesIn(light, scene) ? (light.color.r + light.color.g + light.color.b) * light.intensity : -1;
    const leader = rota.takeTurns({ towardSun, brightness, keyOf: (light) => light }, core.knobs.kill.value);
    for (const { light } of this.lights) {
      const turn = rota.turns.get(light) ?? 1;
      this.of(light).value.set(turn === SHADED ? 1 : 0, Math.max(turn, 0));
    }
    if (leader) {
      core.setSun(leader.toward);
      leader.camera?.updateWorldMatrix(true, false);
      const camera = leader.camera === undefined ? this.main.camera : leader.camera;
      if (camera && spare.setFromMatrixPosition(camera.matrixWorld).length() <= FARTHEST) core.setCamera(spare);
    }
    core.upload();
  }
}
