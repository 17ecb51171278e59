// Turns wgsl/ into src/shaders.generated.ts: the code without comments, and the struct layouts, constants and
// bindings that wgsl_reflect finds in it. A file's first line, `// uses a.wgsl b.wgsl`, names what it builds on.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';
import { createMinifier } from './minify-wgsl.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const read = (path) => readFileSync(path, 'utf8');
const nameOf = (path) => basename(path, '.wgsl').replace(/-(.)/g, (_, letter) => letter.toUpperCase());

function withDependencies(path, found = new Set()) {
  for (const used of read(path)
    .match(/^\/\/ uses (.+)/)?.[1]
    .split(' ') ?? []) {
    withDependencies(join(dirname(path), used.trim()), found);
  }
  return found.add(path);
}

const sourceOf = (path) =>
  [...withDependencies(path)].map((file) => read(file).replace(/^\/\/ uses .+\s/, '')).join('\n');

/** A function that builds FarShadeParams from its floats, for engines whose uniforms cannot be structs. */
function unpacker(struct) {
  const members = struct.members.map(({ offset, size }) => {
    const first = (offset % 16) / 4;
    return `v[${offset >> 4}].${'xyzw'.slice(first, first + size / 4)}`;
  });
  return `fn farShadeParams(v: array<vec4f, ${struct.size / 16}>) -> FarShadeParams {\n  return FarShadeParams(${members.join(', ')});\n}\n`;
}

const storageTexture = (access) => ({ storageTexture: { format: 'r32uint', viewDimension: '2d-array', access } });

const LAYOUTS = {
  uniform: { buffer: { hasDynamicOffset: true } },
  readBuffer: { buffer: { type: 'read-only-storage' } },
  readWriteBuffer: { buffer: { type: 'storage' } },
  writeLayers: storageTexture('write-only'),
  readWriteLayers: storageTexture('read-write'),
  layers: { texture: { sampleType: 'uint', viewDimension: '2d-array' } },
  image: { texture: { sampleType: 'unfilterable-float' } },
};

function storageLayout({ type, access }) {
  if (type.name.startsWith('texture')) return type.access === 'write' ? 'writeLayers' : 'readWriteLayers';
  return access === 'read' ? 'readBuffer' : 'readWriteBuffer';
}

/** Code for a shader's layouts by name, in the order of their bindings. */
function bindingsOf(reflection) {
  const layouts = [
    ...reflection.uniforms.map((variable) => [variable, 'uniform']),
    ...reflection.storage.map((variable) => [variable, storageLayout(variable)]),
    ...reflection.textures.map((variable) => [variable, variable.type.name.endsWith('array') ? 'layers' : 'image']),
  ].sort(([a], [b]) => a.binding - b.binding);
  const entries = layouts.map(([{ name, binding }, layout], index) => {
    if (binding !== index)
      throw new Error(`${name} has binding ${binding}, but bindings must count from 0 with no gap.`);
    return `${name}: ${layout}`;
  });
  return `{ ${entries.join(', ')} }`;
}

const libraryPath = join(root, 'wgsl/lighting.wgsl');
const paramsStruct = () => new WgslReflect(read(join(root, 'wgsl/params.wgsl'))).structs[0];

/** The sampling library with its comments and the debug views, as the package ships it in a file. */
export const readableLibrary = () => `${sourceOf(join(root, 'wgsl/views.wgsl'))}\n${unpacker(paramsStruct())}`;

export function generateShaders() {
  const files = readdirSync(join(root, 'wgsl'), { recursive: true })
    .filter((file) => file.endsWith('.wgsl'))
    .sort()
    .map((file) => join(root, 'wgsl', file));
  const minify = createMinifier(files.map(read).join('\n'));
  const codeOf = (path) => `/* @__PURE__ */ join(${[...withDependencies(path)].map((file) => `${nameOf(file)}Code`)})`;
  // A bundler would fold `+` at build time, and ship a copy of the library in each shader.
  const lines = [
    '// Written by scripts/shaders.mjs from wgsl/.',
    "const join = (...parts: string[]): string => parts.join('');",
  ];
  for (const [name, layout] of Object.entries(LAYOUTS))
    lines.push(`const ${name} = ${JSON.stringify(layout)} as const;`);
  for (const file of files) {
    const code = minify(read(file), sourceOf(file));
    // Engines' preprocessors read by the line, and never see a pass.
    const text = dirname(file).endsWith('passes') ? code.replace(/([;{},])\n/g, '$1') : code;
    lines.push(`export const ${nameOf(file)}Code: string = ${JSON.stringify(text)};`);
  }
  lines.push(
    `export const libraryCode: string = ${codeOf(libraryPath)} + ${JSON.stringify(minify(unpacker(paramsStruct())))};`,
  );

  for (const file of files) {
    const own = read(file);
    // Layouts need only the declarations, and wgsl_reflect cannot parse every valid expression.
    const reflection = new WgslReflect(sourceOf(file).replace(/^(@compute.*\s+)?fn [\s\S]*?^}/gm, ''));
    for (const [, name, value] of own.matchAll(/^const (\w+) = (-?(?:0x[\da-f]+|[\d.e]+))u?;/gm)) {
      lines.push(`export const ${name} = ${value};`);
    }
    for (const { name, size, members } of reflection.structs.filter(({ name }) => own.includes(`struct ${name} {`))) {
      // The compiler writes a const enum's numbers in place, so the members' names stay out of the bundle.
      const offsets = members.map((member) => `${member.name} = ${member.offset / 4}`);
      lines.push(`export const enum ${name} { WORDS = ${size / 4}, ${offsets.join(', ')} }`);
    }
    if (own.includes('@compute')) {
      const bindings = bindingsOf(reflection);
      lines.push(
        `export const ${nameOf(file)}Shader = { name: '${nameOf(file)}', code: ${codeOf(file)}, bindings: ${bindings} } as const;`,
      );
    }
  }
  const target = join(root, 'src/shaders.generated.ts');
  const text = `${lines.join('\n')}\n`;
  if (!existsSync(target) || read(target) !== text) writeFileSync(target, text);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) generateShaders();
