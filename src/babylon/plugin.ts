import type { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { Material } from '@babylonjs/core/Materials/material.js';
import type { MaterialDefines } from '@babylonjs/core/Materials/materialDefines.js';
import { MaterialPluginBase } from '@babylonjs/core/Materials/materialPluginBase.js';
import { MaterialPluginEvent } from '@babylonjs/core/Materials/materialPluginEvent.js';
import { ShaderLanguage } from '@babylonjs/core/Materials/shaderLanguage.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import type { IObserver } from '@babylonjs/core/Misc/observable.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Attachment } from '../adapters/attachment.js';
import type { Resources } from './resources.js';
import { customCode } from './shader.js';
import type { BabylonClasses } from './types.js';
import { countVaryings } from './varyings.js';

const NAME = 'FarShade';

interface Shading {
  attachment: Attachment<BabylonClasses>;
  resources: Resources;
  /** Those drawn with shade. They may have left the scene by the time that their shaders must go. */
  meshes: Map<AbstractMesh, IObserver>;
}

const shadings = new WeakMap<Scene, Shading>();

/** Babylon.js tells shaders apart by their defines alone, so each position expression gets a number. */
const positions: string[] = [];
const turnNames: string[] = [];

/** Goes by names, since importing the classes would put both in every bundle. */
function isStandardOrPbr(prototype: Material | null): boolean {
  const name = prototype?.getClassName?.();
  if (name === 'StandardMaterial' || name === 'PBRBaseMaterial') return true;
  return name !== undefined && isStandardOrPbr(Object.getPrototypeOf(prototype));
}

const takesPlugin = (material: Material): boolean =>
  isStandardOrPbr(material) && material.shaderLanguage === ShaderLanguage.WGSL;

export function obstacle(material: Material): string | undefined {
  if (!isStandardOrPbr(material)) return `it is a ${material.getClassName()}, not a Standard or PBR material`;
  if (!takesPlugin(material)) return 'it is compiled from GLSL, not WGSL';
  const { _unlit, _disableLighting } = material as { _unlit?: boolean; _disableLighting?: boolean };
  return _unlit || _disableLighting ? 'it is unlit' : undefined;
}

/** A plugin cannot be taken off its material, so it adds no code while its scene has no far shade attached. */
class FarShadePlugin extends MaterialPluginBase {
  constructor(material: Material) {
    const defines = {
      FAR_SHADE: false,
      FAR_SHADE_PER_PIXEL: false,
      FAR_SHADE_OWN_POSITION: false,
      FAR_SHADE_ONE_TAP: false,
      FAR_SHADE_PLACE: 0,
    };
    // Last, to see what the host's plugins have made of the position and the defines.
    super(material, NAME, Number.MAX_SAFE_INTEGER, defines);
    this.doNotSerialize = true;
    this.registerForExtraEvents = true;
    this._enable(true);
  }

  private get shading(): Shading | undefined {
    return shadings.get(this._material.getScene());
  }

  override getClassName(): string {
    return 'FarShadePlugin';
  }

  override isCompatible(language: ShaderLanguage): boolean {
    return language === ShaderLanguage.WGSL;
  }

  override getCustomCode(stage: string): Record<string, string> {
    return customCode(stage, this.shading?.attachment.optionsOf(this._material).position);
  }

  override prepareDefines(defines: MaterialDefines, scene: Scene, mesh: AbstractMesh): void {
    if (!defines.isDirty) return;
    const { shading } = this;
    const { enabled = false, perPixel, position, hasOneTap } = shading?.attachment.optionsOf(this._material) ?? {};
    if (position && !positions.includes(position)) positions.push(position);
    const { maxInterStageShaderVariables } = (scene.getEngine() as WebGPUEngine)._device.limits;
    const shaded = enabled && !obstacle(this._material);
    defines.FAR_SHADE = shaded;
    const isCrowded = countVaryings(defines) + (position ? 2 : 1) > maxInterStageShaderVariables;
    defines.FAR_SHADE_PER_PIXEL = shaded && (perPixel || isCrowded);
    defines.FAR_SHADE_ONE_TAP = shaded && hasOneTap;
    defines.FAR_SHADE_OWN_POSITION = Boolean(position);
    defines.FAR_SHADE_PLACE = position ? positions.indexOf(position) : 0;
    if (shaded && shading?.meshes.has(mesh) === false) {
      const { meshes } = shading;
      meshes.set(
        mesh,
        mesh.onDisposeObservable.add(() => meshes.delete(mesh)),
      );
    }
  }

  override hardBindForSubMesh(_buffer: unknown, _scene: Scene, _engine: unknown, subMesh: SubMesh): void {
    const { shading } = this;
    if (!shading) return;
    shading.resources.bindToMesh();
    // Uniforms and not defines, so that another light can take over without a rebuild.
    const { lightSources } = subMesh.getEffectiveMesh();
    for (let index = 0; index < lightSources.length; index++) {
      turnNames[index] ??= `farShadeTurn${index}`;
      subMesh.effect?.setFloat(turnNames[index], shading.attachment.turns.get(lightSources[index]) ?? 1);
    }
  }

  override bindForSubMesh(_buffer: unknown, _scene: Scene, _engine: unknown, subMesh: SubMesh): void {
    if (subMesh.effect) this.shading?.resources.bindToMaterial(subMesh.effect);
  }
}

/** Shades a scene's materials, present and future, until the returned function is called. */
export function shadeMaterials(scene: Scene, attachment: Attachment<BabylonClasses>, resources: Resources): () => void {
  const meshes: Shading['meshes'] = new Map();
  shadings.set(scene, { attachment, resources, meshes });
  const equip = (material: Material | null | undefined): void => {
    if (material?.getScene() === scene && takesPlugin(material) && !material.pluginManager?.getPlugin(NAME))
      new FarShadePlugin(material);
  };
  let newest: Material | undefined;
  const equipListed = (): void => {
    if (scene.materials.at(-1) !== newest) scene.materials.forEach(equip);
    newest = scene.materials.at(-1);
  };
  equipListed();
  for (const mesh of scene.meshes) equip(mesh.material);
  // Marking materials dirty would miss frozen ones, and would let the old shader draw until the new one is ready.
  scene.resetDrawCache();
  const observers = [
    Material.OnEventObservable.add(equip, MaterialPluginEvent.Created),
    // An asset container's materials can be older than this call. The scene tells of them on a timer, a frame too late.
    scene.onNewMaterialAddedObservable.add(equip),
    scene.onBeforeActiveMeshesEvaluationObservable.add(equipListed),
  ];
  return () => {
    shadings.delete(scene);
    for (const observer of observers) observer.remove();
    for (const [mesh, observer] of meshes) {
      observer.remove();
      mesh.resetDrawCache();
    }
  };
}
