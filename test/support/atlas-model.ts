// What the atlas should hold, worked out texel by texel from the rules alone.
import { device } from './gpu.js';
import { both } from './terrain.js';

const edges = ({ originX, originZ, size }) => [originX, originZ, originX + both(size)[0], originZ + both(size)[1]];

function sample(tile, x, z) {
  const [[sizeX, sizeZ], [cellsX, cellsZ]] = [both(tile.size), both(tile.cells)];
  const [u, v] = [((x - tile.originX) * cellsX) / sizeX, ((z - tile.originZ) * cellsZ) / sizeZ];
  if (u < 0 || v < 0 || u > cellsX || v > cellsZ) return Number.NaN;
  let sum = 0;
  for (const i of [Math.floor(u), Math.floor(u) + 1]) {
    for (const j of [Math.floor(v), Math.floor(v) + 1]) {
      const weight = (1 - Math.abs(u - i)) * (1 - Math.abs(v - j));
      if (weight > 1e-9) sum += weight * tile.heights[j * (cellsX + 1) + i];
    }
  }
  return sum;
}

export class AtlasModel {
  tiles = [];

  write(tile) {
    this.tiles = [...this.tiles.filter((other) => `${edges(other)}` !== `${edges(tile)}`), tile];
  }

  erase(area) {
    const outer = area && edges(area);
    const inside = (inner) =>
      inner[0] >= outer[0] && inner[1] >= outer[1] && inner[2] <= outer[2] && inner[3] <= outer[3];
    this.tiles = area ? this.tiles.filter((tile) => !inside(edges(tile))) : [];
  }

  groundAt(x, z) {
    let best = { height: Number.NaN, cellArea: Infinity };
    for (const tile of this.tiles) {
      const height = sample(tile, x, z);
      const cellArea = (both(tile.size)[0] * both(tile.size)[1]) / (both(tile.cells)[0] * both(tile.cells)[1]);
      if (!Number.isNaN(height) && cellArea <= best.cellArea) best = { height, cellArea };
    }
    return best.height;
  }

  coverAt(x, z) {
    let cover = 0;
    for (const { canopies = [] } of this.tiles) {
      for (const tree of canopies)
        cover = Math.max(
          cover,
          (tree.strength ?? 1) * (1 - ((x - tree.x) ** 2 + (z - tree.z) ** 2) / (2.2 * tree.r ** 2)),
        );
    }
    return cover;
  }
}

/** Every texel of `shade.texture`, with the place in the world that it stands for. */
export async function readAtlas(shade) {
  const { cells, levels, heightFloor, heightStep } = shade.options;
  const buffer = device.createBuffer({
    size: 4 * cells * cells * levels,
    usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
  });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture: shade.texture }, { buffer, bytesPerRow: 4 * cells, rowsPerImage: cells }, [
    cells,
    cells,
    levels,
  ]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  const words = new Uint32Array(buffer.getMappedRange().slice(0));
  buffer.destroy();
  return shade.stats.levels.flatMap(({ originX, originZ, cellSize }, level) =>
    Array.from({ length: cells * cells }, (_, index) => {
      const [i, j] = [originX / cellSize + (index % cells), originZ / cellSize + Math.floor(index / cells)];
      const word = words[(level * cells + (j & (cells - 1))) * cells + (i & (cells - 1))];
      const ground = word >>> 13 ? heightFloor + ((word >>> 13) - 1) * heightStep : Number.NaN;
      return { level, x: i * cellSize, z: j * cellSize, ground, cover: (word & 255) / 255 };
    }),
  );
}

/** The texels that are not as the model says: by more than half a step, and a little for 32-bit floats. */
export async function mismatches(shade, model) {
  return (await readAtlas(shade))
    .map((texel) => ({
      ...texel,
      expected: model.groundAt(texel.x, texel.z),
      expectedCover: texel.level ? texel.cover : model.coverAt(texel.x, texel.z),
    }))
    .filter(
      ({ ground, expected, cover, expectedCover }) =>
        !(Object.is(ground, expected) || Math.abs(ground - expected) <= 0.65 * shade.options.heightStep) ||
        Math.abs(cover - expectedCover) > 1 / 255,
    )
    .slice(0, 3);
}
