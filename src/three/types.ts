import type {
  Camera,
  DirectionalLight,
  Light,
  Material,
  Matrix4,
  Node,
  Object3D,
  Texture,
  UniformNode,
  Vector2,
} from 'three/webgpu';
import type { Area, Clouds, FarShade, Knobs } from '../index.js';
import type { View } from '../views/index.js';

/** For the code that all engines share. */
export interface ThreeClasses {
  light: DirectionalLight;
  camera: Camera;
  material: Material;
  texture: Texture;
  matrix: Matrix4;
}

/** A position in the scene, as the vertex stage can work it out. The default is `positionWorld`. */
export type Position = Node<'vec3'>;

/** Shares of light, 0..1, as `probe` gives them. No knob changes them. */
export type Terms = Record<'hill' | 'canopy' | 'cloud' | 'sky', Node<'float'>>;

/** The knobs, each a uniform that any node graph can read. */
export type UniformKnobs = {
  readonly [Name in keyof Knobs]: Knobs[Name]['value'] extends number
    ? UniformNode<'float', number>
    : UniformNode<'vec2', Vector2>;
};

export interface AttachOptions {
  /** The camera that the windows follow; `null` leaves them to `setCamera`. Default: the one with the largest view. */
  camera?: Camera | null;
  /** Where every material is shaded, for a curved world. */
  position?: Position;
}

export interface MaterialOptions {
  /** `false` leaves the material unshaded. Default `true`. */
  enabled?: boolean;
  /** Marches for each pixel, for a mesh much coarser than the atlas. Default `false`. */
  perPixel?: boolean;
  /** Where the material is shaded; `null` goes back to the default. */
  position?: Position | null;
}

export interface WriteObjectOptions {
  /** Metres between samples. Default: the finest level's, doubled until 2048 cells span the object. */
  cellSize?: number;
}

export interface ThreeClouds extends Omit<Clouds, 'texture'> {
  /** Red is the share of sunlight let through. A three.js texture's u runs along +x and its v along +z. */
  texture: Texture | GPUTexture;
}

export interface ThreeFarShade extends FarShade {
  /**
   * Shades every lit material in the light's scene: this light by hills, trees and clouds, and ambient light by `sky`.
   * It follows the light and the camera, and uploads by itself. Returns a function that detaches it.
   */
  attach(light: Light, options?: AttachOptions): () => void;
  /** Multiplies one material's albedo by `shade`. `attach` leaves such a material alone. */
  apply(material: Material, position?: Position): void;
  /** Changes how `attach` or `apply` shades one material. Options left out keep their values. */
  configure(material: Material, options: MaterialOptions): void;
  /** The albedo multiplier, 0..1, marched in the vertex stage. */
  shadeNode(position?: Position): Node<'float'>;
  /** The terms one by one, marched in the vertex stage. */
  terms(position?: Position): Terms;
  /** The colour of a debug view, worked out for each pixel. */
  viewNode(name: View, position?: Position): Node<'vec3'>;
  /** Writes an object's visible meshes, seen from above, as one tile. Returns its rectangle, for `remove`. */
  writeObject(object: Object3D, options?: WriteObjectOptions): Area;
  setClouds(clouds: ThreeClouds | null): void;
  readonly knobs: UniformKnobs;
}
