import { wgsl } from 'far-shade';
import { viewsWgsl } from 'far-shade/views';
import { expect, test } from 'vitest';
import { codeBlocks } from '../../scripts/code-blocks.mjs';
import { device, shadeFor } from '../support/gpu.ts';

const pages = import.meta.glob(['../../README.md', '../../docs/*.md'], {
  query: '?raw',
  import: 'default',
  eager: true,
});

/** A block that starts with a statement is an excerpt. */
const WHOLE = /^(\s*\/\/.*\n)*\s*(@|(fn|struct|alias|override|const) |var<)/;

const blocks = Object.entries(pages).flatMap(([path, markdown]) =>
  codeBlocks(markdown)
    .filter(({ language, code }) => language === 'wgsl' && WHOLE.test(code))
    .map(({ code, line }) => [`${path.slice('../../'.length)}:${line}`, code]),
);

test.each(blocks)('the WGSL at %s compiles', async (_, code) => {
  const module = device.createShaderModule({ code: wgsl + viewsWgsl + shadeFor().bindings.declarations(1) + code });
  expect((await module.getCompilationInfo()).messages.map(({ message }) => message)).toEqual([]);
});
