import type { Clouds, FarShade } from '../index.js';

/** How `attach` treats one material. */
export interface MaterialOptions {
  /** `false` leaves the material as it is. Default `true`. */
  enabled?: boolean;
  /** Marches for each pixel, for a mesh much coarser than the atlas. Default `false`. */
  perPixel?: boolean;
  /** A WGSL expression for the scene position to shade, evaluated at the end of the vertex stage. `null` clears it. */
  position?: string | null;
}

export interface AttachOptions<Camera> {
  /** The camera to follow, or `null` to leave `setCamera` to the host. Default: the main camera. */
  camera?: Camera | null;
  /** Where every material is shaded, for a curved world. See `MaterialOptions`. */
  position?: string;
}

type Frame = Parameters<FarShade['setFrame']>[0];

/** An engine's own classes. */
export interface Classes {
  light: object;
  camera: object;
  material: object;
  texture: object;
  matrix: object;
}

/** A layer of cloud whose map may be an engine's texture, with u along +x and v along +z. */
export interface EngineClouds<Texture> extends Omit<Clouds, 'texture'> {
  texture: Texture | GPUTexture;
}

export interface EngineShade<Own extends Classes> extends FarShade {
  /**
   * Dims this light by hill, canopy and cloud, and ambient light by sky, in every lit material. It follows the light and
   * the camera, and uploads in each frame. Of several, the brightest that is up is shaded. Returns a function that detaches.
   */
  attach(sunLight: Own['light'], options?: AttachOptions<Own['camera']>): () => void;
  /** Changes how `attach` shades one material. Options left out keep their values. Throws if it cannot be shaded. */
  configure(material: Own['material'], options?: MaterialOptions): void;
  /** Sets the cloud layer, or removes it. The sky is clear while the texture loads, and after the host destroys it. */
  setClouds(clouds: EngineClouds<Own['texture']> | null): void;
  /** Sets the affine matrix from the scene to terrain metres. */
  setFrame(sceneToTerrain: Own['matrix'] | Frame): void;
}

/** What `adapt` needs of an engine. */
export interface Engine<Own extends Classes> {
  /** What one far shade at a time may be attached to. */
  scene: object;
  /** Throws unless this is a directional light. */
  checkLight(light: Own['light']): void;
  isCamera(camera: Own['camera']): boolean;
  isTexture(texture: Own['texture']): boolean;
  isMaterial(material: Own['material']): boolean;
  /** Why a material cannot be shaded, if it cannot. */
  obstacle(material: Own['material']): string | undefined;
  towardSun(light: Own['light']): Point;
  /** In any unit; 0 for a light that is off. */
  brightness(light: Own['light']): number;
  /** What the engine's renderer knows a light by. */
  keyOf(light: Own['light']): object;
  /** Where a camera is; without one, the main camera, if there is any. */
  eye(camera: Own['camera'] | undefined): Point | undefined;
  elements(matrix: Own['matrix'] | Frame): Frame;
  /** Nothing while the texture has no pixels. */
  gpuTexture(texture: Own['texture']): GPUTexture | undefined;
  /** Submits what the engine has encoded. */
  submit(): void;
  /** Hands the parameters, where they have changed, and the cloud map to the engine. */
  send(values: Float32Array | undefined, clouds: GPUTexture | undefined): void;
  /** Calls `frame` once before each frame is drawn, until the returned function is called. */
  hook(frame: () => void): () => void;
  /** Rebuilds one material's shaders, after its options have changed. */
  refresh(material: Own['material']): void;
  /** Frees what the adapter made in the engine. */
  release(): void;
}

export interface Point {
  x: number;
  y: number;
  z: number;
}
