import { cameraViewMatrix, color, mix, positionWorld, smoothstep, texture, vec2, vec3, vec4 } from 'three/tsl';
import { MeshLambertNodeMaterial, type Node, type Texture } from 'three/webgpu';
import { CANOPY_HEIGHT } from '../land/woods.js';
import type { Ground } from './ground.js';
import { forestColor } from './tree-materials.js';

export interface GroundInputs {
  ground: Ground;
  grain: Texture;
  /** The viewer's position. `cameraPosition` would be the light's in a shadow pass. */
  eye: Node<'vec3'>;
  lakeLevel: Node<'float'>;
  /** Metres at which single trees end. */
  treeDistance: number;
}

/** `value` times `weight`, worked out only where the weight is not 0. */
function where(weight: Node<'float'>, value: Node<'vec4'>): Node<'vec4'> {
  return weight.greaterThan(0).select(value.mul(weight), vec4(0)).toVar();
}

/** Meadow, forest, rock and snow, chosen by height and slope. It knows nothing of far-shade. */
export function groundMaterial({ ground, grain, eye, lakeLevel, treeDistance }: GroundInputs): MeshLambertNodeMaterial {
  const material = new MeshLambertNodeMaterial();

  // Toward the last trees the ground under a wood swells to the height of their crowns, and takes their colour.
  const farness = (point: Node<'vec3'>) => smoothstep(0.55 * treeDistance, 0.95 * treeDistance, point.distance(eye));
  const swell = farness(ground.position).mul(ground.woods).mul(CANOPY_HEIGHT);
  material.positionNode = ground.position.add(vec3(0, swell, 0));
  const asCanopy = farness(positionWorld);

  const { surface } = ground;
  const lean = surface.xy.mul(2).sub(1);
  const level = lean.lengthSq().oneMinus().max(0.01).sqrt();
  const convex = surface.w.sub(0.5);

  const { x, y: height, z, xz } = positionWorld;
  const grainAt = (point: Node<'vec2'>, metres: number) => texture(grain, point.div(metres)).sub(0.5);
  const broad = grainAt(xz, 2900);
  const middle = grainAt(vec2(x.add(z), x.sub(z)), 610);
  const altitude = height.add(broad.x.mul(420)).add(middle.x.mul(130)).toVar();
  const bareness = smoothstep(1800, 2450, altitude).mul(0.3);
  // The finest grain is looked up only nearby, and the cliffs' only on cliffs.
  const nearness = smoothstep(600, 1800, positionWorld.distance(eye)).oneMinus();
  const fine = where(nearness, grainAt(xz.add(vec2(0.5, -0.35).mul(height)), 47));
  // Cliffs take their grain from the side, or it would run down them in streaks.
  const bed = height.mul(1.3).add(broad.x.mul(160));
  const facesZ = smoothstep(-0.15, 0.15, lean.y.abs().sub(lean.x.abs()));
  const sideways = mix(grainAt(vec2(z, bed), 640), grainAt(vec2(x, bed), 640), facesZ);
  const face = where(smoothstep(0.15, 0.25, level.oneMinus().add(bareness)), sideways);

  const steep = level.oneMinus().add(face.x.mul(0.1)).add(face.z.mul(0.13)).add(fine.x.mul(0.05)).add(convex.mul(0.2));
  const rock = smoothstep(0.28, 0.35, steep.add(bareness));
  const snowiness = altitude.sub(1950).div(1400).clamp(-1, 0.5);
  const snow = smoothstep(-0.03, 0.03, snowiness.sub(steep).sub(convex.mul(0.25)).add(face.w.mul(0.12)));
  const woods = smoothstep(0.1, 0.6, surface.z.add(middle.w.mul(asCanopy).mul(0.5)));
  const depth = lakeLevel.sub(height);
  const shore = smoothstep(-0.9, -0.1, depth.add(fine.x.mul(1.5)));

  const pasture = mix(color(0x66803a), color(0x999a4c), smoothstep(-0.25, 0.3, broad.x.add(middle.x.mul(0.7))));
  const heath = mix(color(0x958a4c), color(0x8a6238), smoothstep(-0.1, 0.3, middle.x.add(convex)));
  const grass = mix(pasture, heath, smoothstep(1500, 2100, altitude));
  const cliff = mix(
    color(0x515257),
    color(0x96918a),
    face.x.mul(0.9).add(face.w.mul(0.4)).add(convex).add(0.5).saturate(),
  );
  const stone = mix(color(0x8d8a86), cliff, smoothstep(0.12, 0.26, steep));
  const crowns = forestColor(broad.x, height, middle.w.add(0.5), 0.35).mul(middle.w.mul(0.9).add(0.8));
  const water = mix(color(0x3c7f78), color(0x0c3547), smoothstep(0, 12, depth));

  let albedo = mix(grass, stone, rock).mul(fine.x.mul(0.35).add(fine.w.mul(0.25)).add(1));
  albedo = mix(albedo, mix(color(0x5a6232), crowns, asCanopy), woods.mul(mix(surface.z, 1, asCanopy)));
  albedo = mix(albedo, color(0xe9edf2), snow);
  albedo = mix(albedo, color(0x7d7a62), shore);
  material.colorNode = mix(albedo, water, smoothstep(-0.2, 1.5, depth));

  const flatBumps = vec2(middle.y.add(middle.z), middle.y.sub(middle.z)).mul(0.5).add(fine.yz).add(broad.yz.mul(0.5));
  const faceBumps = vec3(face.y.mul(facesZ), face.z, face.y.mul(facesZ.oneMinus()));
  const roughness = mix(rock.mul(0.4).add(0.1), 0.16, snow).add(woods.mul(asCanopy).mul(0.7));
  // Of a far wood one sees the crowns' near sides, so it is bright with the sun behind the viewer and dark against it.
  const crownSides = eye.sub(positionWorld).normalize().xz.mul(woods.mul(asCanopy).mul(0.7));
  const tilt = lean.add(flatBumps.mul(roughness)).add(crownSides);
  const normal = vec3(tilt.x, level, tilt.y).add(faceBumps.mul(rock.mul(snow.mul(-0.9).add(1.15))));
  material.normalNode = mix(normal, vec3(0, 1, 0), smoothstep(0, 1.5, depth)).transformNormalByViewMatrix(
    cameraViewMatrix,
  );
  return material;
}
