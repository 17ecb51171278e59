// Needs dist/, so it runs with the Firefox tests, which build first.
import library from 'far-shade/far-shade.wgsl?raw';
import { test } from 'vitest';
import { device } from '../support/gpu.ts';
import { expectAsProbed, sceneShade } from './host.ts';

test('the shipped .wgsl file shades as the string does', async () => {
  await expectAsProbed(device, sceneShade(device), { library });
});
