// The examples' land as three.js meshes. Nothing here knows of far-shade.
import * as THREE from 'three/webgpu';
import { mesh, trees } from './terrain.js';

export function createLand(): THREE.Group {
  const geometry = new THREE.BufferGeometry()
    .setAttribute('position', new THREE.BufferAttribute(mesh.positions, 3))
    .setAttribute('normal', new THREE.BufferAttribute(mesh.normals, 3))
    .setIndex(new THREE.BufferAttribute(mesh.indices, 1));
  const ground = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color: 0x9a9a68 }));

  const cone = new THREE.ConeGeometry(1, 1, 8, 3).translate(0, 0.5, 0);
  const wood = new THREE.InstancedMesh(cone, new THREE.MeshStandardMaterial({ color: 0x3f6338 }), trees.length);
  for (const [index, { x, y, z, r, height }] of trees.entries())
    wood.setMatrixAt(index, new THREE.Matrix4().makeScale(r, height, r).setPosition(x, y, z));
  return new THREE.Group().add(ground, wood);
}
