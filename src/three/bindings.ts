import { renderGroup, texture, uniform, vec4 } from 'three/tsl';
import {
  type Camera,
  ExternalTexture,
  NearestFilter,
  type Node,
  type NodeBuilder,
  type NodeFrame,
  type Object3D,
  RedIntegerFormat,
  UnsignedIntType,
  UnsignedShortType,
  Vector4,
} from 'three/webgpu';
import type { FarShade } from '../index.js';
import { FarShadeParams as P } from '../shaders.generated.js';
import { LibraryCall } from './library-call.js';
import type { ShaderCaches } from './shaders.js';

/** What three.js knows of one object in one render. */
interface RenderObject {
  scene: Object3D;
  camera: Camera;
  context: { viewportValue: Vector4 };
}

/** Decides, for all objects with one shader, which need their bindings refreshed. */
interface Observer {
  renderObjects: WeakMap<RenderObject, unknown>;
  needsRefresh(renderObject: RenderObject, frame: NodeFrame): number;
}

/** `pixels` is the area of the render's viewport. */
export type RenderListener = (scene: Object3D, camera: Camera, pixels: number, frame: NodeFrame) => void;

/** Nearest filters, so that three.js binds no sampler. */
function wrap(source: GPUTexture, properties: object): ExternalTexture {
  const filters = { minFilter: NearestFilter, magFilter: NearestFilter, generateMipmaps: false };
  return Object.assign(new ExternalTexture(source), filters, properties);
}

const LAYERS = { isArrayTexture: true, format: RedIntegerFormat, type: UnsignedIntType };
/** three.js binds 16-bit unorm as `unfilterable-float`, which takes a map of any format without a new pipeline. */
const ANY_FLOAT = { type: UnsignedShortType, normalized: true };

/** The core's textures and parameters as nodes, kept up to date once a render. */
export class NodeBindings {
  readonly atlas;
  readonly light;
  readonly clouds;
  readonly params: Node;
  readonly beforeRender = new Set<RenderListener>();
  disposed = false;
  hadClouds = false;
  /** In the render group, beside the camera's matrices, where they cost an object nothing. */
  private readonly vectors: Vector4[];
  private readonly observed = new WeakSet<Observer>();
  private renderId = -1;
  private cloudSwaps = 0;

  constructor(
    private readonly core: FarShade,
    readonly caches: ShaderCaches,
  ) {
    const { atlas, light, clouds, values } = core.bindings;
    this.atlas = texture(wrap(atlas, LAYERS));
    this.light = texture(wrap(light, LAYERS));
    this.clouds = texture(wrap(clouds, ANY_FLOAT));
    const vectors = Array.from({ length: P.WORDS / 4 }, (_, index) => new Vector4().fromArray(values, 4 * index));
    // As constants, the options let the compiler drop the ways of marching that they do not choose.
    const constants = vectors.splice(P.cells / 4).map((vector) => vec4(vector));
    const uniforms = vectors.map((vector) => uniform(vector).setGroup(renderGroup));
    this.vectors = vectors;
    this.params = new LibraryCall('farShadeParams', null, [
      new LibraryCall('array', null, [...uniforms, ...constants]),
    ]);
  }

  /**
   * Hooks the shader being built. Its observer is the only thing that three.js asks before it decides to skip a still
   * object's textures; a node's own update comes too late to swap the cloud map.
   */
  watch(builder: NodeBuilder): void {
    const { observer } = builder as unknown as { observer: Observer | null };
    if (!observer || this.observed.has(observer)) return;
    this.observed.add(observer);
    this.caches.contexts.add(builder.renderer.contextNode);
    const needsRefresh = observer.needsRefresh.bind(observer);
    let { cloudSwaps } = this;
    observer.needsRefresh = (renderObject, frame) => {
      if (frame.renderId !== this.renderId) this.refresh(renderObject, frame);
      if (cloudSwaps !== this.cloudSwaps) {
        cloudSwaps = this.cloudSwaps;
        observer.renderObjects = new WeakMap();
      }
      return needsRefresh(renderObject, frame);
    };
  }

  /** Binds the core's cloud map, if that has changed. */
  swapClouds(): void {
    const bound = this.clouds.value as ExternalTexture;
    if (bound.sourceTexture === this.core.bindings.clouds) return;
    this.clouds.value = wrap(this.core.bindings.clouds, ANY_FLOAT);
    bound.dispose();
    this.cloudSwaps++;
    this.caches.rerecordBundles();
  }

  dispose(): void {
    this.disposed = true;
    for (const node of [this.atlas, this.light, this.clouds]) node.value.dispose();
  }

  private refresh({ scene, camera, context }: RenderObject, frame: NodeFrame): void {
    this.renderId = frame.renderId;
    if (this.disposed) return;
    this.caches.scenes.add(scene);
    const { width, height } = context.viewportValue;
    for (const listener of this.beforeRender) listener(scene, camera, width * height, frame);
    const { values } = this.core.bindings;
    for (let index = 0; index < this.vectors.length; index++) this.vectors[index].fromArray(values, 4 * index);
  }
}
