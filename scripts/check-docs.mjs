// Type-checks every js, ts, jsx and tsx block of README.md and docs/, each as a module of its own.
// Usage: node scripts/check-docs.mjs [PAGE…]
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { codeBlocks } from './code-blocks.mjs';
import { generateShaders } from './shaders.mjs';

/** What a block may use without declaring it. A page speaks of the engine that it last imported, or else of three.js. */
const COMMON = {
  device: 'GPUDevice',
  towardSun: '[number, number, number]',
  onTile: "(listener: (tile: import('far-shade').Tile) => void) => void",
};
const ENGINES = {
  three: {
    renderer: "import('three/webgpu').WebGPURenderer",
    scene: "import('three/webgpu').Scene",
    camera: "import('three/webgpu').PerspectiveCamera",
    sunLight: "import('three/webgpu').DirectionalLight",
    groundMaterial: "import('three/webgpu').MeshStandardNodeMaterial",
  },
  babylon: {
    renderer: "import('@babylonjs/core').WebGPUEngine",
    scene: "import('@babylonjs/core').Scene",
    camera: "import('@babylonjs/core').Camera",
    sunLight: "import('@babylonjs/core').DirectionalLight",
    groundMaterial: "import('@babylonjs/core').PBRMaterial",
  },
  playcanvas: {
    renderer: "import('playcanvas').AppBase",
    scene: "import('playcanvas').Scene",
    camera: "import('playcanvas').Entity",
    sunLight: "import('playcanvas').Entity",
    groundMaterial: "import('playcanvas').StandardMaterial",
  },
};
const EXTENSIONS = { js: 'js', javascript: 'js', jsx: 'jsx', ts: 'ts', typescript: 'ts', tsx: 'tsx' };

function createProject(folder, engine) {
  const shade = `ReturnType<typeof import('far-shade/${engine}').createFarShade>`;
  const globals = Object.entries({ ...COMMON, ...ENGINES[engine], shade });
  mkdirSync(folder);
  writeFileSync(
    join(folder, 'globals.ts'),
    globals.map(([name, type]) => `declare const ${name}: ${type};\n`).join(''),
  );
  const compilerOptions = { checkJs: true, noImplicitAny: false };
  const config = { extends: resolve('tsconfig.json'), compilerOptions, include: ['.'] };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(config));
}

const allPages = () =>
  ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)].filter((name) => name.endsWith('.md'));

generateShaders();
mkdirSync('.cache', { recursive: true });
const scratch = mkdtempSync('.cache/docs-');
const projects = new Set();
const origins = [];
try {
  for (const page of process.argv.length > 2 ? process.argv.slice(2) : allPages()) {
    let engine = 'three';
    for (const { language, code, line } of codeBlocks(readFileSync(page, 'utf8'))) {
      if (!EXTENSIONS[language]) continue;
      engine = code.match(/'far-shade\/(three|babylon|playcanvas)'/)?.[1] ?? engine;
      const folder = join(scratch, engine);
      if (!projects.has(folder)) createProject(folder, engine);
      projects.add(folder);
      // Blank lines keep the page's line numbers.
      const file = join(folder, `block${origins.push(page) - 1}.${EXTENSIONS[language]}`);
      writeFileSync(file, `${'\n'.repeat(line - 1)}${code}\nexport {};\n`);
    }
  }
  for (const folder of projects) {
    const { status, stdout, stderr } = spawnSync(`npx tsc -p ${folder} --pretty false`, {
      shell: true,
      encoding: 'utf8',
    });
    process.stdout.write((stdout + stderr).replace(/^\S*block(\d+)\.\w+/gm, (_, index) => origins[index]));
    if (status !== 0) process.exitCode = 1;
  }
  console.log(`${origins.length} code blocks checked: ${process.exitCode ? 'some are wrong' : 'all are right'}.`);
} finally {
  rmSync(scratch, { recursive: true });
}
