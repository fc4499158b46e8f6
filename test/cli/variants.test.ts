import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { variantName, variantsOf } from '../../src/node/variants/matrix.js';
import type { Files } from '../support/folders.js';
import { folderWith, GOOD, shader, tepui } from './call.js';

interface Listed {
  name: string;
  defines: Record<string, string | number | boolean>;
  specialization: Record<string, number | boolean | null>;
  code: string;
  map?: string;
  reflection?: string;
}

const BOTH = [false, true];

const project = (files: Files, matrix: unknown): string => folderWith({ ...files, 'v.json': JSON.stringify(matrix) });

const listed = (folder: string, output: string): Listed[] =>
  JSON.parse(readFileSync(join(folder, 'out', `${output}.variants.json`), 'utf8')).variants;

/** The last two lines name the source map, and sum up that name. */
const withoutMapName = (bytes: Buffer): string => bytes.toString('latin1').replace(/\/\/ Gen.*\n\/\/# .*\n$/, '');

/** Builds the variants, and compares each file of `output` with what a build of that variant alone writes. */
async function expectAsAlone(files: Files, matrix: unknown, flags: string, output: string) {
  const folder = project(files, matrix);
  const all = await tepui(`compile ${flags} --variants v.json --out-dir out --stats`, folder);
  expect(all.status, all.stderr).toBe(0);
  const variants = listed(folder, output);
  for (const [i, variant] of variants.entries()) {
    const macros = Object.entries(variant.defines).filter(([, value]) => value !== false);
    const constants = Object.entries(variant.specialization).filter(([, value]) => value !== null);
    const own = [
      ...macros.map(([name, value]) => `'-D${name}=${value === true ? 1 : value}'`),
      ...constants.map(([name, value]) => `--spec ${name}=${value}`),
    ];
    const alone = await tepui([`compile ${flags} --out-dir alone${i}`, ...own].join(' '), folder);
    for (const [kind, suffix] of Object.entries({ code: '', map: '.map', reflection: '.json' })) {
      const [ours, theirs] = [variant[kind as 'code'], `alone${i}/${output}${suffix}`];
      expect(ours !== undefined).toBe(alone.names.includes(theirs));
      if (ours)
        expect(withoutMapName(all.bytes(`out/${ours}`)), variant.name).toBe(withoutMapName(alone.bytes(theirs)));
    }
  }
  return {
    variants: variants.length,
    compiled: all.stderr.match(/^; the variant /gm)?.length,
    outputs: new Set(variants.map(({ code }) => code)).size,
  };
}

describe('each variant is what it would be alone', () => {
  const FILES = {
    'a.frag': shader(
      'color = vec4(shade() * SCALE);',
      '#include "lib.h"\n#ifdef NOTICE\n#include "notice.h"\n#endif\n#ifdef MOVED\n#line 90\n#endif',
    ),
    'lib.h': 'float shade() {\n#if QUALITY > 1\n  return gl_FragCoord.x;\n#else\n  return gl_FragCoord.y;\n#endif\n}',
    'notice.h': '// Copyright 2020 Someone',
  };

  it('compiles once where the tokens are equal, though the macros differ in length', async () => {
    const matrix = { defines: { QUALITY: [0, 1, 2, 3000], UNUSED: BOTH, SCALE: ['2.0'] } };
    const counts = await expectAsAlone(FILES, matrix, 'a.frag --target spirv -g --reflect', 'a.frag.spv');
    expect(counts).toEqual({ variants: 8, compiled: 2, outputs: 2 });
  });

  it.each([
    ['--target spirv -g', 'a.frag.spv', 2],
    ['--source-map', 'a.frag.wgsl', 8],
    ['--target glsl-es --minify', 'a.frag.glsl', 2],
  ])('tells apart what is no token, with %s', async (flags, output, outputs) => {
    const matrix = { defines: { NOTICE: BOTH, MOVED: BOTH, SCALE: ['(1.0+2.0)', '(1.0 + 2.0)'] } };
    expect(await expectAsAlone(FILES, matrix, `a.frag ${flags}`, output)).toMatchObject({ outputs });
  });

  it('tells apart macros that differ in an operator or in the order of their words', async () => {
    const text = shader('color = vec4(SUM);', 'uniform float x, y;');
    const matrix = { defines: { SUM: ['x - y', 'y - x', 'x / y', 'x-y'] } };
    const counts = await expectAsAlone({ 'a.frag': text }, matrix, 'a.frag', 'a.frag.wgsl');
    expect(counts).toEqual({ variants: 4, compiled: 3, outputs: 3 });
  });

  it.each(['a.frag', 'a.frag --dialect opengl'])('where a macro matters only to one API, in %s', async (flags) => {
    const text = shader('color = vec4(x * K);', 'uniform float x;\n#ifdef VULKAN\n#undef K\n#define K 1\n#endif');
    const counts = await expectAsAlone({ 'a.frag': text }, { defines: { K: [2, 3] } }, flags, 'a.frag.wgsl');
    expect(counts.outputs).toBe(2);
  });

  it('where a macro moves the varyings of the paired vertex shader', async () => {
    const files = {
      'a.vert': `#version 300 es\n#ifdef MORE\nout vec4 a[15];\n#endif\nout vec4 b;
        void main() { b = gl_Position = vec4(SIZE); }`,
      'a.frag': '#version 300 es\nprecision highp float; in vec4 b; out vec4 c; void main() { c = b; }',
    };
    const matrix = { defines: { MORE: BOTH, SIZE: [1], UNUSED: BOTH } };
    const counts = await expectAsAlone(files, matrix, 'a.vert a.frag --reflect', 'a.frag.wgsl');
    expect(counts).toEqual({ variants: 4, compiled: 4, outputs: 2 });
  });

  it('with constants by name and by id', async () => {
    const text = `#version 450\nlayout(local_size_x_id = 7) in; layout(constant_id = 1) const bool fast = true;
      layout(binding = 0) buffer B { uint x; }; void main() { x = fast ? gl_WorkGroupSize.x : 0u; }`;
    const matrix = { specialization: { fast: [null, ...BOTH], 7: [8, 16] } };
    const counts = await expectAsAlone({ 'a.comp': text }, matrix, 'a.comp --target spirv', 'a.comp.spv');
    expect(counts.outputs).toBe(6);
  });

  it("with WESL's conditions and WGSL's overrides", async () => {
    const text = `override gain = 1.0; @if(RED) const r = 1.0; @if(!RED) const r = 0.5;
      @fragment fn main() -> @location(0) vec4f { return vec4f(r * gain); }`;
    const matrix = { defines: { RED: BOTH, UNUSED: BOTH }, specialization: { gain: [null, 3] } };
    const counts = await expectAsAlone({ 'a.wesl': text }, matrix, 'a.wesl', 'a.wgsl');
    expect(counts).toEqual({ variants: 8, compiled: 4, outputs: 4 });
  });
});

describe('a build with variants', () => {
  const SCALED = shader('color = vec4(K);');
  const BUILD = 'compile a.frag --variants v.json --out-dir out';

  it('names the variants that fail, and writes nothing for their shader', async () => {
    const folder = project({ 'a.frag': SCALED }, { defines: { K: [1, 'nothing'], FOG: BOTH } });
    const { status, stderr, names } = await tepui(BUILD, folder);
    expect([status, names]).toEqual([1, ['a.frag', 'v.json']]);
    expect(stderr.match(/error: .*/g)).toEqual([expect.stringContaining("(in the variant 'K=nothing' and 1 more)")]);
    expect((await tepui('check a.frag --variants v.json', folder)).stderr).toBe(stderr);
  });

  it('makes the manifest depend on the matrix and on what any variant includes', async () => {
    const text = shader('color = vec4(1);', '#ifdef FOG\n#include "fog.h"\n#endif');
    const folder = project({ 'a.frag': text, 'fog.h': '' }, { defines: { FOG: BOTH } });
    const rule = 'out/a.frag.wgsl.variants.json: a.frag v.json fog.h\n';
    expect((await tepui(`${BUILD} -MD`, folder)).read('out/a.frag.wgsl.variants.json.d')).toBe(rule);
    expect((await tepui('compile a.frag --variants v.json -M --out-dir out', folder)).stdout).toBe(rule);
  });

  it('takes a constant that only one stage has, but not one that none has', async () => {
    const files = {
      'a.frag': shader('color = vec4(gain);', 'layout(constant_id = 0) const float gain = 1.0;'),
      'a.vert': '#version 450\nvoid main() { gl_Position = vec4(1); }',
    };
    const folder = project(files, { specialization: { gain: [2, 3] } });
    expect((await tepui(`${BUILD} a.vert`, folder)).status).toBe(0);
    const distinct = (output: string) => new Set(listed(folder, output).map(({ code }) => code)).size;
    expect([distinct('a.vert.wgsl'), distinct('a.frag.wgsl')]).toEqual([1, 2]);
    expect(await tepui(`${BUILD} a.vert`, project(files, { specialization: { gian: [null, 2] } }))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("v.json: error: no shader has the specialization constant 'gian'"),
      names: ['a.frag', 'a.vert', 'v.json'],
    });
  });

  it('deletes the files that no variant has any longer, unless they were edited', async () => {
    const folder = project({ 'a.frag': SCALED }, { defines: { K: [1, 2, 3] } });
    await tepui(BUILD, folder);
    const paths = listed(folder, 'a.frag.wgsl').map(({ code }) => join(folder, 'out', code));
    writeFileSync(paths[2], 'fn mine() {}');
    writeFileSync(join(folder, 'v.json'), '\uFEFF{\r\n"defines": { "K": [1] }\r\n}');
    expect((await tepui(BUILD, folder)).status).toBe(0);
    expect(paths.map(existsSync)).toEqual([true, false, true]);
  });

  it('refuses standard output, and a file that is not JSON', async () => {
    const folder = project({ 'a.frag': GOOD, 'bad.json': '{\n"defines": {},\n}' }, {});
    expect((await tepui('compile a.frag --variants v.json', folder)).stderr).toContain('pass --out-dir');
    const { stderr } = await tepui('compile a.frag --variants bad.json --out-dir out', folder);
    expect(stderr).toMatch(/^bad.json:3:1: error: it is not JSON/);
  });
});

