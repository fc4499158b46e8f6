import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { describe, expect, it, vi } from 'vitest';
import { writeFiles } from '../support/folders.js';
import { BAD, folderWith, GOOD, shader, tepui } from './call.js';

const VERTEX = '#version 450\nvoid main() { gl_Position = vec4(1); }';
const INCLUDING = shader('color = vec4(half_(gl_FragCoord.x));', '#include "lib/half.glsl"');
const HALF = 'float half_(float x) {\n  return sqrt(x);\n}';
const PROJECT = { 'src/a.frag': INCLUDING, 'src/lib/half.glsl': HALF };
const WARNING = shader('color = vec4(1);', '#extension GL_XY_unknown : enable');

describe('several shaders', () => {
  it('writes each that compiles, and reports each that does not', async () => {
    const files = { 'a.frag': BAD, 'x/b.frag.glsl': GOOD, 'b.vert': VERTEX, 'c.txt': GOOD, 'out/a.frag.wgsl': 'old' };
    const run = await tepui('compile a.frag absent.frag x/b.frag.glsl c.txt b.vert ./b.vert --out-dir out', files);
    expect(run.stderr.match(/^\S+: error/gm)).toEqual(['a.frag:5:11: error', 'absent.frag: error', 'c.txt: error']);
    expect(run.stderr).toContain('3 of 5 shaders failed: a.frag, absent.frag, c.txt');
    expect(run.names.filter((name) => name.startsWith('out/'))).toEqual([
      'out/a.frag.wgsl',
      'out/b.frag.wgsl',
      'out/b.vert.wgsl',
    ]);
    expect([run.status, run.read('out/a.frag.wgsl')]).toEqual([2, 'old']);
  });

  it("keeps the paths within a folder, and does not take the last build's outputs for shaders", async () => {
    const folder = folderWith({ 'x/a.frag': GOOD, 'y/a.frag': GOOD, 'y/lib.glsl': 'x', 'node_modules/b.frag': BAD });
    await tepui('compile . --out-dir out --target glsl-es', folder);
    const { status, names } = await tepui('compile . --out-dir out --target glsl-es', folder);
    expect([status, ...names.filter((name) => /^out.*\./.test(name))]).toEqual([
      0,
      'out/x/a.frag.glsl',
      'out/y/a.frag.glsl',
    ]);
  });

  it('shows a fault in a shared file once, under its path', async () => {
    const files = { ...PROJECT, 'src/b.frag': INCLUDING, 'src/lib/half.glsl': HALF.replace('sqrt', 'root') };
    const { stderr } = await tepui('check src', files);
    expect(stderr.match(/^\S+: error/gm)).toEqual([`${join('src/lib/half.glsl')}:2:10: error`]);
    expect(stderr).toContain('2 of 2 shaders failed');
  });

  it('gives diagnostics as JSON', async () => {
    const files = { 'a.frag': BAD, 'b.frag': WARNING, 'c.frag': GOOD };
    const run = await tepui('check a.frag b.frag absent.frag --diagnostics json', files);
    expect(JSON.parse(run.stderr)).toMatchObject([
      { shader: 'a.frag', file: 'a.frag', severity: 'error', line: 5, column: 11, lineText: '  color = missing;' },
      { shader: 'b.frag', severity: 'warning', line: 2 },
      { shader: 'absent.frag', severity: 'error', line: 0, message: 'cannot read it: no such file or directory' },
    ]);
    expect(await tepui('check c.frag --diagnostics json', files)).toMatchObject({ status: 0, stderr: '[]\n' });
  });

  it('counts them on a terminal, and leaves no trace of that', async () => {
    const { isTTY } = process.stderr;
    vi.stubEnv('TERM', 'xterm');
    process.stderr.isTTY = true;
    const { stderr } = await tepui('check a.frag b.frag', { 'a.frag': GOOD, 'b.frag': GOOD });
    process.stderr.isTTY = isTTY;
    vi.unstubAllEnvs();
    expect(stderr).toContain('[##########          ] 1/2 a.frag');
    expect(stderr.endsWith('\r\x1b[K')).toBe(true);
  });

  it.each([
    ['compile a.frag x/a.frag --out-dir out', 'a.frag and x/a.frag would both be written to'],
    ['compile a.frag x/b.frag', 'several shaders need --out-dir'],
    ['compile a.frag x/b.frag -o a.wgsl', '-o names one file'],
    ['compile a.frag x/b.frag --out-dir out -MD -MF deps', 'would both be written to deps'],
    ['compile a.frag.glsl --out-dir . --target glsl-es', 'would overwrite a.frag.glsl'],
    ['compile x/a.frag -o link/a.frag', 'would overwrite x/a.frag'],
    ['compile a.frag -o a.spv -MD -MF a.frag', 'would overwrite a.frag'],
    ['compile a.frag -o a.spv -MD -MF a.spv', 'two outputs of a.frag'],
    ['compile a.frag -o a.spv -MF a.d', 'need -MD or -M'],
    ['compile a.frag -o a.spv --minify', 'are for WGSL and GLSL'],
    ['compile a.frag --print-after nothing', '\n  simplify\n'],
    ['compile - --watch', 'cannot be watched'],
    ['-c a.frag --target-env=opengl', 'for Vulkan only'],
    ['-c a.frag -fshader-stage=pixel', 'Allowed choices'],
    ['-c a.frag -O2', 'Allowed choices'],
    ['-c a.frag -MMD', "unknown option '-MMD'"],
    ['-c a.frag -fhlsl-iomap', "unknown option '-fhlsl-iomap'"],
  ])('refuses %s before it writes anything', async (line, message) => {
    const folder = folderWith({ 'a.frag': GOOD, 'a.frag.glsl': GOOD, 'x/a.frag': GOOD, 'x/b.frag': GOOD });
    symlinkSync(join(folder, 'x'), join(folder, 'link'), 'junction');
    const { names } = await tepui('--version', folder);
    expect(await tepui(line, folder)).toMatchObject({ status: 2, names, stderr: expect.stringContaining(message) });
  });

  it('overwrites no file that any of them includes', async () => {
    const files = {
      'a.frag': GOOD,
      'b.frag': shader('color = vec4(K);', '#include "a.frag.glsl"'),
      'a.frag.glsl': '#define K 1',
    };
    const run = await tepui('compile a.frag b.frag --out-dir . --target glsl-es', files);
    expect(run).toMatchObject({ status: 1, stderr: expect.stringContaining('would overwrite a.frag.glsl') });
    expect(run.read('a.frag.glsl')).toBe('#define K 1');
  });
});

