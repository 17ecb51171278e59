import { attribute, ivec2, positionGeometry, texture, textureLoad, vec2, vec3 } from 'three/tsl';
import {
  Box3,
  BufferGeometry,
  DataTexture,
  Float32BufferAttribute,
  FloatType,
  LinearFilter,
  type Node,
  RedFormat,
  Vector2,
  Vector3,
  type WebGPURenderer,
} from 'three/webgpu';
import { heightRange, type Plot, vertexGrid, vertexHeight } from '../land/plot.js';
import { CANOPY_HEIGHT } from '../land/woods.js';
import type { Patch } from './batch.js';

/** Slots a side in the textures. */
const SLOTS = 31;
/** How far a skirt hangs, in cells. It hides the gap between a plot and a coarser neighbour. */
const SKIRT = 3;

/** The shape of the ground: every plot is an instance of one grid, and has a slot in two textures. */
export class Ground {
  static readonly capacity = SLOTS * SLOTS;
  /** A vertex in the world. */
  readonly position: Node<'vec3'>;
  /** The woods' density at a vertex. */
  readonly woods: Node<'float'>;
  /** `Plot.surface` at a pixel. */
  readonly surface: Node<'vec4'>;
  private readonly heights: DataTexture;
  private readonly surfaces: DataTexture;
  private readonly freeSlots = Array.from({ length: Ground.capacity }, (_, slot) => slot);

  constructor(
    private readonly renderer: WebGPURenderer,
    private readonly cells: number,
  ) {
    const [vertices, texels] = [cells + 1, 2 * cells + 1];
    this.heights = new DataTexture(null, SLOTS * vertices, SLOTS * vertices, RedFormat, FloatType);
    this.surfaces = new DataTexture(null, SLOTS * texels, SLOTS * texels);
    this.surfaces.magFilter = this.surfaces.minFilter = LinearFilter;
    for (const slots of [this.heights, this.surfaces]) {
      slots.source.dataReady = false;
      slots.needsUpdate = true;
    }

    const { xy: origin, z: size, w: slot } = attribute<'vec4'>('instance', 'vec4');
    const row = slot.add(0.5).div(SLOTS).floor();
    const corner = vec2(slot.sub(row.mul(SLOTS)), row);
    const height = textureLoad(this.heights, ivec2(corner.mul(vertices).add(positionGeometry.xz))).x;
    const texel = corner.mul(texels).add(positionGeometry.xz.mul(2));
    this.position = positionGeometry.mul(size.div(cells)).add(vec3(origin.x, height, origin.y));
    this.woods = textureLoad(this.surfaces, ivec2(texel)).z;
    const uv = texel.add(0.5).div(SLOTS * texels);
    this.surface = texture(this.surfaces, uv.toVarying());
  }

  /** The grid, in cells, with a vertex at every `step`th. One more ring of vertices is folded down as a skirt. */
  grid(step: number): BufferGeometry {
    const side = this.cells / step + 3;
    const positions: number[] = [];
    const indices: number[] = [];
    for (let j = 0; j < side; j++) {
      for (let i = 0; i < side; i++) {
        const [column, row] = [i, j].map((at) => Math.min(Math.max((at - 1) * step, 0), this.cells));
        const onSkirt = Math.min(i, j) === 0 || Math.max(i, j) === side - 1;
        positions.push(column, onSkirt ? -SKIRT * step : 0, row);
        if (i === 0 || j === 0) continue;
        const [a, b, c, d] = [side + 1, side, 1, 0].map((back) => j * side + i - back);
        indices.push(...((i + j) % 2 ? [a, c, d, d, b, a] : [a, c, b, d, b, c]));
      }
    }
    return new BufferGeometry().setAttribute('position', new Float32BufferAttribute(positions, 3)).setIndex(indices);
  }

  /** Gives the plot a slot. Where it has no data it is drawn at `floor`, in metres. */
  add(plot: Plot, floor: number): Patch {
    const { originX, originZ, size, cells } = plot;
    const slot = this.freeSlots.pop();
    if (slot === undefined) throw new Error(`The ground has room for ${Ground.capacity} plots, and they are taken.`);
    const heights = vertexGrid(plot, vertexHeight).map((height) => (Number.isNaN(height) ? floor : height));
    this.fill(this.heights, slot, heights, cells + 1);
    this.fill(this.surfaces, slot, plot.surface, 2 * cells + 1);
    const [low, high] = heightRange(heights);
    const box = new Box3(
      new Vector3(originX, low, originZ),
      new Vector3(originX + size, high + CANOPY_HEIGHT, originZ + size),
    );
    return { instances: Float32Array.of(originX, originZ, size, slot), box };
  }

  remove({ instances }: Patch): void {
    this.freeSlots.push(instances[3]);
  }

  private fill(slots: DataTexture, slot: number, data: Float32Array | Uint8Array, side: number): void {
    const source = new DataTexture(data, side, side, slots.format as typeof RedFormat, slots.type);
    source.needsUpdate = true;
    const corner = new Vector2(slot % SLOTS, Math.floor(slot / SLOTS)).multiplyScalar(side);
    this.renderer.copyTextureToTexture(source, slots, null, corner);
    source.dispose();
  }
}
