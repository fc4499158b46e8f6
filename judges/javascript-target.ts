/**
 * Users' targets, on the packed package. The example that writes JavaScript must give the words of every value case,
 * and the interpreter's words for random programs; for the corpus it must write a valid module, or refuse at a line. A
 * target that runs all the lowerings for hardware must leave only scalars and registers, and keep every result.
 */
import assert from 'node:assert/strict';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { CompileOptions } from '../src/index.js';
import { STAGES } from '../src/ir/interface.js';
import type { Inst, Module, Target } from '../src/library/index.js';
import { optionsFor } from '../test/support/random-programs/compare.js';
import { computeShader, generate, OUTPUT_WORDS } from '../test/support/random-programs/generate.js';
import { CompileError, compile, INSTALLATION, loadEntry, loadShader } from './packed.js';
import { cases, corpus, Score } from './setup.js';
import { FILES, faultIn, inputsOf, isCheckable, readDispatches } from './wgsl-execution/dispatches.js';

const RANDOM_PROGRAMS = 300;
const slice = process.argv.includes('--slice');
const { defineTarget, isFolded, printModule, walk } = await loadEntry('tepui/ir');

// The example is copied out of the package, so that it sees only what a user's file does.
const example = join(INSTALLATION, 'javascript-target.mjs');
copyFileSync(join(INSTALLATION, 'node_modules/tepui/examples/javascript-target.mjs'), example);
const { javascript }: { javascript: Target<string> } = await import(pathToFileURL(example).href);

interface Compiled {
  [entryPoint: string]: unknown;
  bind(key: number | string, contents: ArrayBufferView): void;
  inputs?: Record<string, number | number[]>;
  main(): void;
}

const load = (code: string): Promise<Compiled> => import(`data:text/javascript,${encodeURIComponent(code)}`);

type Run = (source: string, options: CompileOptions, buffers: Record<number, Uint32Array>) => Promise<void>;

const inJavaScript: Run = async (source, options, buffers) => {
  const { code, reflection } = compile(source, { ...options, stage: 'compute', target: javascript });
  const { bind, inputs, main } = await load(code);
  for (const [binding, words] of Object.entries(buffers)) bind(Number(binding), words);
  for (let index = 0; index < (reflection.workgroupSize?.[0] ?? 1); index++) {
    if (inputs?.gl_LocalInvocationIndex !== undefined) inputs.gl_LocalInvocationIndex = index;
    main();
  }
};

/** What may still have a vector or a matrix: memory, calls and images, and the regrouping around them. */
const MAY_BE_COMPOSITE =
  /^(construct|splat|swizzle|extract|bitcast|opaque|var|access|load|store|call|return|(un)?pack)/;

function checkForHardware(module: Module): void {
  const isScalar = ({ type }: Inst): boolean => type.kind !== 'vector' && type.kind !== 'matrix';
  walk(module, (inst) => {
    const { opcode, operands, results, regions } = inst;
    assert.ok([inst, ...operands].every(isScalar) || MAY_BE_COMPOSITE.test(opcode), `${opcode} is not scalar`);
    assert.equal(results.length + regions.flatMap(({ params }) => params).length, 0, `${opcode} merges values`);
    const [pointer] = operands;
    assert.ok(opcode !== 'load' || pointer.type.kind !== 'pointer' || pointer.type.space !== 'storage', 'a typed load');
    assert.ok(!isFolded(inst) || inst.type.scalar?.class === 'float', 'a modifier of an integer');
  });
}

const hardware = defineTarget({
  name: 'hardware',
  capabilities: javascript.capabilities,
  intrinsics: ['loadUniform', 'loadBuffer', 'storeBuffer', 'bufferSize'].concat(
    ['Load', 'Store', 'Add', 'Min', 'Max', 'And', 'Or', 'Xor', 'Exchange', 'CompareExchange'].map(
      (op) => `bufferAtomic${op}`,
    ),
  ),
  legalize({ run }) {
    for (const pass of ['lower-to-capabilities', 'lower-geometry', 'lower-buffers-to-offsets', 'split-merged-values'])
      run(pass, { scalarize: true });
    run('optimize-late', { scalarize: true });
    run('legalize-exits');
    run('lower-to-registers');
    run('fold-modifiers', { subtractsByAdding: true });
  },
  emit(module) {
    checkForHardware(module);
    return printModule(module);
  },
});