describe('what comes with the code', () => {
  it('writes reflection beside it, where it is told to, or in its place', async () => {
    const files = { 'a.frag': GOOD };
    const texts = [
      (await tepui('compile --reflect a.frag -o a.wgsl', files)).read('a.wgsl.json'),
      (await tepui('compile --reflect r.json a.frag', files)).read('r.json'),
      (await tepui('compile --reflect a.frag', files)).stdout,
    ];
    for (const text of texts) expect(JSON.parse(text)).toMatchObject({ version: 1, outputs: [{ name: 'color' }] });
  });

  it('writes a source map that finds an included file from where it lies', async () => {
    const run = await tepui('compile src/a.frag --out-dir out/web --source-map', PROJECT);
    const lines = run.read('out/web/a.frag.wgsl').split('\n');
    const line = lines.findIndex((text) => text.includes('sqrt'));
    const map = new TraceMap(run.read('out/web/a.frag.wgsl.map'));
    const place = originalPositionFor(map, { line: line + 1, column: lines[line].indexOf('sqrt') });
    expect(place).toMatchObject({ source: '../../src/lib/half.glsl', line: 2 });
    expect(lines.at(-2)).toBe('//# sourceMappingURL=a.frag.wgsl.map');
  });

  it('puts the map into code that has no file', async () => {
    const { stdout } = await tepui('compile src/a.frag --source-map', PROJECT);
    expect(JSON.parse(atob(stdout.split('base64,')[1])).sources).toContain('lib/half.glsl');
  });

  it('gives the same bytes in any folder, from any folder', async () => {
    const sdk = folderWith({ 'sdk/one.glsl': 'float one(float x) {\n  return exp(x);\n}' });
    const files = { ...PROJECT, 'src/b.frag': shader('color = vec4(one(gl_FragCoord.x));', '#include <sdk/one.glsl>') };
    const [near, root] = [folderWith(files), folderWith({})];
    const far = writeFiles(join(root, 'far/from/here'), files);
    const outputs = async (cwd: string, prefix: string, project: string) => {
      await tepui(`compile ${prefix}src/a.frag --out-dir ${prefix}out --source-map`, cwd);
      await tepui(`compile ${prefix}src --out-dir ${prefix}out --target spirv -g -I ${sdk}`, cwd);
      const { bytes } = await tepui('--version', project);
      return ['a.frag.wgsl', 'a.frag.wgsl.map', 'a.frag.spv', 'b.frag.spv'].map((name) => bytes(`out/${name}`));
    };
    const first = await outputs(near, '', near);
    expect(await outputs(root, `${far}/`, far)).toEqual(first);
    expect([first[2].includes('lib/half.glsl'), first[3].includes('sdk/one.glsl')]).toEqual([true, true]);
  });

  it('tells apart two files that are included by one name', async () => {
    const source = shader('color = vec4(A, B, 0, 0);', '#include "k.h"\n#include <k.h>');
    const files = { 'a.frag': source, 'k.h': '#pragma once\n#define A 1', 'i/k.h': '#pragma once\n#define B 2' };
    expect((await tepui('compile a.frag -Ii', files)).stdout).toMatch(/A: i32 = 1;\nconst B: i32 = 2;/);
  });
});

