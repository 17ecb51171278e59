// Builds dist/: JavaScript and declarations from src/, and the sampling library as a .wgsl file.
import { execSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { generateShaders, readableLibrary } from './shaders.mjs';

generateShaders();
rmSync('dist', { recursive: true, force: true });
execSync('npx tsc -p tsconfig.build.json', { stdio: 'inherit' });
writeFileSync('dist/far-shade.wgsl', readableLibrary());
