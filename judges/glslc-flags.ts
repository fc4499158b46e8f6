/**
 * glslc's `-f` flags beside glslc itself, and on the corpus the output of `-S`, `-fpreserve-bindings` and
 * `--target-spv`. `--slice` takes a part of the corpus.
 */
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { disassemble } from '../src/spirv/assembly/disassemble.js';
import { type Files, writeFiles } from '../test/support/folders.js';
import { COMMAND, scratchFolder } from './packed.js';
import { corpus, installed, Score, vulkanCorpus } from './setup.js';
import { glslang } from './vulkan/glslang.js';
import { validateSpirv } from './vulkan/spirv-val.js';

const isSlice = process.argv.includes('--slice');
const score = new Score();
const root = scratchFolder();

const folderWith = (files: Files): string => writeFiles(fs.mkdtempSync(join(root, 'case-')), files);
const wordsOf = (bytes: Uint8Array): Uint32Array => new Uint32Array(new Uint8Array(bytes).buffer);

function tool(name: string, input: string | Uint32Array, ...args: string[]): Buffer {
  return execFileSync(installed(`bin/${name}`), [...args, '-', '-o', '-'], {
    input,
    stdio: 'pipe',
    maxBuffer: 2 ** 28,
  });
}

const SOURCES = {
  'a.frag': `#version 450
#extension GL_EXT_samplerless_texture_functions : require
layout(binding = 1) uniform A { vec4 v; } a;
layout(binding = 2) buffer B { vec4 v; } b;
layout(binding = 3) uniform sampler2D combined;
layout(set = 1, binding = 3) uniform texture2D separate;
layout(binding = 4) uniform sampler linear;
layout(binding = 5, rgba8) uniform image2D image;
layout(binding = 6) uniform samplerBuffer texels;
layout(binding = 7, rgba8) uniform imageBuffer storedTexels;
layout(binding = 8, input_attachment_index = 0) uniform subpassInput attachment;
layout(binding = 9) uniform textureBuffer separateTexels;
#ifdef AUTOMATIC
uniform C { vec4 v; } c;
uniform D { vec4 v; } d;
uniform sampler2D several[3];
uniform texture2D other;
#endif
layout(location = 0) out vec4 color;
void main() {
  color = min(a.v, b.v) + max(a.v, 0.0) + clamp(texture(combined, a.v.xy), a.v, b.v);
#ifdef AUTOMATIC
  color += c.v + d.v + texture(several[1], a.v.xy) + texelFetch(other, ivec2(0), 0);
#endif
}`,
  'a.vert': '#version 450\nlayout(location = 0) in vec4 p;\nvoid other() {}\nvoid main() { gl_Position = p; }',
  'a.tesc': `#version 450\nlayout(vertices = 3) out;
void main() { gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position; }`,
  'a.tese': '#version 450\nlayout(triangles) in;\nvoid main() { gl_Position = gl_in[0].gl_Position; }',
  'a.geom': `#version 450\nlayout(points) in;\nlayout(points, max_vertices = 1) out;
void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); }`,
};

/** What the flags decide of a module, read from its assembly. Ids are compared only where they have names. */
function gist(assembly: string, hasNames: boolean): unknown {
  const bindings = [...assembly.matchAll(/OpDecorate (%\w+) Binding (\d+)/g)];
  return {
    version: /Version: (.*)/.exec(assembly)?.[1],
    entryPoint: /OpEntryPoint (\w+) \S+ (\S+)/.exec(assembly)?.slice(1),
    bindings: bindings.map(([, name, binding]) => `${hasNames ? name : ''} ${binding}`).sort(),
    operations: [...new Set(assembly.match(/\b[FN](Min|Max|Clamp)\b|OpFNegate/g))].sort(),
  };
}

const BASES = ['ubo', 'ssbo', 'texture', 'sampler', 'image', 'uav'].map(
  (kind, i) => `-f${kind}-binding-base ${i + 1}00`,
);

for (const line of [
  'a.frag a.vert a.tesc a.tese a.geom -finvert-y -fentry-point=other',
  'a.frag -O -fnan-clamp',
  'a.frag -O -fpreserve-bindings --target-env=vulkan1.2 --target-spv=spv1.4',
  `a.frag ${BASES.join(' ')} --target-spv=spv1.1`,
  `a.frag ${BASES.join(' ')} -DAUTOMATIC -fauto-bind-uniforms`,
  'a.frag -fubo-binding-base frag 10 -fcbuffer-binding-base 20 -fssbo-binding-base vert 30 -fimage-binding-base fragment 40',
]) {
  await score.check(`glslc -S ${line}`, () => {
    const [theirs, ours] = [installed('bin/glslc'), COMMAND].map((program) => {
      const cwd = folderWith(SOURCES);
      execFileSync(program, ['-S', ...line.split(' ')], { cwd, stdio: 'pipe' });
      const made = fs.readdirSync(cwd).filter((name) => !(name in SOURCES));
      return made.map((name) => [name, gist(fs.readFileSync(join(cwd, name), 'utf8'), !line.includes('-O'))]);
    });
    assert.notDeepEqual(theirs, []);
    assert.deepEqual(ours, theirs);
  });
}

/** The assembler numbers ids as they appear, so two texts of one module give the same bytes whatever their names. */
function assertReadsBack(assembly: string, module: Uint32Array): void {
  const version = ['--target-env', `spv1.${(module[1] >> 8) & 0xff}`];
  const expected = tool('spirv-as', tool('spirv-dis', module, '--raw-id').toString(), ...version);
  assert.ok(tool('spirv-as', assembly, ...version).equals(expected), 'spirv-as reads another module back');
}

const sample = <T>(items: T[]): T[] => items.filter((_, i) => !isSlice || i % 32 === 0);

// Other compilers' modules have instructions and names that tepui does not write.
for (const { path, file } of sample(corpus('spirv'))) {
  const module = wordsOf(fs.readFileSync(file));
  await score.check(`the disassembly of ${path}`, () => assertReadsBack(disassemble(module), module));
}

for (const { path, file } of sample(vulkanCorpus())) {
  const module = glslang(file, '1.3');
  await score.check(`the disassembly of vulkan/${path}`, () => assertReadsBack(disassemble(module), module));
}

const shaders = sample(corpus('glsl').filter(({ dialect, web }) => dialect === 'vulkan' && web));
const names = shaders.map(({ file }, i) => `${i}-${basename(file)}`);
const cwd = folderWith(Object.fromEntries(shaders.map(({ file }, i) => [names[i], fs.readFileSync(file, 'utf8')])));
const FLAGS = ['.', '-O', '-g', '-w', '-fpreserve-bindings', '-fnan-clamp', '--target-spv=spv1.4', '--out-dir', 'out'];
for (const form of ['-c', '-S']) spawnSync(COMMAND, [form, ...FLAGS], { cwd, stdio: 'inherit' });

const modules = new Map<string, Uint32Array>();
for (const [i, { path }] of shaders.entries()) {
  await score.check(`-S of ${path}`, () => {
    const module = wordsOf(fs.readFileSync(join(cwd, 'out', `${names[i]}.spv`)));
    modules.set(path, module);
    assertReadsBack(fs.readFileSync(join(cwd, 'out', `${names[i]}.spvasm`), 'utf8'), module);
  });
}
await score.check('SPIR-V 1.4 with all its bindings is valid', () =>
  assert.deepEqual(validateSpirv(modules, '1.1spv1.4'), new Map()),
);

score.finish('glslc-flags');