describe('depfiles', () => {
  const including = (name: string) => ({ 'a.frag': shader('', `#include "${name}"`), [name]: '' });

  it('lists what was read, beside the output unless told', async () => {
    expect((await tepui('-c src/a.frag -MD', PROJECT)).read('a.frag.spv.d')).toBe(
      'a.frag.spv: src/a.frag src/lib/half.glsl\n',
    );
    expect((await tepui("src/a.frag -o a.spv -MD -MFdeps -MT '$(A) b' -MP", PROJECT)).read('deps')).toBe(
      '$(A) b: src/a.frag src/lib/half.glsl\nsrc/lib/half.glsl:\n',
    );
    expect(await tepui('-M src/a.frag', PROJECT)).toMatchObject({
      stdout: 'a.frag.spv: src/a.frag src/lib/half.glsl\n',
      names: ['src', 'src/a.frag', 'src/lib', 'src/lib/half.glsl'],
    });
  });

  it('escapes names', async () => {
    const run = await tepui("compile a.frag -o 'b c.spv' -MD", including('$(x) #1.h'));
    expect(run.read('b c.spv.d')).toBe('b\\ c.spv: a.frag $$(x)\\ \\#1.h\n');
  });

  it('refuses a name that Make would take for a command', async () => {
    expect(await tepui('-c a.frag -MD', including('a;b.h'))).toMatchObject({
      status: 1,
      stderr: 'a;b.h: error: a depfile has no way to write this name\n',
      names: ['a.frag', 'a;b.h'],
    });
  });

  it.each([
    ['-MD', 0],
    ['-MD -MP', 1],
    ['-MD -o k=v.spv', 1],
  ])('refuses a name where Make would take it for an assignment: %s', async (flags, status) => {
    expect((await tepui(`-c a.frag ${flags}`, including('k=v.h'))).status).toBe(status);
  });
});

