// White ground, 256 m a side, seen from above. A ridge in the east shades it from x = −65 on.
import { readHeightmap, shadeHeightmap } from 'far-shade/heightmaps';
import { towardSun } from 'far-shade/maps';
import { createFarShade } from 'far-shade/three';
import * as THREE from 'three/webgpu';

async function main(): Promise<void> {
  const renderer = new THREE.WebGPURenderer();
  renderer.setSize(64, 64);
  document.body.append(renderer.domElement);
  await renderer.init();

  const material = new THREE.MeshBasicNodeMaterial();
  const ground = new THREE.PlaneGeometry(256, 256, 64, 64).rotateX(-Math.PI / 2);
  const scene = new THREE.Scene().add(new THREE.Mesh(ground, material));
  const camera = new THREE.OrthographicCamera(-128, 128, 128, -128, 1, 1000);
  camera.position.y = 500;
  camera.rotation.x = -Math.PI / 2;

  const grid = `ncols 3\nnrows 3\nxllcenter 0\nyllcenter 0\ncellsize 160\n${'0 0 160\n'.repeat(3)}`;
  const shade = createFarShade(renderer, { cells: 128, levels: 2 });
  shadeHeightmap(shade, await readHeightmap(new TextEncoder().encode(grid)), { originX: -160, originZ: -160 });
  shade.apply(material);
  shade.setSun(towardSun(90, 35.4));
  shade.upload();
  renderer.render(scene, camera);
  await shade.probe([0, 0, 0]);
  document.title = 'Drawn';
}

main();
