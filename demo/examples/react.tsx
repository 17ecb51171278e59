import { Canvas } from '@react-three/fiber';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { WebGPURenderer } from 'three/webgpu';
import { ShadedSun } from './react.sun.js';
import { tile, towardSunAt, view } from './terrain.js';
import { createLand } from './three.land.js';

const main = document.querySelector('main') as HTMLElement;
const land = createLand();

createRoot(main, { onUncaughtError: (error) => document.body.append(String(error)) }).render(
  <StrictMode>
    <Canvas
      flat
      shadows="percentage"
      gl={({ canvas }) => new WebGPURenderer({ canvas: canvas as HTMLCanvasElement, antialias: true }).init()}
      camera={{ fov: 50, near: 5, far: 20_000, position: view.eye }}
      onCreated={({ camera }) => camera.lookAt(...view.target)}
    >
      <color attach="background" args={[0xa9c7f0]} />
      <hemisphereLight args={[0xa9c7f0, 0x3b3a2c, 0.9]} />
      <ShadedSun tile={tile} towardSunAt={towardSunAt} />
      <primitive object={land} />
    </Canvas>
  </StrictMode>,
);
