import { Box3, type Camera, type Ray, Vector3 } from 'three/webgpu';
import { applyDabs, touches } from '../land/brush.js';
import {
  DEEPEST,
  HIGHEST,
  heightRange,
  type Land,
  type Plot,
  type Square,
  valueAt,
  vertexHeight,
} from '../land/plot.js';
import { frustumOf } from './batch.js';
import { type Detail, VIEW_DISTANCE } from './detail.js';

const ROOT_SIZE = 32_768;
/** Plots on their way at once. It also bounds how many meshes one frame has to build. */
const IN_FLIGHT = 12;

interface Branch {
  square: Square;
  /** Until the plot has come, its heights are the parent's. */
  box: Box3;
  asked: boolean;
  plot?: Plot;
  /** How many of the brush's dabs the plot has had. */
  dabs: number;
  children?: Branch[];
}

/** Chooses the plots that cover the ground round the camera, fine near it and coarse far off, and loads them. */
export class Quadtree {
  /** The plots being drawn. They never overlap: a plot stays until all four of its children have come. */
  drawn = new Set<Plot>();
  /** Plots that the view still lacks, as of the last `update`. */
  missing = 0;
  private roots = new Map<string, Branch>();
  private readonly loading = new Set<Promise<void>>();

  constructor(
    readonly land: Land,
    private readonly detail: Detail,
    /** Plots to stop drawing, then plots to draw. A plot that the brush changed is in both. */
    private readonly onSwap: (gone: Plot[], come: Plot[]) => void,
  ) {}

  /** Returns whether anything that is drawn changed. */
  update(camera: Camera): boolean {
    const drawn = new Set<Plot>();
    const brushed = new Set<Plot>();
    const wanted: Branch[] = [];
    const visit = (branch: Branch): void => {
      const { plot } = branch;
      if (!plot) return void wanted.push(branch);
      const children = this.childrenOf(branch, camera.position);
      if (children?.every((child) => child.plot)) return void children.forEach(visit);
      if (children) wanted.push(...children.filter((child) => !child.plot));
      if (this.catchUp(branch, plot)) brushed.add(plot);
      drawn.add(plot);
    };
    this.rootsAround(camera.position).forEach(visit);
    this.request(wanted, camera);

    const gone = [...this.drawn].filter((plot) => !drawn.has(plot) || brushed.has(plot));
    const come = [...drawn].filter((plot) => !this.drawn.has(plot) || brushed.has(plot));
    this.drawn = drawn;
    this.missing = wanted.length;
    if (gone.length + come.length === 0) return false;
    this.onSwap(gone, come);
    return true;
  }

  /** Resolves once everything that this camera needs is drawn. */
  async settle(camera: Camera): Promise<void> {
    for (this.update(camera); this.missing > 0; this.update(camera)) await Promise.race(this.loading);
  }

  /** Where a ray first meets the ground, if it does within sight. */
  pick(ray: Ray): Vector3 | undefined {
    const point = new Vector3();
    for (let distance = 1; distance < VIEW_DISTANCE; distance += 1 + distance / 400) {
      ray.at(distance, point);
      if (point.y <= this.heightAt(point.x, point.z)) return point;
    }
  }

  /** The height of the ground or lake as drawn, in metres. NaN where there is none yet. */
  heightAt(x: number, z: number): number {
    let branch = this.roots.get(`${Math.floor(x / ROOT_SIZE)} ${Math.floor(z / ROOT_SIZE)}`);
    while (branch?.plot && !this.drawn.has(branch.plot)) {
      const { originX, originZ, size } = branch.square;
      branch = branch.children?.[Number(x >= originX + size / 2) + 2 * Number(z >= originZ + size / 2)];
    }
    if (!branch?.plot) return Number.NaN;
    const height = valueAt(branch.plot, vertexHeight, x, z);
    return Number.isNaN(height) ? this.land.lakeLevel : Math.max(height, this.land.lakeLevel);
  }

  private rootsAround({ x, z }: Vector3): Branch[] {
    const roots = new Map<string, Branch>();
    for (let j = Math.floor((z - VIEW_DISTANCE) / ROOT_SIZE); j * ROOT_SIZE < z + VIEW_DISTANCE; j++) {
      for (let i = Math.floor((x - VIEW_DISTANCE) / ROOT_SIZE); i * ROOT_SIZE < x + VIEW_DISTANCE; i++) {
        const key = `${i} ${j}`;
        roots.set(key, this.roots.get(key) ?? this.branch(i * ROOT_SIZE, j * ROOT_SIZE, ROOT_SIZE, DEEPEST, HIGHEST));
      }
    }
    this.roots = roots;
    return [...roots.values()];
  }

  private branch(originX: number, originZ: number, size: number, low: number, high: number): Branch {
    const box = new Box3(new Vector3(originX, low, originZ), new Vector3(originX + size, high, originZ + size));
    return { square: { originX, originZ, size, cells: this.detail.cells }, box, asked: false, dabs: 0 };
  }

  private childrenOf(branch: Branch, eye: Vector3): Branch[] | undefined {
    const { originX, originZ, size, cells } = branch.square;
    const { min, max } = branch.box;
    // A split plot merges a little farther out than it split, so a hovering camera does not make it flicker.
    const within = Math.min(this.detail.split * size, VIEW_DISTANCE) * (branch.children ? 1.1 : 1);
    const hasMore = size / cells > 1.4 * this.land.finestCell && (this.land.covers?.(branch.square) ?? true);
    const splits = hasMore && branch.box.distanceToPoint(eye) < within;
    const half = size / 2;
    const child = (at: number): Branch =>
      this.branch(originX + (at & 1) * half, originZ + (at >> 1) * half, half, min.y, max.y);
    branch.children = splits ? (branch.children ?? [0, 1, 2, 3].map(child)) : undefined;
    return branch.children;
  }

  /** Gives the plot the dabs that it has not had, and returns whether any touched it. */
  private catchUp(branch: Branch, plot: Plot): boolean {
    if (branch.dabs === this.land.dabs.length) return false;
    const dabs = this.land.dabs.slice(branch.dabs).filter((dab) => touches(dab, plot));
    branch.dabs = this.land.dabs.length;
    applyDabs(plot, dabs);
    fitHeights(branch.box, plot);
    return dabs.length > 0;
  }

  /** Asks first for what looks largest from the camera. */
  private request(wanted: Branch[], camera: Camera): void {
    const waiting = wanted.filter((branch) => !branch.asked);
    if (waiting.length === 0) return;
    const frustum = frustumOf(camera);
    const delay = ({ box, square }: Branch): number =>
      (box.distanceToPoint(camera.position) / square.size) * (frustum.intersectsBox(box) ? 1 : 5);
    for (const branch of waiting.sort((a, b) => delay(a) - delay(b)).slice(0, IN_FLIGHT - this.loading.size)) {
      const loading = this.load(branch).finally(() => this.loading.delete(loading));
      this.loading.add(loading);
    }
  }

  private async load(branch: Branch): Promise<void> {
    branch.asked = true;
    branch.plot = await this.land.load(branch.square);
    fitHeights(branch.box, branch.plot);
  }
}

/** A plot without data keeps the box it had, since finer plots may find ground between its samples. */
function fitHeights(box: Box3, { heights }: Plot): void {
  const [low, high] = heightRange(heights);
  if (low <= high) [box.min.y, box.max.y] = [low, high];
}
