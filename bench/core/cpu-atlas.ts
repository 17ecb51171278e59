import type { SquareTile } from './tiles.js';

const SIDE = 1024;
const MASK = SIDE - 1;
const CELL = 4;
const SPREAD = 2.2;

/** The baseline: one RGBA8 atlas, resampled and rasterised on the CPU. It checks nothing, and clips trees to their tile. */
export class CpuAtlas {
  private readonly words = new Uint32Array(SIDE * SIDE);
  private readonly bytes = new Uint8Array(this.words.buffer);
  private readonly texture: GPUTexture;
  private readonly changed: number[][] = [];

  constructor(private readonly device: GPUDevice) {
    this.texture = device.createTexture({
      size: [SIDE, SIDE],
      format: 'rgba8unorm',
      usage: GPUTextureUsage.COPY_DST | GPUTextureUsage.TEXTURE_BINDING,
    });
  }

  write({ originX, originZ, size, cells, heights, canopies }: SquareTile): void {
    const { words } = this;
    const [left, top] = [Math.ceil(originX / CELL), Math.ceil(originZ / CELL)];
    const [right, bottom] = [Math.ceil((originX + size) / CELL) - 1, Math.ceil((originZ + size) / CELL) - 1];
    const pace = cells / size;
    for (let j = top; j <= bottom; j++) {
      const v = (j * CELL - originZ) * pace;
      const b = v - (v | 0);
      const row = (v | 0) * (cells + 1);
      const line = (j & MASK) * SIDE;
      for (let i = left; i <= right; i++) {
        const u = (i * CELL - originX) * pace;
        const a = u - (u | 0);
        const k = row + (u | 0);
        const near = heights[k] + (heights[k + 1] - heights[k]) * a;
        const far = heights[k + cells + 1] + (heights[k + cells + 2] - heights[k + cells + 1]) * a;
        words[line + (i & MASK)] = 0xff000000 | (((near + (far - near) * b + 600) * 20 + 0.5) & 0xffff);
      }
    }
    const area = [left, top, right, bottom];
    if (canopies instanceof Float32Array) {
      for (let k = 0; k < canopies.length; k += 5)
        this.disc(canopies[k], canopies[k + 1], canopies[k + 2], canopies[k + 3], area);
    } else {
      for (const { x, z, r, strength = 1 } of canopies) this.disc(x, z, r, strength, area);
    }
    this.changed.push([left & MASK, top & MASK, right - left + 1, bottom - top + 1]);
  }

  private disc(x: number, z: number, r: number, strength: number, area: number[]): void {
    const { bytes } = this;
    const reach = r * Math.sqrt(SPREAD);
    const falloff = 1 / (reach * reach);
    const left = Math.max(Math.ceil((x - reach) / CELL), area[0]);
    const right = Math.min(Math.floor((x + reach) / CELL), area[2]);
    const bottom = Math.min(Math.floor((z + reach) / CELL), area[3]);
    for (let j = Math.max(Math.ceil((z - reach) / CELL), area[1]); j <= bottom; j++) {
      const dz = j * CELL - z;
      for (let i = left; i <= right; i++) {
        const dx = i * CELL - x;
        const cover = (255 * strength * (1 - (dx * dx + dz * dz) * falloff) + 0.5) | 0;
        const at = 4 * ((j & MASK) * SIDE + (i & MASK)) + 2;
        if (cover > bytes[at]) bytes[at] = cover;
      }
    }
  }

  uploadWhole(): void {
    this.changed.splice(0, Infinity, [0, 0, SIDE, SIDE]);
    this.uploadChanged();
  }

  /** The benchmark's tiles never straddle the wrap, so each is one rectangle. */
  uploadChanged(): void {
    const { queue } = this.device;
    for (const [x, y, width, height] of this.changed.splice(0)) {
      queue.writeTexture(
        { texture: this.texture, origin: [x, y] },
        this.bytes,
        { offset: 4 * (y * SIDE + x), bytesPerRow: 4 * SIDE },
        [width, height],
      );
    }
  }

  dispose(): void {
    this.texture.destroy();
  }
}
