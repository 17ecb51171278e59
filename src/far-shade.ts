import { Bindings } from './bindings.js';
import { aliveCheck, checkFunction, readArea, refuse, sameVector, share } from './checks.js';
import { readClouds } from './clouds.js';
import { Gpu } from './gpu.js';
import { checkKnobs, createKnobs, knobsToSun, SunKnobs } from './knobs.js';
import { type Options, resolveOptions } from './options.js';
import { Params } from './params.js';
import { Prober } from './probe.js';
import { SLOT_BYTES, scratchSlots } from './rebuild.js';
import { FarShadeParams as P } from './shaders.generated.js';
import { Bearing, readSun } from './sun.js';
import { bytesOf, createTextures, layersOf } from './textures.js';
import type { FarShade, Host, Stats } from './types.js';
import { Uploader } from './uploader.js';
import { Viewpoint } from './viewpoint.js';
import { WorkList } from './work-list.js';
import { World } from './world.js';

const given = new Float64Array(3);

/** Makes a far shade on a device that it borrows. */
export function createFarShade(device: GPUDevice, options: Options = {}, host?: Host): FarShade {
  if (typeof device?.createComputePipeline !== 'function') refuse('device', 'a GPUDevice', device);
  const settings = resolveOptions(options, device.limits);
  const gpu = new Gpu(device);
  const textures = createTextures(settings, gpu, host);
  const scratch = gpu.buffer('tree scratch', scratchSlots(settings) * SLOT_BYTES, GPUBufferUsage.STORAGE);
  const work = new WorkList(gpu);
  work.provide({ atlas: layersOf(textures.atlas), light: layersOf(textures.light), scratch: { buffer: scratch } });

  /** In the scene. All zeros until `setSun`, while the sun stands straight over the terrain. */
  const towardSun = new Float64Array(3);
  const sun = new Bearing();
  let fade: number | undefined;
  const knobs = createKnobs(settings, sun);
  const sunKnobs = new SunKnobs(knobs, settings.sunFade);
  const params = new Params(settings, knobs);
  const bindings = new Bindings(gpu, textures, params);
  const viewpoint = new Viewpoint(settings);
  const world = new World(settings, gpu, work, viewpoint);
  const uploader = new Uploader(settings, gpu, work, world, viewpoint, params);
  const prober = new Prober(settings, gpu, work, params);
  uploader.run(sun, undefined);

  let disposed = false;
  const checkAlive = aliveCheck(() => disposed);

  function aim(): void {
    sunKnobs.write(sun.aim(towardSun, viewpoint.frame, settings.minTan), fade);
  }

  return {
    write(tile) {
      checkAlive('write');
      viewpoint.noteTile(world.write(tile).area);
    },
    erase(area) {
      checkAlive('erase');
      world.erase(area === undefined ? area : readArea('area', area));
      if (!area) viewpoint.forgetTiles();
    },
    remove(area) {
      checkAlive('remove');
      world.remove(readArea('area', area));
    },
    setSun(direction, givenFade) {
      checkAlive('setSun');
      readSun('towardSun', direction, given);
      // Arithmetic can box numbers, and a still frame must allocate nothing.
      if (sameVector(given, towardSun) && givenFade === fade && sunKnobs.areUntouched) return;
      fade = givenFade === undefined ? givenFade : share('fade', givenFade);
      towardSun.set(given);
      aim();
    },
    setCamera(position) {
      checkAlive('setCamera');
      viewpoint.setCamera(position);
    },
    centreOn(area) {
      checkAlive('centreOn');
      viewpoint.centreOn(readArea('area', area));
    },
    setFrame(sceneToTerrain) {
      checkAlive('setFrame');
      if (!viewpoint.frame.set(sceneToTerrain)) return;
      viewpoint.changed = true;
      if (towardSun.some(Boolean)) aim();
    },
    setClouds(clouds) {
      checkAlive('setClouds');
      params.clouds = clouds === null ? null : readClouds(clouds);
    },
    upload(encoder) {
      checkAlive('upload');
      if (encoder !== undefined && typeof encoder?.beginComputePass !== 'function')
        refuse('encoder', 'a GPUCommandEncoder', encoder);
      if (gpu.fault) return false;
      checkKnobs(knobs);
      knobsToSun(knobs, sun);
      params.values[P.fade] = knobs.fade.value;
      const worked = uploader.run(sun, encoder);
      bindings.send();
      return worked;
    },
    probe(points) {
      checkAlive('probe');
      checkKnobs(knobs);
      return prober.probe(points, bindings.clouds);
    },
    exposure(points, suns, exposureOptions = {}) {
      checkAlive('exposure');
      return prober.exposure(points, suns, exposureOptions, viewpoint.frame);
    },
    onWindows(listener) {
      checkAlive('onWindows');
      checkFunction('listener', listener);
      uploader.listeners.set(listener, '');
      viewpoint.changed = true;
      return () => void uploader.listeners.delete(listener);
    },
    dispose() {
      if (disposed) return;
      // Those who listen to the signal may still tidy their tiles away.
      gpu.dispose();
      disposed = true;
      uploader.listeners.clear();
    },
    knobs,
    options: settings,
    texture: textures.atlas,
    bindings,
    signal: gpu.stop.signal,
    get windows() {
      viewpoint.locate();
      return viewpoint.windows();
    },
    get stats(): Stats {
      const { store } = world;
      return {
        get levels() {
          const areas = world.index.all().flatMap((tile) => (tile.state === 'waiting' ? [] : [tile.area]));
          return world.levels.map((level) => {
            const { cellSize, cells, cornerX, cornerZ } = level;
            return {
              originX: cornerX * cellSize,
              originZ: cornerZ * cellSize,
              size: cells * cellSize,
              cellSize,
              written: level.shareIn(areas),
            };
          });
        },
        tiles: {
          stored: store.tiles.size,
          waiting: world.waiting.filter((tile) => tile.state === 'waiting').length,
          dropped: world.droppedEver,
        },
        bytes: {
          fixed: disposed ? 0 : bytesOf(textures.atlas) + bytesOf(textures.light) + scratch.size,
          store: disposed ? 0 : (store.buffer?.size ?? 0) + (work.buffer?.size ?? 0),
          tiles: disposed ? 0 : 4 * store.used,
        },
        lastUpload: { ...uploader.last },
        fault: gpu.fault,
      };
    },
  };
}