const asHardware: Run = async (source, options, buffers) => {
  const { code } = compile(source, { ...options, stage: 'compute', target: hardware });
  await loadShader(code, { language: 'ir', stage: 'compute', engine: 'interpreter', optimize: false }).dispatch([1], {
    buffers,
  });
};

const interpreted: Run = (source, _, buffers) =>
  loadShader(source, { stage: 'compute', engine: 'interpreter', optimize: false }).dispatch([1], { buffers });

async function wordsOf(
  run: Run,
  source: string,
  options: CompileOptions,
  input: Uint32Array,
  count: number,
): Promise<Uint32Array> {
  const output = new Uint32Array(count);
  await run(source, options, { 0: input.slice(), 1: output });
  return output;
}

const RUNS = Object.entries({ JavaScript: inJavaScript, hardware: asHardware });
const VARIANTS: CompileOptions[] = [{}, { optimize: false }, { lower: 'all' }];
const score = new Score();

await score.check('the example has under 500 lines', () =>
  assert.ok(readFileSync(example, 'utf8').split('\n').length < 500),
);

const valueCases = cases().filter(({ input }) => input);
let right = 0;
for (const { name, text, input = new Uint32Array(), output = input } of valueCases) {
  let isRight = true;
  for (const [title, run] of RUNS) {
    for (const variant of slice && run === asHardware ? [{}] : VARIANTS) {
      const passed = await score.check(`${name} as ${title} with ${JSON.stringify(variant)}`, async () =>
        assert.deepEqual(await wordsOf(run, text, { ...variant, fileName: name }, input, output.length), output),
      );
      isRight &&= passed || run !== inJavaScript;
    }
  }
  right += Number(isRight);
}
console.log(`JavaScript gives the right words for ${right} of ${valueCases.length} value cases`);

for (let seed = 0; seed < (slice ? 6 : RANDOM_PROGRAMS); seed++) {
  const program = generate(seed);
  const source = computeShader(program);
  const options = { ...optionsFor(seed), afterPass: undefined };
  const expected = await wordsOf(interpreted, source, {}, program.input, OUTPUT_WORDS);
  for (const [title, run] of RUNS.filter(([, one]) => one === asHardware || !program.cooperates)) {
    await score.check(`random program ${seed} as ${title}`, async () =>
      assert.deepEqual(await wordsOf(run, source, options, program.input, OUTPUT_WORDS), expected),
    );
  }
}

// The example runs one invocation at a time, so it gets the dispatches of WGSL's suite that have only one.
const dispatches = FILES.flatMap(readDispatches).filter((one, i) => isCheckable(one) && (!slice || i % 200 === 0));
let dispatched = 0;
for (const recorded of dispatches.filter(({ workgroups }) => workgroups.every((count) => count === 1))) {
  const { id, entryPoint, constants: specialization, buffers } = recorded;
  await score.check(`dispatch ${id}`, async () => {
    const options = { language: 'wgsl', entryPoint, specialization } as const;
    if (compile(recorded.code, options).reflection.workgroupSize?.some((size) => size > 1)) return;
    const { code, reflection } = compile(recorded.code, { ...options, target: javascript });
    const compiled = await load(code);
    const contents = inputsOf(recorded);
    for (const [i, { group, binding }] of buffers.entries()) {
      if (reflection.bindings.some((one) => one.group === group && one.binding === binding))
        compiled.bind(group > 0 ? `${group}:${binding}` : binding, contents[i]);
    }
    // Of the built-in inputs, only the number of workgroups is not zero in the first invocation.
    const count = /@builtin\(num_workgroups\) (\w+)/.exec(recorded.code)?.[1];
    if (count && compiled.inputs && count in compiled.inputs) compiled.inputs[count] = [1, 1, 1];
    (compiled[entryPoint] as () => void)();
    assert.equal(faultIn(recorded, contents), undefined);
    dispatched++;
  });
}
console.log(`JavaScript is right for ${dispatched} dispatches of WGSL`);

const shaders = [...corpus('glsl'), ...corpus('spirv')].filter(
  ({ stage }, i) => STAGES.includes(stage) && (!slice || i % 50 === 0),
);
let written = 0;
for (const { path, file, language, stage } of shaders) {
  await score.check(path, async () => {
    const source = language === 'glsl' ? readFileSync(file, 'utf8') : readFileSync(file);
    try {
      await load(compile(source, { stage, fileName: path, target: javascript }).code);
      written++;
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
    }
  });
}
console.log(`JavaScript is written for ${written} of ${shaders.length} shaders of the corpus`);
score.finish('javascript-target');
