import {
  type Box3,
  type BufferGeometry,
  type Camera,
  Frustum,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  type Material,
  Matrix4,
  Mesh,
} from 'three/webgpu';

/** Each kind of pass has batches of its own, on a layer that only its cameras see. */
export const LAYERS = { view: 1, mirror: 2, shadow: 3 };

/** Instances that are culled together: four floats each, and a box round them. */
export interface Patch {
  instances: Float32Array;
  box: Box3;
}

export function frustumOf({ projectionMatrix, matrixWorldInverse, coordinateSystem }: Camera): Frustum {
  const projection = new Matrix4().multiplyMatrices(projectionMatrix, matrixWorldInverse);
  return new Frustum().setFromProjectionMatrix(projection, coordinateSystem);
}

/** One draw call for all the patches that a camera sees. A mesh for each plot would cost the main thread dearly. */
export class Batch extends Mesh<InstancedBufferGeometry> {
  private held: Patch[] = [];

  /** The material reads each instance as the attribute `instance`. Patches beyond `capacity` instances are left out. */
  constructor(
    shape: BufferGeometry,
    material: Material,
    pass: keyof typeof LAYERS,
    capacity: number,
    patchesIn: (frustum: Frustum) => Patch[],
  ) {
    super(new InstancedBufferGeometry().copy(shape as InstancedBufferGeometry), material);
    const attribute = new InstancedBufferAttribute(new Float32Array(4 * capacity), 4);
    this.geometry.setAttribute('instance', attribute).instanceCount = 0;
    this.layers.set(LAYERS[pass]);
    this.frustumCulled = false;
    this.castShadow = pass === 'shadow';
    this.receiveShadow = true;
    this.onBeforeRender = (_renderer, _scene, camera) => this.hold(attribute, patchesIn(frustumOf(camera)));
  }

  private hold(attribute: InstancedBufferAttribute, patches: Patch[]): void {
    if (patches.length === this.held.length && patches.every((patch, at) => patch === this.held[at])) return;
    this.held = patches;
    let floats = 0;
    for (const { instances } of patches) {
      if (floats + instances.length > attribute.array.length) break;
      attribute.array.set(instances, floats);
      floats += instances.length;
    }
    this.geometry.instanceCount = floats / 4;
    attribute.clearUpdateRanges();
    attribute.addUpdateRange(0, floats);
    attribute.needsUpdate = true;
  }
}
