/**
 * The SPIR-V that tepui writes, with and without optimization: `spirv-val` must accept it for Vulkan, tepui must read it
 * back, and on lavapipe it must compute the right words. Name parts to run only those; `--slice` takes a sample of each.
 * src/ only takes piglit's files apart, and compiles the random programs, which are IR and so look inside.
 */
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTest } from '../src/cli/test-command.js';
import type { CompileOptions } from '../src/index.js';
import type { Backend } from '../src/shader-test/backend.js';
import { runTest } from '../src/shader-test/run.js';
import { Unsupported } from '../src/shader-test/verdict.js';
import { Spv } from '../src/spirv/enums.generated.js';
import { randomInput, randomProgram, WORDS } from '../test/support/random-program.js';
import { interpret, irToSpirv } from '../test/support/run-ir.js';
import { Decoded } from '../test/targets/spirv/decode.js';
import { compileChecked } from './checked.js';
import { CompileError, compile, compileProgram, loadShader } from './packed.js';
import { cases, corpus, Score, SHARED } from './setup.js';
import { readWords } from './vulkan/glslang.js';
import { type ComputeJob, runOnVulkan } from './vulkan/run-compute.js';
import { validateSpirv } from './vulkan/spirv-val.js';

type Way = Pick<CompileOptions, 'optimize' | 'inline' | 'debug' | 'capabilities'> &
  Required<Pick<CompileOptions, 'vulkan'>>;

/** It can store narrow numbers but not compute with them, so that is lowered. */
const PLAIN_DEVICE = { int8: false, int16: false, float16: false };

/** Between them they cover each version of SPIR-V that is written. Piglit's many shaders take only the first two. */
const WAYS = new Map<string, Way>([
  ['-O', { vulkan: '1.1' }],
  ['-O0', { vulkan: '1.2', optimize: false }],
  ['-g', { vulkan: '1.3', inline: 'all', debug: true }],
  ['1.0', { vulkan: '1.0', inline: 'all', capabilities: PLAIN_DEVICE }],
]);

const OWN_SHADERS = 'judges/vulkan/shaders';
/** What the compute shaders there get: specialization constants 0 to 3, and the lengths of their buffers. */
const OWN = { constants: [5, 3, 1, 4], words: 64 };

const slice = process.argv.includes('--slice');
const score = new Score();

function sample<T>(items: T[], oneIn: number): T[] {
  return items.filter((_, i) => !slice || i % oneIn === 0);
}

/** Modules by name, for one run of `spirv-val`. */
class Batch {
  readonly modules = new Map<string, Uint32Array>();

  constructor(readonly way: Way) {}

  add(name: string, build: () => Uint32Array): Promise<void> {
    return this.attempt(name, () => this.modules.set(name, build()));
  }

  /** A failure to build counts at once, unless it is Vulkan 1.0 that rightly refuses subgroups. */
  async attempt(name: string, build: () => unknown): Promise<void> {
    try {
      build();
    } catch (error) {
      const tooOld =
        this.way.vulkan === '1.0' && error instanceof CompileError && error.message.includes("'subgroups'");
      if (!tooOld) await score.check(name, () => assert.ifError(error));
    }
  }

  async judge(): Promise<void> {
    const complaints = validateSpirv(this.modules, this.way.vulkan);
    for (const [name, code] of this.modules) {
      await score.check(name, () => {
        assert(!complaints.has(name), complaints.get(name));
        compile(code, { target: 'spirv', ...this.way });
      });
    }
  }
}

/** Unused variables may go, but none may move or appear. */
function expectSameInterface(before: Decoded, after: Decoded): void {
  const places = (module: Decoded): string[] =>
    module.variables.flatMap((all) => all.match(/(Binding|DescriptorSet|Location|Component|Index) \d+/g)?.join() ?? []);
  assert.deepEqual(
    places(after).filter((place) => !places(before).includes(place)),
    [],
  );
  assert.deepEqual(after.modes.sort(), before.modes.sort());
  assert.deepEqual(after.strings(Spv.EntryPoint, 2), before.strings(Spv.EntryPoint, 2));
}

async function realShaders(way: Way, suffix: string): Promise<void> {
  const batch = new Batch(way);
  const files = [...corpus('glsl'), ...corpus('spirv')].filter(
    ({ web, stage }) => web || /^(geometry|tess_)/.test(stage),
  );
  for (const { path, file, language, stage } of sample(files, 8)) {
    const source = language === 'glsl' ? readFileSync(file, 'utf8') : readWords(file);
    await batch.add(`${path} ${suffix}`, () => {
      const { code } = compile(source, { target: 'spirv', stage, ...way });
      if (typeof source !== 'string') expectSameInterface(new Decoded(source), new Decoded(code));
      return code;
    });
  }
  const own = readdirSync(OWN_SHADERS).map((name) => readTest(join(OWN_SHADERS, name)));
  for (const { name, text, stage } of [
    ...cases().filter(({ header }) => header.get('expect') === 'compiles'),
    ...own,
  ]) {
    await batch.add(`${name} ${suffix}`, () => compile(text, { target: 'spirv', stage, ...way }).code);
  }
  await batch.judge();
}

