/**
 * Modern Vulkan: `corpus/vulkan` from GLSL and from glslang's SPIR-V, and the shaders of the main corpus that WebGPU
 * cannot express. With and without optimization, `spirv-val` must accept what tepui writes, tepui must read it back,
 * and it must declare what the module that it stands in for declares. `vulkan-corpus-refused.tsv` lists the shaders
 * that are refused, each with the feature that its error must name. An argument is a pattern of the names to run.
 */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import type { Stage } from '../src/index.js';
import { Decoded } from '../test/targets/spirv/decode.js';
import { CompileError, compile } from './packed.js';
import { corpus, Score, vulkanCorpus } from './setup.js';
import { glslang, readWords } from './vulkan/glslang.js';
import { validateSpirv } from './vulkan/spirv-val.js';

const VULKAN = '1.3';
/** The share of each set that must compile. Descriptor heaps count for neither side. */
const BARS = { 'vulkan GLSL': 0.98, 'vulkan SPIR-V': 0.99, 'main GLSL': 0.98, 'main SPIR-V': 0.99 };
const LEFT_ASIDE = /descriptorheap/;

interface Subject {
  readonly name: string;
  readonly set: keyof typeof BARS;
  readonly stage: Stage;
  readonly source: () => string | Uint32Array;
  /** The module whose execution modes and interface the output must keep. */
  readonly model?: () => Uint32Array;
}

function vulkanSubjects(): Subject[][] {
  return vulkanCorpus().map(({ path, file, stage }) => {
    let words: Uint32Array | undefined;
    const model = (): Uint32Array => (words ??= glslang(file, VULKAN));
    return [
      {
        name: `vulkan/${path}`,
        set: 'vulkan GLSL',
        stage,
        model,
        source: () => readFileSync(file, 'utf8'),
      },
      { name: `vulkan/${path}.spv`, set: 'vulkan SPIR-V', stage, model, source: model },
    ];
  });
}

function mainSubjects(): Subject[][] {
  const files = [...corpus('glsl'), ...corpus('spirv')].filter(({ web }) => !web);
  return files.map(({ path: name, file, language, stage }) => [
    language === 'glsl'
      ? { name, set: 'main GLSL', stage, source: () => readFileSync(file, 'utf8') }
      : { name, set: 'main SPIR-V', stage, source: () => readWords(file), model: () => readWords(file) },
  ]);
}

/** These follow from what the code still uses, or have two spellings. */
const VARYING_MODES = /^(LocalSize|DepthReplacing|Xfb|StencilRefReplacing)/;
const PLACES = /(Binding|DescriptorSet|Location|Component|Index) \d+|PerVertexKHR|PerPrimitiveEXT/g;

/** The modes must be the same. Unused variables may go, but none may move or appear. */
function expectSameInterface(model: Decoded, output: Decoded): void {
  const modes = ({ modes: all }: Decoded): string[] =>
    [...new Set(all)].filter((mode) => !VARYING_MODES.test(mode)).sort();
  assert.deepEqual(modes(output), modes(model));
  const known = new Set(model.decorations());
  // Resources that share a binding, as OpenGL's textures and images may, are moved apart.
  const bound = model.variables.flatMap((all) => all.match(/(Binding|DescriptorSet) \d+/g)?.join() ?? []);
  const mayMove = (one: string): boolean => one.startsWith('Binding') && new Set(bound).size < bound.length;
  const strays = output
    .decorations()
    .filter((one) => one.match(PLACES)?.[0] === one && !known.has(one) && !mayMove(one));
  assert.deepEqual(strays, []);
}

const words = process.argv.slice(2);
const pattern = new RegExp(words.find((word) => word !== '--slice') ?? '');
const subjects = [...vulkanSubjects(), ...mainSubjects()]
  .filter((_, i) => !words.includes('--slice') || i % 8 === 0)
  .flat()
  .filter(({ name }) => pattern.test(name));
const refusals = new Map(
  readFileSync('judges/vulkan-corpus-refused.tsv', 'utf8')
    .trim()
    .split('\n')
    .slice(1)
    .map((row) => row.split('\t') as [string, string]),
);

const score = new Score();
const outputs = new Map<string, Uint32Array>();
const compiled: Subject[] = [];
const versions = ({ name }: Subject): [string, string] => [name, `${name} -O0`];
for (const subject of subjects) {
  const { name, stage } = subject;
  const build = (optimize: boolean): Uint32Array =>
    compile(subject.source(), { target: 'spirv', vulkan: VULKAN, stage, optimize, fileName: name }).code;
  const feature = refusals.get(name);
  await score.check(name, () => {
    if (feature)
      return assert.throws(
        () => build(true),
        (error) => error instanceof CompileError && error.message.includes(feature),
      );
    for (const [i, version] of versions(subject).entries()) outputs.set(version, build(i === 0));
    compiled.push(subject);
  });
}

const complaints = validateSpirv(outputs, VULKAN);
const passed = new Set<Subject>();
for (const subject of compiled) {
  const passes = await score.check(subject.name, () => {
    for (const version of versions(subject)) {
      const code = outputs.get(version) as Uint32Array;
      assert(!complaints.has(version), `${version}: ${complaints.get(version)}`);
      compile(code, { target: 'spirv', vulkan: VULKAN, optimize: false, fileName: 'the output' });
      if (subject.model) expectSameInterface(new Decoded(subject.model()), new Decoded(code));
    }
  });
  if (passes) passed.add(subject);
}

for (const [set, bar] of Object.entries(BARS)) {
  const counted = subjects.filter(
    (subject) => subject.set === set && !(refusals.has(subject.name) && LEFT_ASIDE.test(subject.name)),
  );
  const count = counted.filter((subject) => passed.has(subject)).length;
  console.log(`${set}: ${count} of ${counted.length}`);
  if (words.length === 0) await score.check(set, () => assert(count >= bar * counted.length, `below ${bar * 100}%`));
}
score.finish('vulkan-corpus');
