import type { Bindings } from './bindings.js';
import type { Options } from './options.js';

/** A position or a direction: `[x, y, z]` or `{ x, y, z }`. */
export type Vector3Like = ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number };

/** One number for both axes, or `[x, z]`. */
export type Pair = number | readonly [number, number] | readonly number[];

/** A rectangle of ground, in terrain metres: X east, Y up, −Z north. */
export interface Area {
  /** The least x. */
  originX: number;
  /** The least z. */
  originZ: number;
  /** Metres a side. */
  size: Pair;
}

/** A grid of heights, and the trees that come and go with it. */
export interface Tile extends Area {
  /** Cells a side, at most 4096. */
  cells: Pair;
  /** `cells + 1` samples a side, in metres, in rows of constant z. NaN is no data. */
  heights: ArrayLike<number> | BufferHeights | TextureHeights | ImageHeights;
  /** Trees. A typed array holds `x, z, r, strength, height` for each. */
  canopies?: readonly Canopy[] | Float32Array | Float64Array | CanopyGrid | BufferCanopies;
}

/** One tree, in terrain metres. */
export interface Canopy {
  x: number;
  z: number;
  /** The crown's radius. */
  r: number;
  /** Share of light that the crown stops, 0..1. Default 1. */
  strength?: number;
  /** Above the ground. Default `canopyHeight`. */
  height?: number;
}

/** Canopy heights over the tile's rectangle, as lidar surveys give them. */
export interface CanopyGrid {
  /** `cells + 1` samples a side, in metres above the ground. 0 and NaN are open ground. */
  heights: ArrayLike<number>;
  /** Default: the tile's. */
  cells?: Pair;
  /** Share of light that the canopy stops, 0..1. Default 1. */
  strength?: number;
}

/** A stored value `v` means `v × scale + base` metres. */
export interface HeightScale {
  /** Default 1. */
  scale?: number;
  /** Default 0. */
  base?: number;
}

/** 32-bit floats in a buffer with `STORAGE` usage. The next `upload` reads it. */
export interface BufferHeights extends HeightScale {
  buffer: GPUBuffer;
  /** Bytes before the first sample. Default 0. */
  offset?: number;
  /** Bytes from one sample to the next. Default 4. */
  stride?: number;
  /** Bytes from one row to the next. Default: no gap. */
  rowStride?: number;
}

/** How red, green and blue spell a height. */
export type RgbEncoding = 'terrarium' | 'terrain-rgb';

/** A region of a 2D texture with `TEXTURE_BINDING` usage. The next `upload` reads it. */
export interface TextureHeights extends HeightScale {
  texture: GPUTexture;
  /** The first sample's texel. Default `[0, 0]`. */
  origin?: Pair;
  /** Without one, the red channel is the value. */
  encoding?: RgbEncoding;
}

/** An elevation image, decoded on the GPU. `write` copies it, so it may be closed at once. */
export interface ImageHeights extends HeightScale {
  image: ImageBitmap;
  /** The first sample's pixel. Default `[0, 0]`. */
  origin?: Pair;
  encoding: RgbEncoding;
}

/** Trees as five floats each, `x, z, r, strength, height`, in a buffer with `STORAGE` usage. The next `upload` reads it. */
export interface BufferCanopies {
  buffer: GPUBuffer;
  /** Bytes before the first tree. Default 0. */
  offset?: number;
  /** Bytes from one tree to the next. Default 20. */
  stride?: number;
  /** A number, or a `u32` in a `STORAGE` buffer. Default: as many as fit. */
  count?: number | { buffer: GPUBuffer; offset?: number };
  /** The most trees that a count on the GPU can mean. Default: as many as fit. */
  maxCount?: number;
  /** Metres. Larger crowns are shrunk to it; trunks outside the tile are ignored. Default 16. */
  maxRadius?: number;
}

/** A layer of cloud, in terrain metres. */
export interface Clouds {
  /** A 2D float or unorm texture whose red channel is the share of sunlight let through. Rows run along +z. */
  texture: GPUTexture;
  /** The corner of the map with the least x and z. */
  origin: Pair;
  /** Metres that the map spans. */
  extent: Pair;
  /** The layer's altitude. */
  height: number;
  /** Whether the map tiles the sky. Default `false`: beyond it the sky is clear. */
  repeat?: boolean;
}

/** One value for each probed point. */
export interface Probed {
  /** Height of the atlas in terrain metres; NaN where unwritten. */
  ground: Float32Array;
  /** Canopy cover, 0..1. */
  cover: Float32Array;
  /** Share of the sun's disc that terrain leaves visible. */
  hill: Float32Array;
  /** Share of sunlight that trees let through. */
  canopy: Float32Array;
  /** Share of sunlight that clouds let through. */
  cloud: Float32Array;
  /** Share of sky light that terrain leaves to a level surface. */
  sky: Float32Array;
  /** The albedo multiplier, with the knobs. */
  shade: Float32Array;
}

