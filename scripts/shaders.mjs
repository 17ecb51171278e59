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

function bindingsOf(reflection) {
  const layouts = [
    ...reflection.uniforms.map((v) => [v, { buffer: { hasDynamicOffset: true } }]),
    ...reflection.storage.map((v) => [
      v,
      v.type.name.startsWith('texture')
        ? {
            storageTexture: {
              format: 'r32uint',
              viewDimension: '2d-array',
              access: v.type.access === 'write' ? 'write-only' : 'read-write',
            },
          }
        : { buffer: { type: v.access === 'read' ? 'read-only-storage' : 'storage' } },
    ]),
    ...reflection.textures.map((v) => [
      v,
      {
        texture: v.type.name.endsWith('array')
          ? { sampleType: 'uint', viewDimension: '2d-array' }
          : { sampleType: 'unfilterable-float' },
      },
    ]),
  ];
  return Object.fromEntries(
    layouts.map(([variable, layout]) => [variable.name, { binding: variable.binding, ...layout }]),
  );
}

const libraryPath = join(root, 'wgsl/views.wgsl');
const paramsStruct = () => new WgslReflect(read(join(root, 'wgsl/params.wgsl'))).structs[0];

/** The sampling library with its comments, as the package ships it in a file. */
export const readableLibrary = () => `${sourceOf(libraryPath)}\n${unpacker(paramsStruct())}`;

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
  for (const file of files)
    lines.push(`const ${nameOf(file)}Code: string = ${JSON.stringify(minify(read(file), sourceOf(file)))};`);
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
      const bindings = JSON.stringify(bindingsOf(reflection));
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
