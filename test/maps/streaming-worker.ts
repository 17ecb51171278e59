import { createFarShade } from 'far-shade';
import { createPlace, elevationTiles, streamTerrain } from 'far-shade/maps';

async function groundAt({ url, latitude, longitude }) {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  device.pushErrorScope('validation');
  const shade = createFarShade(device, { cells: 128, levels: 1 });
  const place = createPlace({ latitude, longitude });
  await streamTerrain(shade, elevationTiles({ url, encoding: 'terrarium', place })).ready();
  shade.upload();
  const { ground } = await shade.probe([0, 0, 0]);
  return { ground: ground[0], error: (await device.popErrorScope())?.message };
}

self.onmessage = async ({ data }) =>
  self.postMessage(await groundAt(data).catch(({ message }) => ({ error: message })));