describe('a matrix', () => {
  it('leaves out what is excluded, and joins a list without repeats', () => {
    const variants = variantsOf([
      { defines: { A: BOTH, N: [1, 2, 3] }, exclude: [{ A: false, N: [2, 3] }, { N: 3 }] },
      { defines: { N: [1, 9] }, specialization: { on: [null] } },
      { specialization: { on: [false] } },
      {},
    ]);
    expect(variants.map(variantName)).toEqual(['N=1', 'A N=1', 'A N=2', 'N=9', 'on=false', 'default']);
  });

  const switches = (count: number) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`M${i}`, BOTH]));
  const range = Array.from({ length: 129 }, (_, i) => i);

  it.each([
    [{ define: {} }, "did you mean 'defines'?"],
    [null, 'must be an object'],
    [{ defines: { A: [] } }, "the values of 'A' must be a list"],
    [{ defines: { 'A B': [1] } }, 'is no name for a macro'],
    [{ defines: { A: [1] }, specialization: { A: [1] } }, 'both a macro and a constant'],
    [{ defines: { FOG: BOTH }, exclude: [{ FOGG: true }] }, "did you mean 'FOG'?"],
    [{ defines: { FOG: BOTH }, exclude: [{ FOG: 1 }] }, "the value 1, which 'FOG' never has"],
    [{ defines: { FOG: BOTH }, exclude: [{ FOG: BOTH }] }, 'leaves no variant'],
    [{ defines: switches(21) }, 'more combinations than the limit of 1048576'],
    [{ defines: { A: range, B: range } }, 'more variants than the limit of 16384'],
  ])('is refused (%#)', (matrix, message) => {
    expect(() => variantsOf(matrix as never)).toThrow(message);
  });
});
