import { uniform } from 'three/tsl';
import {
  type Box3,
  type Frustum,
  Group,
  type MeshLambertNodeMaterial,
  type Texture,
  Vector3,
  type WebGPURenderer,
} from 'three/webgpu';
import { LARGEST_PLANTED_PLOT } from '../land/generate.js';
import type { Plot } from '../land/plot.js';
import { Batch, type LAYERS, type Patch } from './batch.js';
import { cardGeometry, coniferGeometry, photographConifer } from './conifer.js';
import type { Detail } from './detail.js';
import { Ground } from './ground.js';
import { groundMaterial } from './ground-material.js';
import { grovesOf, roundCrowns } from './groves.js';
import { cardMaterial, coniferMaterial } from './tree-materials.js';

/** The most trees that one pass draws as cards, and as meshes. */
const [MOST_CARDS, MOST_CONIFERS] = [300_000, 5000];
/** A plot more than this many times its size away is drawn with half the vertices a side. Its surface stays as fine. */
const FAR = 3.4;

interface Drawn {
  size: number;
  ground: Patch;
  groves: Patch[];
  /** Round the ground and its trees. */
  box: Box3;
  /** Metres from the viewer. */
  distance: number;
}

/** Draws the plots: their ground, and their trees as conifers, then as cards, then as part of the ground. */
export class Terrain extends Group {
  readonly materials: Record<'ground' | 'conifer' | 'card', MeshLambertNodeMaterial>;
  /** Metres. Ground below it is coloured as water. */
  readonly lakeLevel = uniform(0);
  private readonly eye = uniform(new Vector3());
  private readonly ground: Ground;
  private readonly groundCasters = new Group();
  private readonly drawn = new Map<Plot, Drawn>();
  private nearestFirst: Drawn[] = [];

  constructor(renderer: WebGPURenderer, { cells, split, meshTrees }: Detail, grain: Texture) {
    super();
    const { eye, lakeLevel } = this;
    const ground = new Ground(renderer, cells);
    const [conifer, card] = [coniferGeometry(), cardGeometry()];
    const treeDistance = 1.6 * LARGEST_PLANTED_PLOT * split;
    const materials = {
      ground: groundMaterial({ ground, grain, eye, lakeLevel, treeDistance }),
      conifer: coniferMaterial(grain),
      card: cardMaterial(grain, photographConifer(renderer, conifer).texture, eye, treeDistance),
    };
    this.ground = ground;
    this.materials = materials;

    const trees = (from: number, to: number) => (frustum: Frustum) => this.grovesIn(frustum, from, to);
    const groundBatches = (pass: keyof typeof LAYERS, step: number): Batch[] =>
      [false, true].map(
        (far) =>
          new Batch(ground.grid(far ? 2 * step : step), materials.ground, pass, Ground.capacity, (frustum) =>
            this.plotsIn(frustum, Infinity).flatMap((plot) =>
              plot.distance > FAR * plot.size === far ? plot.ground : [],
            ),
          ),
      );
    this.add(
      this.groundCasters.add(...groundBatches('shadow', 1)),
      ...groundBatches('view', 1),
      ...groundBatches('mirror', 2),
      new Batch(conifer, materials.conifer, 'view', MOST_CONIFERS, trees(0, meshTrees)),
      new Batch(card, materials.card, 'view', MOST_CARDS, trees(meshTrees, treeDistance)),
      new Batch(card, materials.card, 'mirror', MOST_CARDS, trees(0, 0.75 * treeDistance)),
      new Batch(card, materials.card, 'shadow', MOST_CARDS, trees(0, treeDistance)),
    );
  }

  swap(gone: Plot[], come: Plot[]): void {
    for (const plot of gone) {
      const drawn = this.drawn.get(plot);
      if (drawn) this.ground.remove(drawn.ground);
      this.drawn.delete(plot);
    }
    for (const plot of come) {
      const ground = this.ground.add(plot, this.lakeLevel.value - 20);
      this.drawn.set(plot, {
        size: plot.size,
        ground,
        groves: grovesOf(plot),
        box: roundCrowns(ground.box),
        distance: 0,
      });
    }
  }

  /** Ground casts into shadow maps only if `groundCasts`. */
  update(eye: Vector3, groundCasts: boolean): void {
    this.eye.value.copy(eye);
    this.groundCasters.visible = groundCasts;
    for (const drawn of this.drawn.values()) drawn.distance = drawn.box.distanceToPoint(eye);
    this.nearestFirst = [...this.drawn.values()].sort((a, b) => a.distance - b.distance);
  }

  private plotsIn(frustum: Frustum, within: number): Drawn[] {
    return this.nearestFirst.filter(({ distance, box }) => distance < within && frustum.intersectsBox(box));
  }

  private grovesIn(frustum: Frustum, from: number, to: number): Patch[] {
    const isSeen = ({ box }: Patch): boolean => {
      const distance = box.distanceToPoint(this.eye.value);
      return distance >= from && distance < to && frustum.intersectsBox(box);
    };
    return this.plotsIn(frustum, to).flatMap(({ groves }) => groves.filter(isSeen));
  }
}
