import type { CameraComponent, Entity, LightComponent, Mat4, Material, Texture } from 'playcanvas';
import type { EngineShade } from '../adapters/types.js';

export interface PlayCanvasClasses {
  light: Entity | LightComponent;
  camera: Entity | CameraComponent;
  material: Material;
  texture: Texture;
  matrix: Mat4;
}

export type PlayCanvasFarShade = EngineShade<PlayCanvasClasses>;
