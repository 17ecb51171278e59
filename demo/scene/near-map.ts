import { type Camera, type DirectionalLight, Matrix4, Vector3 } from 'three/webgpu';

/** Metres from the middle of the map to its edge, and to the light. */
const [REACH, DEPTH] = [280, 450];

/** Gives the light an ordinary shadow map, a few hundred metres wide. */
export function castNearMap(light: DirectionalLight): void {
  light.castShadow = true;
  light.shadow.bias = -0.0008;
  light.shadow.normalBias = (2 * REACH) / light.shadow.mapSize.x;
  Object.assign(light.shadow.camera, { left: -REACH, right: REACH, bottom: -REACH, top: REACH, far: 2 * DEPTH });
}

/** Points the light, and centres its map ahead of the camera, on a whole texel so that its shadows do not crawl. */
export function aimLight(light: DirectionalLight, towardLight: Vector3, camera: Camera): void {
  const lightFrame = new Matrix4().lookAt(towardLight, new Vector3(), light.up);
  const texel = (2 * REACH) / light.shadow.mapSize.x;
  const centre = camera.localToWorld(light.target.position.set(0, 0, -0.8 * REACH));
  centre.applyMatrix4(lightFrame.clone().transpose()).divideScalar(texel).round();
  centre.multiplyScalar(texel).applyMatrix4(lightFrame);
  light.position.copy(centre).addScaledVector(towardLight, DEPTH);
  light.target.updateMatrixWorld();
}