/** Every shader of piglit's that links. The runner hands each program to a backend, which here only compiles it. */
async function piglit(way: Way, suffix: string): Promise<void> {
  const folder = join(SHARED, 'corpus/piglit');
  const rows = readFileSync(join(folder, 'MANIFEST.tsv'), 'utf8')
    .trim()
    .split('\n')
    .map((row) => row.split('\t'));
  const tests = rows.filter(([, kind, , set]) => /execute|pass/.test(kind) && set !== 'driver-fails');
  const batch = new Batch(way);
  for (const [path] of sample(tests, 40)) {
    const link: Backend['link'] = async ({ stages, defaultVersion, options }) => {
      const [sources, settings] = [Object.fromEntries(stages), { ...options, ...way, defaultVersion }];
      // What the front end or the linker refuses is the conformance sweep's to count.
      compileProgram(sources, { ...settings, target: 'ir' });
      await batch.attempt(`${path} ${suffix}`, () => {
        const program = compileProgram(sources, { ...settings, target: 'spirv' });
        for (const stage of stages.keys()) batch.modules.set(`${path} ${stage} ${suffix}`, program[stage].code);
      });
      throw new Unsupported('running');
    };
    const test = readTest(join(folder, path));
    const text = test.text.replace('[end config]', 'check_link: true $&');
    await runTest({ ...test, text }, { link, limit: () => Infinity, dispose() {} }, {});
  }
  await batch.judge();
}

interface ValueTest extends Omit<ComputeJob, 'code' | 'outputWords'> {
  name: string;
  build: (way: Way) => Uint32Array;
  expected: number[];
}

function fromGlsl(text: string): ValueTest['build'] {
  return (way) => compileChecked(text, { target: 'spirv', stage: 'compute', ...way }).code;
}

/** The expected words are the cases' own, or else the interpreter's for the code as it was before any pass. */
async function valueTests(): Promise<ValueTest[]> {
  const tests: ValueTest[] = cases().flatMap(({ name, text, input, output }) =>
    output ? [{ name, build: fromGlsl(text), input: input ?? new Uint32Array(1), expected: [...output] }] : [],
  );
  for (const name of readdirSync(OWN_SHADERS).filter((file) => file.endsWith('.comp'))) {
    const text = readFileSync(join(OWN_SHADERS, name), 'utf8');
    const input = Uint32Array.from({ length: OWN.words }, (_, i) => (i % 3 === 2 ? 0 : 0x3f800001 + 0x10307 * i));
    const output = new Uint32Array(OWN.words);
    const constants = text.includes('constant_id') ? OWN.constants : [];
    const specialization = Object.fromEntries(constants.entries());
    const shader = loadShader(text, {
      stage: 'compute',
      engine: 'interpreter',
      optimize: false,
      subgroupSize: 8,
      specialization,
    });
    await shader.dispatch([1, 1, 1], { buffers: { 0: input, 1: output } });
    tests.push({ name, build: fromGlsl(text), constants, input, expected: [...output] });
  }
  for (let seed = 0; seed < (slice ? 20 : 300); seed++) {
    const build = (way: Way): Uint32Array => irToSpirv(randomProgram(seed), way);
    const input = randomInput(seed);
    tests.push({ name: `seed ${seed}`, build, input, expected: interpret(randomProgram(seed), input, WORDS) });
  }
  return tests;
}

async function values(way: Way, suffix: string): Promise<void> {
  const batch = new Batch(way);
  const tests = (await valueTests()).map((test) => ({ ...test, name: `${test.name} ${suffix}` }));
  for (const { name, build } of tests) await batch.add(name, () => build(way));
  await batch.judge();
  const built = tests.filter(({ name }) => batch.modules.has(name));
  const jobs = built.map((test) => ({
    ...test,
    code: batch.modules.get(test.name) as Uint32Array,
    outputWords: test.expected.length,
  }));
  for (const [i, result] of runOnVulkan(jobs).entries()) {
    await score.check(`${built[i].name} on lavapipe`, () => assert.deepEqual(result, built[i].expected));
  }
}

const PARTS = Object.entries({ values, real: realShaders, piglit });
const named = PARTS.filter(([name]) => process.argv.includes(name));
for (const [, part] of named.length > 0 ? named : PARTS) {
  for (const [suffix, way] of [...WAYS].slice(0, part === piglit ? 2 : undefined)) await part(way, suffix);
}
score.finish('spirv-writer');
