import type { Material, Node, NodeBuilder, NodeMaterial, Object3D, Renderer } from 'three/webgpu';
import { WeakList } from './weak-list.js';

/** The methods of a node material that a hook may stand in for, during one build. */
export type Overrides = Partial<Pick<NodeMaterial, 'setupDiffuseColor' | 'setupLightingModel'>>;
export type BuildHook = (material: NodeMaterial, source: Material, builder: NodeBuilder) => Overrides | undefined;

const hooked = new WeakMap<Renderer, Set<BuildHook>>();

function overriding(material: NodeMaterial, overrides: Overrides, build: () => void): void {
  const originals = Object.keys(overrides).map((name) => [name, material[name as keyof Overrides]] as const);
  const define = (methods: Iterable<readonly [string, unknown]>): void => {
    for (const [name, value] of methods)
      Object.defineProperty(material, name, { value, writable: true, configurable: true });
  };
  define(Object.entries(overrides));
  try {
    build();
  } finally {
    // Deleting them instead would slow down every later read of the material's properties.
    define(originals);
  }
}

/**
 * Calls a hook whenever the renderer builds a shader. Every material, classic or not, passes through `fromMaterial`
 * then, and only then. A node set on the material instead would make three.js refresh each object in every frame.
 */
export function onBuild(renderer: Renderer, hook: BuildHook): () => void {
  const hooks = hooked.get(renderer) ?? new Set();
  if (!hooked.has(renderer)) {
    hooked.set(renderer, hooks);
    hookLibrary(renderer, hooks);
  }
  hooks.add(hook);
  return () => void hooks.delete(hook);
}

function hookLibrary({ library }: Renderer, hooks: Set<BuildHook>): void {
  const fromMaterial = library.fromMaterial.bind(library);
  library.fromMaterial = (source) => {
    const material = fromMaterial(source) as NodeMaterial | null;
    if (!material || hooks.size === 0) return material;
    const build = (builder: NodeBuilder, [first, ...rest] = [...hooks]): void => {
      if (first) overriding(material, first(material, source, builder) ?? {}, () => build(builder, rest));
      else material.build(builder);
    };
    return Object.create(material, { build: { value: build } });
  };
}

/** Knows where three.js keeps what it built with one far shade, and makes it build that again. */
export class ShaderCaches {
  readonly scenes = new WeakList<Object3D>();
  /** A context node's version is part of the cache key of every shader built under it. */
  readonly contexts = new WeakList<Node>();

  constructor(private readonly renderer: Renderer) {}

  rebuild(): void {
    this.contexts.add(this.renderer.contextNode);
    for (const context of this.contexts.all()) context.needsUpdate = true;
    this.rerecordBundles();
  }

  /** A recorded bundle keeps its pipelines and bind groups until it is told otherwise. */
  rerecordBundles(): void {
    for (const scene of this.scenes.all()) {
      scene.traverse((object) => {
        if ('isBundleGroup' in object) Object.assign(object, { needsUpdate: true });
      });
    }
  }
}
