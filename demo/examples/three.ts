import { createFarShade } from 'far-shade/three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import * as THREE from 'three/webgpu';
import { tile, towardSunAt, view } from './terrain.js';
import { createLand } from './three.land.js';

const main = document.querySelector('main') as HTMLElement;
addEventListener('error', ({ message }) => main.replaceChildren(message));

const renderer = await new THREE.WebGPURenderer({ antialias: true }).init();
main.append(renderer.domElement);

const sunLight = new THREE.DirectionalLight(0xffe2b8, 4);
const scene = new THREE.Scene().add(createLand(), sunLight, new THREE.HemisphereLight(0xa9c7f0, 0x3b3a2c, 0.9));
scene.background = new THREE.Color(0xa9c7f0);

const camera = new THREE.PerspectiveCamera(50, 1, 5, 20_000);
camera.position.set(...view.eye);
const controls = new OrbitControls(camera, renderer.domElement);
controls.target.set(...view.target);
controls.update();

const shade = createFarShade(renderer);
shade.attach(sunLight);
shade.write(tile);

function resize(): void {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
resize();
addEventListener('resize', resize);

renderer.setAnimationLoop((milliseconds) => {
  sunLight.position.set(...towardSunAt(milliseconds / 1000));
  renderer.render(scene, camera);
});