export interface ExposureOptions {
  /** One for each sun. With them the answer is one weighted sum for each point. */
  weights?: ArrayLike<number>;
  /** A number puts every point that many metres above the ground; `true` reads each point's terrain y as that number. */
  aboveGround?: boolean | number;
}

export interface Knob<T> {
  value: T;
}

/** Settings that cost nothing to change. */
export interface Knobs {
  /** How dark `shade` gets, 0..1. */
  strength: Knob<number>;
  /** How dark trees are beside hills, 0..1. */
  canopy: Knob<number>;
  /** `shade` fades in between these distances from the camera, in scene units. */
  near: Knob<{ x: number; y: number }>;
  /** 0 switches all shade off. The march still runs, and no shader is rebuilt. */
  kill: Knob<number>;
  /** The terrain's x and z toward the sun, of length 1. `setSun` writes it. */
  dir: Knob<{ x: number; y: number }>;
  /** Tangent of the sun's elevation. `setSun` writes it. */
  tan: Knob<number>;
  /** Takes `shade` away at dusk, 0..1. `setSun` writes it. */
  fade: Knob<number>;
}

/** The ground that one level holds. */
export interface LevelWindow extends Area {
  size: number;
  /** Metres a texel. */
  cellSize: number;
}

export interface LevelStats extends LevelWindow {
  /** Share of the window that tiles cover, 0..1. Holes inside a tile count as covered. */
  written: number;
}

export interface Stats {
  /** Each level's window, finest first. */
  levels: LevelStats[];
  /** Tiles in the store, tiles waiting for `upload`, and tiles dropped so far to keep within `tileBudget`. */
  tiles: { stored: number; waiting: number; dropped: number };
  /** GPU bytes that the options fix, GPU bytes of the tile store and its work lists, and bytes of tiles in the store. */
  bytes: { fixed: number; store: number; tiles: number };
  /** Tiles taken in, pages rebuilt, levels swept, and pages of sky recomputed by the last `upload`. */
  lastUpload: { tiles: number; pages: number; sweeps: number; skyPages: number };
  /** Why this far shade has stopped working: a lost device, or no GPU memory left. */
  fault: Error | null;
}

/** For an engine that must own the textures it samples. */
export interface Host {
  /** Makes the `atlas` or the `light` texture. The host destroys them, after `dispose`. */
  createTexture(
    descriptor: GPUTextureDescriptor & { size: [number, number, number] },
    name: 'atlas' | 'light',
  ): GPUTexture;
}

export interface FarShade {
  /** Takes a tile, replacing any with the same rectangle. Its arrays may be reused at once. */
  write(tile: Tile): void;
  /** Removes every tile wholly inside an area; without one, all. */
  erase(area?: Area): void;
  /** Removes the tile with exactly this rectangle, if there is one. */
  remove(area: Area): void;
  /** Sets the direction to the sun, in the scene. `fade` overrides the one that `sunFade` gives. */
  setSun(towardSun: Vector3Like, fade?: number): void;
  /** Centres the windows on a scene position. Without it they follow the tiles last written. */
  setCamera(position: Vector3Like): void;
  /** Centres the windows on an area, unless there is a camera. */
  centreOn(area: Area): void;
  /** Sets the affine matrix from the scene to terrain metres: 16 numbers, column-major. */
  setFrame(sceneToTerrain: ArrayLike<number> | { readonly elements: ArrayLike<number> }): void;
  /** Sets the cloud layer, or removes it. Moving it costs no GPU work. */
  setClouds(clouds: Clouds | null): void;
  /**
   * Brings the shade up to date; call it once a frame. Without an encoder it submits by itself; with one, submit that
   * before the next `upload`, `probe`, `exposure` or `dispose`. Returns whether it had GPU work to do.
   */
  upload(encoder?: GPUCommandEncoder): boolean;
  /** Shades scene positions, given as x, y, z triples, as of the last upload. */
  probe(points: ArrayLike<number>): Promise<Probed>;
  /**
   * Sunlight by hill and canopy, 0..1, at `[sun × points + point]`; with weights, a sum for each point.
   * NaN over unwritten ground. `suns` are x, y, z triples toward the sun, or a list of vectors.
   */
  exposure(
    points: ArrayLike<number>,
    suns: ArrayLike<number> | readonly Vector3Like[],
    options?: ExposureOptions,
  ): Promise<Float32Array>;
  /** Calls a listener in the next `upload` and in each that moves a window. Tiles it writes are part of that upload. */
  onWindows(listener: (windows: LevelWindow[]) => void): () => void;
  /** Frees everything that this far shade made. */
  dispose(): void;
  readonly knobs: Knobs;
  readonly options: Readonly<Required<Options>>;
  /** The atlas: `r32uint`, a layer for each level. */
  readonly texture: GPUTexture;
  readonly bindings: Bindings;
  /** The windows as the next `upload` would place them, finest first. */
  readonly windows: LevelWindow[];
  readonly stats: Stats;
  /** Aborts on `dispose`, on a lost device and when GPU memory runs out, with the reason. */
  readonly signal: AbortSignal;
}
