import { renderGroup, uniform } from 'three/tsl';
import { Matrix4, type Renderer, Vector2 } from 'three/webgpu';
import { aliveCheck } from '../checks.js';
import { createFarShade as createCore, type FarShade, type Options } from '../index.js';
import { Attachment } from './attachment.js';
import { NodeBindings } from './bindings.js';
import { cloudSetter } from './clouds.js';
import { Materials } from './materials.js';
import { readPosition, ShadeNodes } from './nodes.js';
import { deviceOf } from './renderer.js';
import { onBuild, ShaderCaches } from './shaders.js';
import type { ThreeFarShade, UniformKnobs } from './types.js';
import { ObjectWriter } from './write-object.js';

/** The core reads `value` from whatever object a knob is. */
function knobsToUniforms({ knobs }: FarShade): UniformKnobs {
  for (const [name, { value }] of Object.entries(knobs)) {
    const node = typeof value === 'number' ? uniform(value) : uniform(new Vector2(value.x, value.y));
    Object.assign(knobs, { [name]: node.setGroup(renderGroup) });
  }
  return knobs as UniformKnobs;
}

/** Makes a far shade on the device of an initialised `WebGPURenderer`. */
export function createFarShade(renderer: Renderer, options?: Options): ThreeFarShade {
  const core = createCore(deviceOf(renderer), options);
  const { setFrame, upload, dispose } = core;
  const sceneToTerrain = new Matrix4();
  const caches = new ShaderCaches(renderer);
  const bindings = new NodeBindings(core, caches);
  const nodes = new ShadeNodes(bindings);
  const materials = new Materials(renderer, nodes);
  const setClouds = cloudSetter(renderer, core, bindings);
  const attachment = new Attachment(renderer, core, nodes, sceneToTerrain);
  const objects = new ObjectWriter(renderer, core, sceneToTerrain);

  const unhook = onBuild(renderer, (material, source, builder) => {
    const choice = materials.of(source);
    if (!choice.enabled) return undefined;
    return choice.albedo
      ? materials.albedoOverrides(material, choice)
      : attachment.overrides(material, choice, builder);
  });

  const checkAlive = aliveCheck(() => bindings.disposed);

  const additions: Omit<ThreeFarShade, keyof FarShade> & Partial<ThreeFarShade> = {
    attach(light, attachOptions = {}) {
      checkAlive('attach');
      return attachment.attach(light, attachOptions);
    },
    apply(material, position) {
      checkAlive('apply');
      materials.apply(material, position);
    },
    configure(material, materialOptions) {
      checkAlive('configure');
      materials.configure(material, materialOptions);
    },
    shadeNode(position) {
      checkAlive('shadeNode');
      return nodes.albedo(readPosition(position));
    },
    terms(position) {
      checkAlive('terms');
      return nodes.terms(readPosition(position));
    },
    viewNode(name, position) {
      checkAlive('viewNode');
      return nodes.view(name, readPosition(position));
    },
    writeObject(object, writeOptions = {}) {
      checkAlive('writeObject');
      return objects.write(object, writeOptions);
    },
    setClouds(clouds) {
      checkAlive('setClouds');
      setClouds(clouds);
    },
    setFrame(matrix) {
      setFrame(matrix);
      sceneToTerrain.fromArray('length' in matrix ? matrix : matrix.elements);
    },
    upload(encoder) {
      const worked = upload(encoder);
      objects.uploaded(encoder === undefined);
      return worked;
    },
    dispose() {
      if (bindings.disposed) return;
      dispose();
      unhook();
      attachment.dispose();
      objects.dispose();
      bindings.dispose();
      caches.rebuild();
    },
    knobs: knobsToUniforms(core),
  };
  // Added to the core's own object, whose getters a copy would freeze.
  return Object.assign(core, additions) as ThreeFarShade;
}
