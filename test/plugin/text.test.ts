import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { build, type Rollup } from 'vite';
import { describe, expect, it, onTestFinished } from 'vitest';
import { compile } from '../../src/index.js';
import tepui from '../../src/plugin/index.js';
import { loadModule, type PluginOptions } from '../../src/plugin/load.js';
import { stripText } from '../../src/plugin/text-comments.js';
import { formatDiagnostic } from '../../src/source/diagnostics.js';
import { type Files, scratchFolder, writeFiles } from '../support/folders.js';

/** Imports the first file, and gives its text or the errors. */
function imported(files: Files, options: PluginOptions = {}, folder = scratchFolder(files, onTestFinished)): string {
  const { code, diagnostics } = loadModule(join(folder, Object.keys(files)[0]), { target: 'text', ...options });
  return code ? JSON.parse(/= (.*);\n/.exec(code)?.[1] as string) : diagnostics.map(formatDiagnostic).join('\n');
}

describe('the target text', () => {
  it.each(['"b.glsl"', "'b.glsl';", 'b.glsl', 'b;', './b', '"lib\\\\c"', 'noise/d', '"e f"', 'g.v2'])(
    'resolves #include %s',
    (path) => {
      const names = ['b', 'lib/c', 'node_modules/noise/d', 'e f', 'g.v2'];
      const others = Object.fromEntries(names.map((name) => [`${name}.glsl`, 'found\n']));
      expect(imported({ 'a.frag': `x\n#include ${path}\ny`, ...others })).toBe('x\nfound\ny');
    },
  );

  it('starts a path with a slash from the working folder', () => {
    const path = relative('', 'examples/water.frag');
    expect(imported({ 'a.frag': `#include /${path}` })).toBe(readFileSync(path, 'utf8').trimEnd());
  });

  it('leaves chunks, conditions and comments alone', () => {
    const text = '#ifdef A\n  #include <common>\n#endif\n// #include no\n/*\n#include no\n*/ $& `${\n';
    expect(imported({ 'a.glsl': text })).toBe(text);
    expect(imported({ 'a.wgsl': '/* /* */\n#include no\n*/\n#include b', 'b.wgsl': 'fn' })).toMatch(/\*\/\nfn$/);
  });

  it('keeps what is beside an include out of its last comment', () => {
    expect(imported({ 'a.frag': '{ #include b; }', 'b.glsl': 'x; // end' }, { minify: true })).toBe('{x;}');
  });

  it('is the same for files as Windows saves them', () => {
    const files = { 'A.FRAG': '\uFEFF#include é\r\nx\r\n', 'é.glsl': '\uFEFF#define A \\\r\n 1\r\n' };
    expect(imported(files, { minify: true })).toBe('#define A 1\nx');
  });

  it('puts #version first, and macros after it', () => {
    const files = { 'a.frag': '// Water\n#version 300 es\nx' };
    expect(imported(files, { defines: { A: true } })).toBe('#version 300 es\n#define A 1\n// Water\nx');
  });

  it('keeps each licence once when it minifies', () => {
    const files = { 'a.frag': '#version 300 es\n#include b\n#include b', 'b.glsl': '/* Licence: MIT */\nx; // Note' };
    expect(imported(files, { minify: true })).toBe('#version 300 es\n// Licence: MIT\nx;x;');
    expect(imported(files, { minify: true, comments: 'none' })).toBe('#version 300 es\nx;x;');
  });

  it('takes a file with #pragma once one time, whichever condition holds', () => {
    const files = {
      'a.frag': '#if A\n#include b\n#endif\n#include b\n#include b\nvoid main() { gl_FragColor = vec4(ONE); }',
      'b.glsl': '#pragma once\n#include b\nconst lowp float ONE = 1.0;',
    };
    const text = imported(files);
    expect(text.match(/ONE =/g)).toHaveLength(2);
    for (const A of [0, 1]) expect(compile(text, { stage: 'fragment', defines: { A } }).code).toContain('@fragment');
  });

  const doubling = Object.fromEntries(
    Array.from({ length: 20 }, (_, i) => [`${i}.glsl`, i < 19 ? `#include ${i + 1}\n`.repeat(2) : '']),
  );

  it.each<[Files, RegExp]>([
    [{ 'a.frag': '#include b', 'b.glsl': '\n #include c' }, /b\.glsl:2:2: error: cannot find the included file 'c'/],
    [{ 'a.glsl': '#include b', 'b.glsl': '#include a' }, /b\.glsl:1:1: error: '.*a\.glsl' includes itself/],
    [{ 'a.frag': '#include b\n*/', 'b.glsl': 'x /*' }, /b\.glsl:1:3: error: this comment never ends/],
    [{ 'a.frag': '#include b', 'b.glsl': Buffer.from('\uFEFFfloat x;', 'utf16le') }, /b\.glsl:1:1: .*UTF-16/],
    [{ 'a.spv': Uint8Array.of(3, 2, 35, 7) }, /SPIR-V has no text/],
    [doubling, /more includes than the limit/],
  ])('reports mistake %#', (files, message) => expect(imported(files)).toMatch(message));

  it('reads only what is permitted, and notes what to watch', () => {
    const folder = scratchFolder({ 'a.frag': '#include b\n#include .env', 'b.glsl': '', '.env': 'x' }, onTestFinished);
    const { diagnostics, paths } = loadModule(join(folder, 'a.frag?target=text'), {}, (path) => !path.endsWith('.env'));
    expect(diagnostics).toMatchObject([{ line: 2, message: expect.stringContaining('does not allow') }]);
    expect(paths.get(join(folder, 'b.glsl'))).toBe(true);
  });
});

it.each([
  ['float  a = b - -c + 0xE + 1 ; // x \\\n y', 'glsl', 'float a=b- -c+0xE +1;'],
  ['a/**/b / /**/ *c\nelse\nd', 'glsl', 'a b/ *c else d'],
  [
    'x;\n  #  define F  (x) /* a\n b */ + 1\n#include <common>\ny',
    'glsl',
    'x;\n# define F (x) + 1\n#include <common>\ny',
  ],
  ['var é : array<vec2<f32> > = /* /* */ */ x; // \\\n@vertex\nfn', 'wgsl', 'var é:array<vec2<f32> > =x;@vertex fn'],
] as const)('strips %j', (text, language, stripped) => expect(stripText(text, language)).toBe(stripped));

it('builds a worker in Vite, and a worker within it', async () => {
  const spawn = (name: string): string => `new Worker(new URL('./${name}.js', import.meta.url), { type: 'module' });`;
  const root = scratchFolder({ 'main.js': spawn('outer'), 'outer.js': spawn('inner') }, onTestFinished);
  writeFiles(root, { 'inner.js': "import a from './a.frag'; postMessage(a);", 'a.frag': 'float  marble;' });
  const { output } = (await build({
    root,
    configFile: false,
    logLevel: 'silent',
    plugins: [tepui.vite({ target: 'text', minify: true })],
    build: { write: false, rollupOptions: { input: join(root, 'main.js') } },
  })) as Rollup.RollupOutput;
  expect(output.find(({ fileName }) => fileName.includes('inner'))).toMatchObject({
    source: expect.stringContaining('float marble;'),
  });
});
