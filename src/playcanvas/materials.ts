import {
  type GraphicsDevice,
  type Material,
  SHADERLANGUAGE_WGSL,
  ShaderChunks,
  ShaderPass,
  StandardMaterial,
  type StandardMaterialOptions,
} from 'playcanvas';
import { describeObstacle } from '../adapters/adapt.js';
import type { Attachment, ShaderOptions } from '../adapters/attachment.js';
import { patches } from './shader.js';
import type { PlayCanvasClasses } from './types.js';

const shadings = new WeakMap<GraphicsDevice, { attachment: Attachment<PlayCanvasClasses> }>();
/** The shading that each material's shaders were built for. */
const builtFor = new WeakMap<Material, unknown>();
const reported = new WeakSet<Material>();
let isWrapped = false;

/** A copy of a material's chunks with the shade in them, or why there can be none. */
function shadedChunks(
  device: GraphicsDevice,
  own: ShaderChunks,
  options: Partial<ShaderOptions>,
): ShaderChunks | string {
  if (!own.useWGSL) return 'its shader chunks are GLSL alone, with no WGSL';
  const chunks = new ShaderChunks().copy(own);
  for (const { chunk, at, code } of patches(options)) {
    const source = chunks.wgsl.get(chunk) ?? ShaderChunks.get(device, SHADERLANGUAGE_WGSL).get(chunk) ?? '';
    if (!at.test(source)) return `its chunk ${chunk} has nothing that matches ${at}`;
    chunks.wgsl.set(chunk, source.replace(at, code));
  }
  return chunks;
}

export function obstacle(device: GraphicsDevice, material: Material): string | undefined {
  if (!(material instanceof StandardMaterial)) return 'it is not a StandardMaterial';
  if (!material.useLighting) return 'it is unlit';
  const chunks = shadedChunks(device, material.shaderChunks, {});
  return typeof chunks === 'string' ? chunks : undefined;
}

function addShade(device: GraphicsDevice, material: StandardMaterial, built: StandardMaterialOptions): void {
  const options = shadings.get(device)?.attachment.optionsOf(material);
  const { litOptions } = built;
  const pass = ShaderPass.get(device).getByIndex(litOptions.pass);
  const isLit = material.useLighting && pass.defines.has('FORWARD_PASS') && !pass.defines.has('PCOUTLINE_PASS');
  if (!options?.enabled || !isLit || material.defines.has('LIT_LIGHTMAP_BAKING')) return;
  const chunks = shadedChunks(device, litOptions.shaderChunks ?? material.shaderChunks, options);
  if (typeof chunks !== 'string') {
    litOptions.shaderChunks = chunks;
  } else if (!reported.has(material)) {
    reported.add(material);
    console.warn(describeObstacle(material, chunks));
  }
}

/**
 * PlayCanvas has no event for a new material, and does not rebuild shaders when a device's chunks change. So two
 * methods are wrapped, once. They change nothing on a device with no far shade attached, and leave no trace on a material.
 */
function wrapStandardMaterial(): void {
  const { prototype } = StandardMaterial;
  const { prepareForRender, getShaderVariant } = prototype;
  prototype.prepareForRender = function (device, scene) {
    const shading = shadings.get(device);
    if (builtFor.get(this) !== shading) {
      builtFor.set(this, shading);
      this.clearVariants();
    }
    prepareForRender.call(this, device, scene);
  };
  prototype.getShaderVariant = function (params) {
    const { onUpdateShader } = this;
    this.onUpdateShader = (given) => {
      const options = onUpdateShader?.call(this, given) ?? given;
      addShade(params.device, this, options);
      return options;
    };
    try {
      return getShaderVariant.call(this, params);
    } finally {
      this.onUpdateShader = onUpdateShader;
    }
  };
}

/** Shades a device's materials, present and future, until the returned function is called. */
export function shadeMaterials(device: GraphicsDevice, attachment: Attachment<PlayCanvasClasses>): () => void {
  if (!isWrapped) wrapStandardMaterial();
  isWrapped = true;
  shadings.set(device, { attachment });
  return () => shadings.delete(device);
}
