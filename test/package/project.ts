import { cpSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';
import { run } from './run.ts';

const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));

/** The version that the checkout is tested with, so that a release elsewhere cannot fail a test. */
export const locked = (name) => `${name}@${packages[`node_modules/${name}`].version}`;

/** Copies a folder of test/package/ out of the checkout, and installs packages into it. Returns its path. */
export function createProject(template, specifiers) {
  const folder = mkdtempSync(join(inject('scratch'), `${template}-`));
  cpSync(join('test/package', template), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  run(`npm install --prefer-offline --no-audit --no-fund "${specifiers.join('" "')}"`, folder);
  return folder;
}
