// Scores the built package's `sky` against the exact skyline, on the real terrains beside the checkout.
import { importEntry, openDevice } from '../../shared/tools/product.mjs';
import { horizonAngle, loadGrid, seededRandom, surfacePoints, tilesOf } from '../../shared/tools/terrain.mjs';

const LIMIT = 0.015;
const AZIMUTHS = 32;
const CASES = [
  ['pozo-4m', {}, 2000],
  ['tyrol-5m', { cellSize: 5 }, 2500],
  ['big-butte-30m', { cellSize: 30 }, 15000],
  ['davos-30m', { cellSize: 30 }, 15000],
  ['davos-30m', {}, 20000],
];

const { createFarShade } = await importEntry('.');
const device = await openDevice();
let failed = false;
for (const [name, options, radius] of CASES) {
  const grid = loadGrid(`../shared/data/dem/${name}.f32`);
  const points = surfacePoints(grid, 1500, radius, seededRandom(2)).map(({ position }) => position);
  const shade = createFarShade(device, options);
  shade.setCamera([((grid.width - 1) * grid.cellSize) / 2, 0, ((grid.height - 1) * grid.cellSize) / 2]);
  for (const tile of tilesOf(grid)) shade.write(tile);
  while (shade.upload());
  const { sky } = await shade.probe(points.flat());
  shade.dispose();

  let error = 0;
  for (const [index, point] of points.entries()) {
    let truth = 0;
    for (let turn = 0; turn < AZIMUTHS; turn++) {
      truth += Math.cos(Math.max(0, horizonAngle(grid, point, (360 * turn) / AZIMUTHS + 3))) ** 2 / AZIMUTHS;
    }
    error += Math.abs(sky[index] - truth) / points.length;
  }
  const holds = error <= LIMIT;
  console.log(
    `${name} ${JSON.stringify(options)}: mean error ${error.toFixed(4)}, ${holds ? 'holds' : 'FALLS SHORT'} (at most ${LIMIT})`,
  );
  failed ||= !holds;
}
process.exit(+failed);
