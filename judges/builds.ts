/** The command line in builds: under CMake, Ninja and Make, and beside glslc. `--slice` preprocesses less of the corpus. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { type Files, writeFiles } from '../test/support/folders.js';
import { compile, COMMAND as tepui } from './packed.js';
import { corpus, installed, Score } from './setup.js';
import { validateSpirv } from './vulkan/spirv-val.js';

const score = new Score();
const root = fs.mkdtempSync(join(tmpdir(), 'tepui-builds-'));

const run = (cwd: string, program: string, ...args: string[]): string =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 });

const folderWith = (files: Files): string => writeFiles(fs.mkdtempSync(join(root, 'case-')), files);

function cmakeExample(name: string): { source: string; binary: string; rebuild: () => string[] } {
  const [source, binary] = [join(root, name), join(root, name, 'build')];
  fs.cpSync('examples/cmake', source, { recursive: true });
  run(source, 'cmake', '-S', '.', '-B', 'build', '-G', 'Ninja', `-DTEPUI=${tepui}`);
  const rebuild = () => (run(source, 'cmake', '--build', 'build').match(/(?<=Generating )\S+/g) ?? []).sort();
  return { source, binary, rebuild };
}

const ALL = ['mesh-fog.frag.spv', 'mesh.frag.spv', 'mesh.vert.spv'];
const example = cmakeExample('near');

await score.check('CMake builds valid SPIR-V, the same in a folder of another name and depth', () => {
  const other = cmakeExample('far/with a blank');
  assert.deepEqual([example.rebuild(), other.rebuild(), other.rebuild()], [ALL, ALL, []]);
  const modules = ({ binary }: typeof example) =>
    new Map(ALL.map((name) => [name, new Uint32Array(new Uint8Array(fs.readFileSync(join(binary, name))).buffer)]));
  assert.deepEqual(modules(other), modules(example));
  assert.deepEqual(validateSpirv(modules(example), '1.2'), new Map());
});

for (const [file, rebuilt] of [
  ['include/fog.glsl', ['mesh-fog.frag.spv']],
  ['include/camera.glsl', ['mesh-fog.frag.spv', 'mesh.vert.spv']],
  ['include/lighting.glsl', ['mesh-fog.frag.spv', 'mesh.frag.spv']],
  ['shaders/mesh.vert', ['mesh.vert.spv']],
] as const) {
  await score.check(`a change to ${file} rebuilds ${rebuilt.join(' and ')}`, () => {
    fs.appendFileSync(join(example.source, file), '// changed\n');
    assert.deepEqual([example.rebuild(), example.rebuild()], [rebuilt, []]);
  });
}

// In an `#include` a backslash parts folders, so a name gets one only from `-I`.
const ODD_FOLDER = 'back\\ slash';
const ODD_NAMES = [
  'a b.h',
  '$(shell touch made).h',
  '#1.h',
  'c:d.h',
  `${ODD_FOLDER}/in.h`,
  '100%.h',
  'größe.h',
  'k=v.h',
];
const COMMAND = `'${tepui}' -c a.comp -MD -I '${ODD_FOLDER}'`;
for (const [tool, script, text, asksOnly] of [
  ['make', 'Makefile', `a.comp.spv:\n\t${COMMAND}\n-include a.comp.spv.d\n`, '-n'],
  ['ninja', 'build.ninja', `rule c\n  command = ${COMMAND}\n  depfile = $out.d\nbuild a.comp.spv: c a.comp\n`, '-n'],
]) {
  await score.check(`${tool} reads odd names in a depfile`, () => {
    const source = `#version 450\n${ODD_NAMES.map((name) => `#include "${basename(name)}"\n`).join('')}void main() {}`;
    const folder = folderWith({
      [script]: text,
      'a.comp': source,
      ...Object.fromEntries(ODD_NAMES.map((name) => [name, ''])),
    });
    run(folder, tool);
    const isDue = (): boolean => run(folder, tool, asksOnly).includes(' -MD');
    for (const name of ODD_NAMES) {
      assert.equal(isDue(), false);
      fs.utimesSync(join(folder, name), new Date(), new Date(Date.now() + 60_000));
      assert.equal(isDue(), true, name);
      fs.utimesSync(join(folder, name), 1000, 1000);
    }
    assert.equal(fs.existsSync(join(folder, 'made')), false);
  });
}

const SHADER = `#version 310 es
#extension GL_GOOGLE_include_directive : require
#include "near.h"
#ifdef VULKAN
#include <far.h>
#endif
void main() { gl_Position = vec4(NEAR + FAR); }
`;
const SOURCES = {
  'src/a.vert': SHADER,
  'src/b.glsl': SHADER,
  'src/c.glsl': SHADER.replace('void', '#pragma shader_stage(vertex)\nvoid'),
  'src/near.h': '#define NEAR 1\n',
  'lib/far.h': '#define FAR 2\n',
};

/** Of a module its version and stage, of a rule its names, and of other text its words. */
function gist(contents: Buffer): unknown {
  const text = contents.toString();
  if (/^\{?0x07230203/.test(text)) return [text.slice(0, 22), text.at(-2) === '}'];
  if (contents.length < 4 || contents.readUint32LE() !== 0x07230203)
    return /^\S+:/.test(text) ? text.split('\n').map((line) => line.split(' ').sort()) : text.replace(/^#.*|\s/gm, '');
  let at = 20;
  while (contents.readUint16LE(at) !== 15) at += 4 * contents.readUint16LE(at + 2);
  return { version: contents[5], model: contents[at + 4], hasNames: contents.includes('gl_Position') };
}

for (const line of [
  '-c src/a.vert -fshader-stage=vert src/b.glsl',
  '-c -O src/c.glsl --target-env=vulkan1.2 -MD',
  'src/a.vert -Os -o x.spv -MD -MF x.d -MT goal --target-env=vulkan1.1',
  'src/a.vert -O0 -g -o x.bin --target-spv=spv1.5',
  '-mfmt=c src/a.vert -o x.inc',
  '-mfmt=num src/a.vert -o x.inc',
  '-M src/a.vert src/c.glsl',
  '-E src/a.vert -Dvec4 -Dmain=start',
]) {
  await score.check(`glslc ${line}`, () => {
    const [theirs, ours] = [installed('bin/glslc'), tepui].map((program) => {
      const folder = folderWith(SOURCES);
      const printed = run(folder, program, '-Ilib', ...line.split(' '));
      const files = fs.readdirSync(folder).filter((name) => name.includes('.'));
      return [gist(Buffer.from(printed)), ...files.map((name) => [name, gist(fs.readFileSync(join(folder, name)))])];
    });
    assert.deepEqual(ours, theirs);
  });
}

const shaders = corpus('glsl').filter(({ web }, i) => web && (!process.argv.includes('--slice') || i % 8 === 0));
const numbered = (i: number): string => `${i}-${basename(shaders[i].file)}`;
const texts = shaders.map(({ file }) => fs.readFileSync(file, 'utf8'));
const folder = folderWith(Object.fromEntries(texts.map((text, i) => [numbered(i), text])));
run(folder, tepui, 'compile', '-E', '.', '--out-dir', 'out', '-j', '2');
for (const [i, { path, stage }] of shaders.entries()) {
  await score.check(`-E leaves ${path} the same shader`, () => {
    const preprocessed = fs.readFileSync(join(folder, 'out', `${numbered(i)}.glsl`), 'utf8');
    const [before, after] = [texts[i], preprocessed].map(
      (text) => compile(text, { stage, target: 'ir', optimize: false }).code,
    );
    assert.equal(after, before);
  });
}

fs.rmSync(root, { recursive: true });
score.finish('builds');
