import { checkNames, finite, isList, isNear, refuse } from './checks.js';
import type { Frame } from './frame.js';
import type { Gpu, Resources } from './gpu.js';
import type { Settings } from './options.js';
import type { Params } from './params.js';
import {
  Exposure,
  exposureShader,
  FarShadeParams as P,
  POINTS_PER_GROUP,
  Probe,
  probeShader,
} from './shaders.generated.js';
import { Bearing, readSun, SweepLines } from './sun.js';
import { sweepFrom } from './sweep.js';
import type { ExposureOptions, Probed, Vector3Like } from './types.js';
import type { WorkList } from './work-list.js';

const FIELDS = ['ground', 'cover', 'hill', 'canopy', 'cloud', 'sky', 'shade'] as const;
const MOST_POINTS = 2 ** 22;
const MOST_SUNS = 2 ** 14;

/** Runs the march in compute, for points that the CPU asks about. */
export class Prober {
  constructor(
    private readonly settings: Settings,
    private readonly gpu: Gpu,
    private readonly work: WorkList,
    private readonly params: Params,
  ) {}

  probe(points: ArrayLike<number>, clouds: GPUTexture): Promise<Probed> {
    const { work, params } = this;
    const offsets = this.#offsetsOf(points);
    const count = offsets.length / 3;
    const answers = this.#ask(
      offsets,
      count * FIELDS.length,
      (resources) => {
        work.setParams(params.current());
        const job = work.job();
        work.u32[job + Probe.hasCamera] = +params.hasCamera;
        work.dispatch(probeShader, job, Math.ceil(count / POINTS_PER_GROUP), 1, 1, {
          ...resources,
          clouds: clouds.createView(),
        });
      },
      FIELDS.length,
    );
    return answers.then(
      (runs) => Object.fromEntries(FIELDS.map((field, index) => [field, runs[index]])) as unknown as Probed,
    );
  }

  /** Borrows the sweep for each sun in turn, and sweeps the picture's sun back in the same submission. */
  exposure(
    points: ArrayLike<number>,
    suns: ArrayLike<number> | readonly Vector3Like[],
    options: ExposureOptions,
    frame: Frame,
  ): Promise<Float32Array> {
    const { work, params, settings } = this;
    const offsets = this.#offsetsOf(points);
    const count = offsets.length / 3;
    const bearings = readSuns(suns).map((sun) => new Bearing().aim(sun, frame, settings.minTan));
    checkNames('options', options, ['weights', 'aboveGround']);
    const { weights, aboveGround = false } = options;
    if (weights && weights.length !== bearings.length)
      refuse('weights', `${bearings.length} numbers, one for each sun`, weights);
    const factors = bearings.map((_, sun) => (weights ? finite(`weights[${sun}]`, weights[sun]) : 1));
    const lift = typeof aboveGround === 'boolean' ? 0 : finite('aboveGround', aboveGround);
    const total = weights ? count : count * bearings.length;
    if (4 * total > this.gpu.largestBuffer)
      refuse('points × suns', `at most ${this.gpu.largestBuffer / 4} without weights`, total);

    const coarsest = settings.sweep ? settings.levels - 1 : -1;
    const answers = this.#ask(
      offsets,
      total,
      (resources) => {
        const values = params.current().slice();
        const [centreX, centreZ] = params.centre;
        const lines = new SweepLines(settings);
        for (const [index, sun] of bearings.entries()) {
          lines.turn(sun, centreX, centreZ, true, values);
          lines.describe(values, centreX, centreZ);
          // The baseline's `hill` knows no night, but a count of sunlight must.
          if (!settings.sweep) values[P.daylight] = +(sun.trueTan > 0);
          work.setParams(values);
          if (values[P.daylight] > 0) sweepFrom(coarsest, values, work);
          const job = work.job();
          work.u32[job + Exposure.first] = weights ? 0 : index * count;
          work.f32[job + Exposure.weight] = factors[index];
          work.f32[job + Exposure.onGround] = +(aboveGround !== false);
          work.f32[job + Exposure.ownHeight] = +(typeof aboveGround === 'boolean');
          work.f32[job + Exposure.lift] = lift;
          work.dispatch(exposureShader, job, Math.ceil(count / POINTS_PER_GROUP), 1, 1, resources);
        }
        work.setParams(params.values);
        sweepFrom(coarsest, params.values, work);
      },
      1,
    );
    return answers.then(([run]) => run);
  }

  /** Subtracts the eye in doubles, which keeps far-off points exact. */
  #offsetsOf(points: ArrayLike<number>): Float32Array<ArrayBuffer> {
    if (!isList(points) || points.length % 3) refuse('points', 'x, y, z triples', points);
    if (points.length > 3 * MOST_POINTS) refuse('points', `at most ${MOST_POINTS} of them`, points.length / 3);
    const offsets = new Float32Array(points.length);
    const { values } = this.params;
    const [x, y, z] = values.subarray(P.eye);
    for (let index = 0; index < offsets.length; index += 3) {
      if (!(isNear(points[index]) && isNear(points[index + 1]) && isNear(points[index + 2]))) {
        for (let bad = index; bad < index + 3; bad++) finite(`points[${bad}]`, points[bad]);
      }
      offsets[index] = points[index] - x;
      offsets[index + 1] = points[index + 1] - y;
      offsets[index + 2] = points[index + 2] - z;
    }
    return offsets;
  }

  /** Reads back `total` answers, as `runs` arrays. Each call has buffers of its own, so calls may overlap. */
  async #ask(
    offsets: Float32Array<ArrayBuffer>,
    total: number,
    dispatch: (resources: Resources) => void,
    runs: number,
  ): Promise<Float32Array[]> {
    const { gpu } = this;
    const split = (all: Float32Array): Float32Array[] =>
      Array.from({ length: runs }, (_, run) => all.slice((run * total) / runs, ((run + 1) * total) / runs));
    if (gpu.fault) throw gpu.fault;
    if (total === 0) return split(offsets);
    const points = gpu.buffer('points', offsets.byteLength, GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST);
    const answers = gpu.buffer('answers', 4 * total, GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC);
    const readback = gpu.buffer('readback', 4 * total, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
    try {
      gpu.device.queue.writeBuffer(points, 0, offsets);
      dispatch({ points: { buffer: points }, answers: { buffer: answers } });
      this.work.submit((encoder) => encoder.copyBufferToBuffer(answers, 0, readback, 0, 4 * total));
      await readback.mapAsync(GPUMapMode.READ);
      if (gpu.fault) throw gpu.fault;
      return split(new Float32Array(readback.getMappedRange()));
    } catch (cause) {
      throw (
        gpu.stop.signal.reason ??
        new Error('far-shade: reading back failed: the GPU device was lost or is out of memory.', { cause })
      );
    } finally {
      for (const buffer of [points, answers, readback]) gpu.free(buffer);
    }
  }
}

function readSuns(suns: ArrayLike<number> | readonly Vector3Like[]): Float64Array[] {
  const flat = typeof suns?.[0] === 'number';
  const count = isList(suns) ? suns.length / (flat ? 3 : 1) : 0;
  if (!(Number.isInteger(count) && count > 0 && count <= MOST_SUNS))
    refuse('suns', `from 1 to ${MOST_SUNS} directions`, suns);
  return Array.from({ length: count }, (_, index) => {
    const sun = flat ? Array.prototype.slice.call(suns, 3 * index, 3 * index + 3) : suns[index];
    return readSun(`suns[${index}]`, sun as Vector3Like, new Float64Array(3));
  });
}
