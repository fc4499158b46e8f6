import { readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { compile } from '../../src/index.js';
import { writeFiles } from '../support/folders.js';
import { folderWith, GOOD, shader, tepui } from './call.js';

const OTHER = shader('color = vec4(0.75);');
const VERTEX = '#version 450\nvoid main() { gl_Position = vec4(1); }';
const COMPUTE = '#version 450\nbuffer B { int n; };\nvoid main() { n = 1; }';

/** A module with the generator number of glslang. */
function foreignSpirv(): Buffer {
  const { code } = compile(OTHER, { stage: 'fragment', target: 'spirv' });
  code[2] = 0x8000b;
  return Buffer.from(code.buffer, code.byteOffset, code.byteLength);
}

describe('a source that tepui did not write', () => {
  const sources = {
    'b.frag': OTHER,
    'B.FRAG': OTHER,
    'a.frag.glsl': '// Nothing here yet.',
    'a.frag.wgsl': '@fragment fn main() {}',
    'common.h': 'float twice(float x) { return 2.0 * x; }',
    'a.frag.spv.d': '#define K 1',
    'wide.inc': Buffer.from('\ufeffconst float K = 1.0;', 'utf16le'),
    'b.spv': foreignSpirv(),
  };

  it.each([
    ['compile -o b.frag a.frag', 'b.frag'],
    ['compile -o B.FRAG a.frag', 'B.FRAG'],
    ['-o b.frag a.frag', 'b.frag'],
    ['-E -o b.frag a.frag', 'b.frag'],
    ['-M -o b.frag a.frag', 'b.frag'],
    ['compile a.frag --out-dir . --target glsl-es', 'a.frag.glsl'],
    ['compile early.frag a.frag --out-dir . --target glsl-es', 'a.frag.glsl'],
    ['compile a.frag --out-dir . --source-map', 'a.frag.wgsl'],
    ['compile a.frag -o link.wgsl', 'link.wgsl'],
    ['compile a.frag -o new.wgsl --reflect=b.frag', 'b.frag'],
    ['compile a.frag -o new.wgsl -MD -MF common.h', 'common.h'],
    ['compile a.frag -o linked.wgsl --source-map', 'linked.wgsl.map'],
    ['-c a.frag -MD', 'a.frag.spv.d'],
    ['a.frag -mfmt=c -o wide.inc', 'wide.inc'],
    ['compile -o b.spv a.spv', 'b.spv'],
    ['compile a.frag -o new.spv -MD -MF b.spv', 'b.spv'],
    ['run c.comp --save B=b.frag', 'b.frag'],
    ['render a.frag --size 1 -o link.png', 'link.png'],
  ])('is kept by %s', async (line, name) => {
    const early = '#version 450\n#error\n#include "a.frag.glsl"';
    const folder = folderWith({ 'a.frag': GOOD, 'early.frag': early, 'c.comp': COMPUTE });
    for (const [file, content] of Object.entries(sources)) writeFileSync(join(folder, file), content);
    for (const link of ['link.wgsl', 'link.png', 'linked.wgsl.map']) symlinkSync('a.frag.glsl', join(folder, link));
    const { names } = await tepui('compile a.frag -o a.spv', folder);
    const run = await tepui(line, folder);
    expect(run).toMatchObject({ status: 1, names });
    expect(run.stderr).toContain(`${name}: error: the output would overwrite`);
    for (const [file, content] of Object.entries(sources)) expect(run.bytes(file)).toEqual(Buffer.from(content));
  });
});

describe('a rebuild', () => {
  it.each([
    ['compile a.frag -o out.wgsl', 'out.wgsl'],
    ['compile a.frag -o out.wgsl --minify --reflect -MD', 'out.wgsl'],
    ['compile a.frag -o out.frag --minify --source-map', 'out.frag'],
    ['compile . --out-dir . --target glsl-es', 'a.frag.glsl'],
    ['compile a.frag -o out.ir', 'out.ir'],
    ['-E a.frag -o out.glsl', 'out.glsl'],
    ['a.frag -o out.frag --target spirv', 'out.frag'],
    ['a.frag -mfmt=num -o out.h', 'out.h'],
  ])('replaces what %s wrote', async (line, name) => {
    const folder = folderWith({ 'a.frag': GOOD });
    await tepui(line, folder);
    writeFiles(folder, { 'a.frag': OTHER });
    const run = await tepui(line, folder);
    expect(run).toMatchObject({ status: 0, stderr: '' });
    expect(run.bytes(name)).toEqual((await tepui(line, { 'a.frag': OTHER })).bytes(name));
  });

  it.each([
    ['a change of line endings', (text: string) => text.replaceAll('\n', '\r\n'), 0],
    ['a trimmed last line', (text: string) => text.trimEnd(), 0],
    ['an edit', (text: string) => text.replace('0.5', '0.6'), 1],
    ['code after the comment', (text: string) => `${text}fn mine() {}\n`, 1],
  ])('after %s', async (_, edit, status) => {
    const folder = folderWith({ 'a.frag': GOOD });
    const edited = edit((await tepui('compile a.frag -o a.wgsl', folder)).read('a.wgsl'));
    writeFiles(folder, { 'a.frag': OTHER, 'a.wgsl': edited });
    const run = await tepui('compile a.frag -o a.wgsl', folder);
    expect([run.status, run.stderr.includes('has been edited')]).toEqual([status, status === 1]);
    expect(run.read('a.wgsl')).toEqual(status ? edited : expect.stringContaining('0.75'));
  });

  it("takes over the API's code or an empty file, adds only a comment, and keeps the file's mode", async () => {
    const { code } = compile(GOOD, { stage: 'fragment' });
    for (const old of [code, '']) {
      const folder = folderWith({ 'a.frag': GOOD });
      writeFileSync(join(folder, 'a.wgsl'), old, { mode: 0o600 });
      const text = (await tepui('compile a.frag -o a.wgsl', folder)).read('a.wgsl');
      expect(text.replace(/\/\/ Generated by tepui \w{8}\n$/, '!')).toBe(`${code}!`);
      expect(statSync(join(folder, 'a.wgsl')).mode & 0o777).toBe(0o600);
    }
  });

  it('replaces the SPIR-V that glslc made of the same shader', async () => {
    const folder = folderWith({ 'a.frag': GOOD });
    writeFileSync(join(folder, 'a.frag.spv'), foreignSpirv());
    expect((await tepui('-c a.frag', folder)).status).toBe(0);
    expect(readFileSync(join(folder, 'a.frag.spv'))).not.toEqual(foreignSpirv());
  });
});

describe('-V', () => {
  const files = { 'x.vert': VERTEX, 'x.frag': GOOD };

  it.each([
    ['-V x.vert -o x.spv', ['x.spv']],
    ['x.vert -V -o x.glsl', ['x.glsl']],
    ['-V x.vert x.frag', ['frag.spv', 'vert.spv']],
  ])('%s writes SPIR-V', async (line, outputs) => {
    const run = await tepui(line, files);
    expect(run).toMatchObject({ status: 0, stdout: '', names: [...Object.keys(files), ...outputs].sort() });
    for (const name of outputs) expect(run.bytes(name).readUint32LE(0)).toBe(0x07230203);
  });

  it('gives the version only when it is alone', async () => {
    expect((await tepui('-V')).stdout).toBe((await tepui('--version')).stdout);
    expect((await tepui('-V -o x.spv')).status).toBe(2);
  });
});

it('builds a folder in place for one target after another', async () => {
  const folder = folderWith({ 'a.frag': GOOD });
  await tepui('compile . --out-dir . --target glsl-es', folder);
  const { status, names } = await tepui('compile . --out-dir .', folder);
  expect([status, names]).toEqual([0, ['a.frag', 'a.frag.glsl', 'a.frag.wgsl']]);
});

it('replaces the bytes of a buffer, though some spell a declaration', async () => {
  const old = Buffer.concat([Buffer.from(Array.from({ length: 256 }, (_, i) => i)), Buffer.from('\n@a(')]);
  const { bytes } = await tepui('run a.comp --save B=b.bin', { 'a.comp': COMPUTE, 'b.bin': old });
  expect([...bytes('b.bin')]).toEqual([1, 0, 0, 0]);
});
