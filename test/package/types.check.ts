import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { createProject, locked } from './project.ts';

const RESOLUTIONS = ['--module esnext --moduleResolution bundler', '--module nodenext'];

/** Without `skipLibCheck`, so that a fault in the package's declarations shows. */
function typeErrors(folder, files) {
  return RESOLUTIONS.flatMap((resolution) => {
    const command = `npx --no-install tsc --noEmit --strict --target es2022 --pretty false ${resolution} ${files}`;
    const { stdout, stderr } = spawnSync(command, { cwd: folder, shell: true, encoding: 'utf8' });
    return (stdout + stderr).split('\n').filter((line) => /^\S/.test(line));
  });
}

test('the types need no other package under the current TypeScript', () => {
  const folder = createProject('consumer', [inject('tarball'), locked('typescript')]);
  expect(typeErrors(folder, 'core.ts')).toEqual([]);
});

test("the types work under TypeScript 5, with the host's @webgpu/types", () => {
  const folder = createProject('consumer', [inject('tarball'), 'typescript@5.9', locked('@webgpu/types')]);
  expect(typeErrors(folder, '--types @webgpu/types core.ts')).toEqual([]);
});

test("each adapter's types fit its engine's", () => {
  const engines = ['typescript', 'three', '@types/three', '@babylonjs/core', 'playcanvas'].map(locked);
  const folder = createProject('consumer', [inject('tarball'), ...engines]);
  cpSync('test/package/app/main.ts', join(folder, 'app.ts'));
  const othersDeclarations = /^node_modules\/(?!far-shade\/)/;
  expect(typeErrors(folder, 'engines.ts app.ts').filter((line) => !othersDeclarations.test(line))).toEqual([]);
});