describe("glslc's flags", () => {
  const stageOf = async (file: string, bytes: Uint8Array) =>
    JSON.parse((await tepui(`compile ${file} --reflect`, { [file]: bytes })).stdout).stage;

  it('names outputs as glslc does, and gives a stage to the files after it', async () => {
    const empty = '#version 450\nvoid main() {}';
    const files = { 'x/a.comp': empty, 'b.glsl': empty, 'c.vert': empty };
    const run = await tepui('-c x/a.comp -fshader-stage=vert b.glsl -I x -fshader-stage=fragment -- c.vert', files);
    const stages = [];
    for (const name of ['a.comp.spv', 'b.spv', 'c.vert.spv']) stages.push(await stageOf(name, run.bytes(name)));
    expect(stages).toEqual(['compute', 'vertex', 'fragment']);
  });

  it('takes the stage from a pragma that counts', async () => {
    const files = {
      'a.glsl':
        '#version 450\n#ifdef V\n#pragma shader_stage(vertex)\n#else\n#pragma shader_stage(compute)\n#endif\nvoid main() {}',
    };
    expect((await tepui('compile a.glsl', files)).stdout).toContain('@compute');
    expect(await stageOf('a.spv', (await tepui('-c a.glsl -DV', files)).bytes('a.spv'))).toBe('vertex');
  });

  it.each([
    ['-O a.frag', false],
    ['-Os a.frag', false],
    ['-O0 -O a.frag', false],
    ['-O a.frag -O0', true],
  ])('with %s keeps a function: %s', async (flags, kept) => {
    const files = { 'a.frag': shader('color = red();', 'vec4 red() { return vec4(1, 0, 0, 1); }') };
    const { status, stdout } = await tepui(`compile ${flags}`, files);
    expect([status, stdout.includes('fn red')]).toEqual([0, kept]);
  });

  it.each([
    ['a.frag', 0, true],
    ['compile -c -O a.frag', 0, false],
    ['compile a.frag --target spirv', 3, false],
    ['compile a.frag --target-env=vulkan1.2 -Os', 5, false],
    ['a.frag --target-env=vulkan1.3 --target-spv=spv1.3', 3, true],
    ['a.frag --target-env=vulkan1.1 --target-spv=spv1.4', 4, true],
  ])('%s writes SPIR-V 1.%i, with names: %s', async (line, minor, hasNames) => {
    const bytes = (await tepui(`${line} -o a.bin`, { 'a.frag': GOOD })).bytes('a.bin');
    expect([bytes.readUint32LE(0), bytes[5], bytes.includes('color')]).toEqual([0x07230203, minor, hasNames]);
  });

  it('defines VULKAN, and a macro with no value as nothing', async () => {
    const files = { 'a.frag': '#version 310 es\nVULKAN A B' };
    expect((await tepui('-E a.frag -DA -D B=2', files)).stdout).toBe('#version 310 es\n100 2\n');
    expect((await tepui('compile -E a.frag -DA -D B=2', files)).stdout).toBe('#version 310 es\nVULKAN 1 2\n');
  });

  it("enforces an environment's rules and a version", async () => {
    const files = { 'a.frag': shader('color = tint;', 'uniform vec4 tint;'), 'b.frag': GOOD.replace('450', '110') };
    const statuses = [];
    for (const flags of ['a.frag', 'a.frag --target-env=vulkan', 'b.frag', 'b.frag -std=450core'])
      statuses.push((await tepui(`-c ${flags}`, files)).status);
    expect(statuses).toEqual([0, 1, 1, 0]);
  });

  it('hides warnings, or fails on them', async () => {
    const files = { 'a.frag': WARNING };
    expect(await tepui('-c -w a.frag', files)).toMatchObject({ status: 0, stderr: '' });
    expect(await tepui('-c -Werror a.frag', files)).toMatchObject({ status: 1, names: ['a.frag'] });
  });

  it('writes words as text for C', async () => {
    const bytes = (await tepui('a.frag -o a.spv', { 'a.frag': GOOD })).bytes('a.spv');
    const text = (await tepui('a.frag -mfmt=c -o a.inc', { 'a.frag': GOOD })).read('a.inc');
    expect(text).toMatch(/^\{0x07230203,0x00010000,0x\w{8},0x\w{8},\n0x[^}]*\}\n$/);
    expect(Buffer.from(Uint32Array.from(text.slice(1, -2).split(','), Number).buffer)).toEqual(bytes);
  });

  it.each(['450', '150'])('preprocesses GLSL %s to text whose errors are at the same places', async (version) => {
    const main = `#include "lib/half.glsl"\n#define NEG -\n${'\n'.repeat(20)}out vec4 color;\nvoid main() {\n  color = vec4(1 -NEG 1, first);\n}`;
    const files = {
      'a.frag': `// title\n#version ${version}\n#pragma debug(on)\n${main}`,
      'lib/half.glsl': HALF.replace('sqrt', 'second'),
    };
    const { stdout } = await tepui('compile -E a.frag', files);
    expect(stdout).toContain('\n#pragma debug(on)\n');
    expect(stdout).toContain('\n  color = vec4(1 - - 1, first);\n');
    const places = async (place: typeof files | { 'a.frag': string }) =>
      (await tepui('check a.frag', place)).stderr.match(/^\S+?:\d+/gm);
    expect(await places({ 'a.frag': stdout })).toEqual(['lib/half.glsl:2', 'a.frag:28']);
  });
});

describe("the macros of a target's extensions", () => {
  it('are those that -E and -M go by', async () => {
    const choice = '#version 330\n#ifdef GL_ARB_texture_query_lod\nnative\n#else\n#include "fallback.glsl"\n#endif';
    const files = { 'a.frag': choice, 'fallback.glsl': 'fallback' };
    expect((await tepui('compile -E a.frag --target spirv', files)).stdout).toContain('native');
    expect((await tepui('compile -E a.frag --target glsl-es', files)).stdout).not.toContain('native');
    expect((await tepui('compile -M a.frag --target glsl-es', files)).stdout).toContain('fallback.glsl');
  });
});

describe('looking inside', () => {
  const files = { 'a.frag': shader('float x = gl_FragCoord.x;\n  color = vec4(-(-x));') };

  it('prints the IR after the passes that are named', async () => {
    const { stdout, stderr } = await tepui(
      'compile a.frag --print-after front-end --print-after eliminate-dead-code',
      files,
    );
    const [, first, second] = stderr.split(/^\/\/ a.frag after .*\n/m);
    expect([first.includes('neg'), second.includes('neg'), stdout.includes('@fragment')]).toEqual([true, false, true]);
    expect((await tepui('compile a.frag -O0 --print-after simplify', files)).stderr).toContain('simplify does not run');
  });

  it('takes the name by which the first manual showed a pass', async () => {
    const { stderr } = await tepui('compile a.frag --print-after fix-uniforms', files);
    expect(stderr).toContain('// a.frag after inline-uniforms');
  });

  it('counts instructions for each pass', async () => {
    const { stderr } = await tepui('compile a.frag --stats', files);
    expect(stderr).toMatch(/^ {2}eliminate-dead-code +\d+ +-\d+ +\d+\.\d\d$/m);
  });
});
