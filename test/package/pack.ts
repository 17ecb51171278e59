// Vitest's global setup: `npm pack`, which also builds dist/.
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from './run.ts';

export default function setup(project) {
  const scratch = mkdtempSync(join(tmpdir(), 'far-shade-package-'));
  run(`npm pack --pack-destination "${scratch}"`);
  project.provide('scratch', scratch);
  project.provide('tarball', join(scratch, readdirSync(scratch)[0]));
  return () => rmSync(scratch, { recursive: true });
}
