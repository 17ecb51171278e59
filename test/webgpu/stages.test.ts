import { test } from 'vitest';
import { device } from '../support/gpu.ts';
import { expectAsProbed, sceneShade } from './host.ts';

test.each(['vertex', 'fragment', 'compute'])('a march in the %s stage agrees with probe', async (stage) => {
  await expectAsProbed(device, sceneShade(device), { stage });
});
