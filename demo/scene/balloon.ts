import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { color, mix, positionGeometry, step, uv } from 'three/tsl';
import {
  BoxGeometry,
  type Camera,
  CylinderGeometry,
  DoubleSide,
  Group,
  LatheGeometry,
  Mesh,
  MeshLambertNodeMaterial,
  SplineCurve,
  Vector2,
  Vector3,
} from 'three/webgpu';

/** The envelope's outline from mouth to crown: radius and height in metres. */
const OUTLINE = [1.7, 4, 4.6, 8, 8.6, 13.5, 10.4, 19, 9, 24.5, 5, 28, 0, 29];
const CIRCUIT_RADIUS = 45;

/** A hot-air balloon. It moves, so its shadow is the near shadow map's work and not far-shade's. */
export class Balloon extends Group {
  readonly materials = [
    new MeshLambertNodeMaterial({ side: DoubleSide }),
    new MeshLambertNodeMaterial({ color: 0x5a3d22 }),
  ];
  /** The centre of its circuit. */
  private home?: Vector3;

  constructor() {
    super();
    const [cloth, wicker] = this.materials;
    const gore = step(0.5, uv().x.mul(8).fract());
    cloth.colorNode = mix(color(0x8c1f1a), mix(color(0xd8381f), color(0xf4e4c1), gore), step(8, positionGeometry.y));

    const knots = Array.from({ length: OUTLINE.length / 2 }, (_, at) => new Vector2().fromArray(OUTLINE, 2 * at));
    const ropes = [0.5, 1.5, 2.5, 3.5].map((quarter) =>
      new CylinderGeometry(0.06, 0.06, 3.6, 4)
        .rotateZ(-0.14)
        .translate(1.45, 2.3, 0)
        .rotateY((quarter * Math.PI) / 2),
    );
    this.add(
      new Mesh(new LatheGeometry(new SplineCurve(knots).getPoints(24), 32), cloth),
      new Mesh(mergeGeometries([new BoxGeometry(1.8, 1.3, 1.8), ...ropes]), wicker),
    );
    for (const part of this.children) part.castShadow = part.receiveShadow = true;
  }

  /** Circles ahead of the camera, and finds a new place there once the camera has left it far behind. */
  update(seconds: number, camera: Camera, heightAt: (x: number, z: number) => number): void {
    const ahead = camera.localToWorld(new Vector3(85, 0, -320)).setY(0);
    if (!this.home || this.home.distanceTo(ahead) > 2000) this.home = ahead;
    const angle = seconds / 18;
    const x = this.home.x + CIRCUIT_RADIUS * Math.sin(angle);
    const z = this.home.z + CIRCUIT_RADIUS * (1 - Math.cos(angle));
    this.position.set(x, (heightAt(x, z) || 0) + 55 + 6 * Math.sin(seconds / 7), z);
    this.rotation.y = angle / 2;
  }
}
