import { Canvas } from '@react-three/fiber';
import { createElement, StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ShadedSun } from '../../demo/examples/react.sun.js';
import { expectRatio, options, probePixels, tile, towardSun } from '../support/scene.js';
import { expectSame, logged, openRenderer, shadeOn, stage } from './stage.js';

test("the example's sun shades under StrictMode, and leaves no atlas behind when it goes", async () => {
  const renderer = await openRenderer();
  const { ground, camera, draw } = stage(undefined, renderer);
  const reference = shadeOn(renderer);
  const { sunlight } = await probePixels(reference);
  reference.dispose();
  const createTexture = vi.spyOn(renderer.backend.device, 'createTexture');
  const destroy = vi.spyOn(GPUTexture.prototype, 'destroy');
  onTestFinished(() => destroy.mockRestore());
  const atlases = () => createTexture.mock.results.map(({ value }) => value).filter(({ label }) => /atlas/.test(label));
  const alive = () => atlases().filter((atlas) => !destroy.mock.contexts.includes(atlas)).length;

  let state: { advance(seconds: number): void } | undefined;
  const page = document.body.appendChild(document.createElement('div'));
  page.style.cssText = 'width: 64px; height: 64px';
  const root = createRoot(page);
  onTestFinished(() => root.unmount());
  const canvas = {
    gl: renderer,
    camera: Object.assign(camera, { manual: true }),
    frameloop: 'never',
    shadows: 'percentage',
    onCreated: (created) => (state = created),
  };
  const show = (sun) =>
    root.render(
      createElement(
        StrictMode,
        null,
        createElement(Canvas, canvas, createElement('primitive', { object: ground }), sun),
      ),
    );
  const frame = () => draw({ render: () => state.advance(1) });
  const eventually = (check) => vi.waitFor(check, { timeout: 60_000 });
  const unshaded = createElement('directionalLight', { position: towardSun, color: 0xffe2b8, intensity: 4 });
  const shaded = (given) => createElement(ShadedSun, { tile, towardSunAt: () => towardSun, options: given });

  show(unshaded);
  await eventually(async () => expect(Math.min(...(await frame()))).toBeGreaterThan(0.1));
  const plain = await frame();
  // react-three-fiber's own warning.
  expect(logged.splice(0).filter((line) => !line.startsWith('THREE.Clock'))).toEqual([]);

  show(shaded(options));
  await eventually(async () => expectRatio(await frame(), plain, sunlight, 0.01));
  expect([atlases().length, alive()]).toEqual([2, 1]);

  show(shaded({ ...options }));
  await eventually(() => expect(atlases()).toHaveLength(3));
  await eventually(async () => expectRatio(await frame(), plain, sunlight, 0.01));
  expect(alive()).toBe(1);

  show(unshaded);
  await eventually(() => expect(alive()).toBe(0));
  expectSame(await frame(), plain);
});
