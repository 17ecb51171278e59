import { type Camera, Euler, MathUtils } from 'three/webgpu';
import { heightRange, type Land } from '../land/plot.js';

/** A camera's x, y and z in metres, then its heading from north and its pitch in degrees. */
export type Pose = [x: number, y: number, z: number, heading: number, pitch: number];

export interface Viewpoint {
  pose: Pose;
  /** Local time. */
  hours: number;
}

/** Places in the generated mountains, each at an hour that suits it. */
export const VIEWPOINTS = {
  'Lake at evening': { pose: [-8200, 1390, 18500, 125, 0], hours: 16.55 },
  'Mirror lake': { pose: [-16900, 1310, 500, 5, 2], hours: 16.5 },
  'Balloon meadow': { pose: [6200, 1440, -18100, 35, -2], hours: 13.5 },
  'The horn': { pose: [4700, 1453, -7300, 125, 1], hours: 16.7 },
  'Larch gorge': { pose: [15500, 1475, -9100, 5, 0], hours: 16.5 },
  'Shore pasture': { pose: [-13900, 1283, -700, -40, 2], hours: 16.6 },
  'Above the range': { pose: [2500, 2909, -600, 20, -8], hours: 16.8 },
  'Into the sun': { pose: [2500, 2709, -600, 250, -4], hours: 17 },
  Moonrise: { pose: [11300, 1471, 1100, 125, 1], hours: 17.1 },
  Moonlight: { pose: [2600, 1528, 11600, 185, 1], hours: 23 },
} satisfies Record<string, Viewpoint>;

export const OPENING: Viewpoint = VIEWPOINTS['Lake at evening'];

export function setPose(camera: Camera, [x, y, z, heading, pitch]: Pose): void {
  camera.position.set(x, y, z);
  camera.quaternion.setFromEuler(new Euler(MathUtils.degToRad(pitch), MathUtils.degToRad(-heading), 0, 'YXZ'));
  camera.updateMatrixWorld();
}

export function poseOf({ position, quaternion }: Camera): Pose {
  const { x: pitch, y: yaw } = new Euler().setFromQuaternion(quaternion, 'YXZ');
  return [position.x, position.y, position.z, MathUtils.radToDeg(-yaw), MathUtils.radToDeg(pitch)];
}

/** A land, and where to see it from. */
export interface Visit {
  land: Land;
  pose: Pose;
}

/** A view from the south, over ground of these heights that spans `extent` metres round the origin. */
export function overlooking(heights: Float32Array, extent: number): Pose {
  const [, top] = heightRange(heights);
  const back = Math.min(0.6 * extent, 8000);
  return [0, top + 0.25 * back, back, 0, -22];
}
