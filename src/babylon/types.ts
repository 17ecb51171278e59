import type { Camera } from '@babylonjs/core/Cameras/camera.js';
import type { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { ShaderMaterial } from '@babylonjs/core/Materials/shaderMaterial.js';
import type { ThinTexture } from '@babylonjs/core/Materials/Textures/thinTexture.js';
import type { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { EngineShade } from '../adapters/types.js';

export interface BabylonClasses {
  light: DirectionalLight;
  camera: Camera;
  material: Material;
  texture: ThinTexture;
  matrix: Matrix;
}

export interface BabylonFarShade extends EngineShade<BabylonClasses> {
  /** Supplies the bindings of `termsWgsl` to a material of the host's. Returns a function that stops doing so. */
  bind(material: ShaderMaterial): () => void;
}
