// A consumer with no engine installed. Each expected error shows that a type has not decayed to `any`.
import { createFarShade, type Tile } from 'far-shade';
import { readHeightmap } from 'far-shade/heightmaps';
import { createPlace } from 'far-shade/maps';

export async function use(device: GPUDevice, tile: Tile): Promise<[Float32Array, GPUBindGroup]> {
  const shade = createFarShade(device, { cells: 256 });
  shade.write(tile);
  // @ts-expect-error
  createFarShade({});
  // @ts-expect-error
  createFarShade(device, { cell: 256 });
  // @ts-expect-error
  readHeightmap(1);
  // @ts-expect-error
  createPlace({ latitude: 1 });
  return [(await shade.probe([0, 0, 0])).hill, shade.bindings.group];
}
