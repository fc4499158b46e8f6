/**
 * The SPIR-V reader on the modules in ../shared/corpus, and on what glslang and spirv-opt make of the value cases and
 * of random programs. The IR is validated after every pass. `--slice` takes one module in ten,
 * and `--verbose` shows the refusals.
 */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { legalize } from '../src/driver/legalize.js';
import { createContext } from '../src/driver/options.js';
import { spirvToIr } from '../src/front/spirv/index.js';
import { Diagnostics } from '../src/source/diagnostics.js';
import { spirvTarget } from '../src/targets/spirv/index.js';
import { openDevice } from '../test/support/dawn.js';
import { randomInput, randomProgram } from '../test/support/random-program.js';
import { checkEachPass, interpret } from '../test/support/run-ir.js';
import { compileChecked } from './checked.js';
import { CompileError, loadShader } from './packed.js';
import { type Case, type CorpusFile, cases, corpus, installed, Score, useLavapipe } from './setup.js';
import { glslang } from './vulkan/glslang.js';
import { runCompute, wgslErrors } from './wgsl/validate.js';

const MOST_REFUSED = 7;
const RANDOM_PROGRAMS = 300;
const step = process.argv.includes('--slice') ? 10 : 1;
const NAMES_A_FEATURE = /(is|are) not supported|^WGSL (has no|lacks the capability|cannot|needs|does not)/;

/** The `web` modules that are refused, each with the start of its error. The list may only shrink. */
const REFUSED = new Map(
  readFileSync('judges/spirv-reader-refused.tsv', 'utf8')
    .split(/\r?\n/)
    .slice(1)
    .filter(Boolean)
    .map((row) => row.split('\t') as [string, string]),
);

/** Gives the first error, or undefined if the module gives valid WGSL. */
async function refusalOf({ path, file }: CorpusFile, optimize: boolean): Promise<string | undefined> {
  try {
    const { code } = compileChecked(readFileSync(file), { optimize, fileName: path });
    assert.deepEqual(await wgslErrors(code), []);
    return undefined;
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const message = error.diagnostics.find(({ severity }) => severity === 'error')?.message;
    if (process.argv.includes('--verbose')) console.log(`refused ${path}: ${message}`);
    return message;
  }
}

async function judgeCorpus(score: Score, optimize: boolean): Promise<void> {
  const modules = corpus('spirv').filter((_, i) => i % step === 0);
  let valid = 0;
  for (const module of modules) {
    await score.check(`${module.path}${optimize ? '' : ' -O0'}`, async () => {
      const refusal = await refusalOf(module, optimize);
      const listed = REFUSED.get(module.path);
      if (listed) assert(refusal?.startsWith(listed), refusal ?? 'it compiles: take it off the list');
      else if (refusal) assert(!module.web && NAMES_A_FEATURE.test(refusal), refusal);
      else if (module.web) valid++;
    });
  }
  const total = modules.filter(({ web }) => web).length;
  console.log(`${optimize ? 'optimized' : 'unoptimized'}: ${valid} of ${total} web modules give valid WGSL`);
}

async function judgeValues(score: Score, device: GPUDevice, tested: Case, folder: string): Promise<void> {
  const { name, file, input, output } = tested;
  if (!input || !output) return;
  const [plain, optimized] = ['plain', 'optimized'].map((form) => join(folder, `${form}.spv`));
  writeFileSync(plain, glslang(file));
  execFileSync(installed('bin/spirv-opt'), ['-O', plain, '-o', optimized]);
  for (const module of [plain, optimized]) {
    const words = readFileSync(module);
    for (const optimize of [true, false]) {
      const options = { optimize, fileName: name };
      const title = `${name}${module === plain ? '' : ' after spirv-opt'}${optimize ? '' : ' -O0'}`;
      await score.check(`${title} on the interpreter`, async () => {
        const actual = new Uint32Array(output.length);
        const shader = loadShader(words, { ...options, engine: 'interpreter' });
        await shader.dispatch([1, 1, 1], { buffers: { 0: input.slice(), 1: actual } });
        assert.deepEqual(actual, output);
      });
      await score.check(`${title} on Dawn`, async () => {
        const { code } = compileChecked(words, options);
        assert.deepEqual((await runCompute(device, code, [input, new Uint32Array(output.length)]))[1], output);
      });
    }
  }
}

/**
 * spirv-opt leaves phis, merged blocks and one-case switches that no compiler writes. The programs are IR, so this
 * check looks inside and uses src/.
 */
function judgeRandomProgram(seed: number, folder: string): void {
  const module = randomProgram(seed);
  const expected = interpret(module, randomInput(seed));
  const backend = spirvTarget({});
  const context = createContext({ optimize: seed % 2 === 0 }, backend);
  legalize([module], context);
  const file = join(folder, 'random.spv');
  writeFileSync(file, backend.emit(module, context).code);
  execFileSync(installed('bin/spirv-opt'), ['-O', file, '-o', file]);
  const read = spirvToIr(readFileSync(file), {}, new Diagnostics());
  checkEachPass('reading', read);
  assert.deepEqual(interpret(read, randomInput(seed)), expected);
}

useLavapipe();
const device = await openDevice();
assert(device, 'Dawn found no adapter');
const score = new Score();
await score.check('the list of refused modules', () => assert(REFUSED.size <= MOST_REFUSED));
for (const optimize of [true, false]) await judgeCorpus(score, optimize);
const folder = mkdtempSync(join(tmpdir(), 'tepui-'));
try {
  for (const tested of cases()) await judgeValues(score, device, tested, folder);
  for (let seed = 1; seed <= RANDOM_PROGRAMS; seed += step)
    await score.check(`random program ${seed}`, () => judgeRandomProgram(seed, folder));
} finally {
  rmSync(folder, { recursive: true });
}
score.finish('spirv-reader');
