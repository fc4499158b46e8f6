/** Runs a random program in several ways, all of which must give what the interpreter gives without the optimizer. */
import { type LoadOptions, loadShader } from '../../../src/cpu/index.js';
import { type CompileOptions, compile } from '../../../src/index.js';
import type { Module } from '../../../src/ir/module.js';
import { checkEachPass, interpret } from '../run-ir.js';
import { computeShader, fragmentShader, OUTPUT_WORDS, type RandomProgram } from './generate.js';
import {
  COPIES,
  LARGE_GROUPS,
  LARGE_HEIGHT,
  largeComputeShader,
  largeFragmentShader,
  wordsInOrder,
} from './large-jobs.js';
import { indented, shrink } from './tree.js';

/** Gives the words at binding 1, or nothing if it cannot take a program of this kind. One that looks inside ignores `tepui`. */
export type Runner = (
  program: RandomProgram,
  options: CompileOptions,
  tepui?: Tepui,
) => Promise<ArrayLike<number> | undefined>;

/** The functions under test: those of src/, or of the packed package. */
export interface Tepui {
  compile: typeof compile;
  loadShader: typeof loadShader;
}

const SOURCE: Tepui = { compile, loadShader };

export async function onCpu(
  tepui: Tepui,
  program: RandomProgram,
  options: LoadOptions,
  source = computeShader(program),
): Promise<Uint32Array> {
  const output = new Uint32Array(OUTPUT_WORDS);
  const shader = tepui.loadShader(source, { stage: 'compute', engine: 'interpreter', ...options });
  // WGSL does not declare a buffer that the optimizer has found unused.
  const isDeclared = ([binding]: [string, unknown]): boolean =>
    source.startsWith('#version') || source.includes(`@binding(${binding})`);
  const buffers = Object.fromEntries(Object.entries({ 0: program.input.slice(), 1: output }).filter(isDeclared));
  await shader.dispatch([1, 1, 1], { buffers });
  return output;
}

/** Draws `code`, which is the program as a fragment shader, and gives the words that its first row shows. */
async function draw(
  tepui: Tepui,
  program: RandomProgram,
  code: string,
  options: LoadOptions,
  height = 1,
): Promise<Uint32Array> {
  const shader = tepui.loadShader(code, { ...options, stage: 'fragment' });
  const uniforms = /\bsource\b/.test(code) ? { source: [...program.input] } : {};
  const { data } = await shader.render({ width: OUTPUT_WORDS, height, uniforms });
  return new Uint32Array(Uint8Array.from(data.subarray(0, 4 * OUTPUT_WORDS)).buffer);
}

/** Whether the program means the same as a fragment shader. */
export const canBeDrawn = ({ cooperates, aliases }: RandomProgram): boolean => !cooperates && !aliases;

/** A runner that prints the program as WGSL, and then hands that text to `run` as its source. */
export function throughWgsl(
  run: (wgsl: string, program: RandomProgram, options: CompileOptions, tepui: Tepui) => ReturnType<Runner>,
): Runner {
  return async (program, options, tepui = SOURCE) => {
    if (program.aliases) return undefined;
    // Unoptimized WGSL leaves the most for the second compilation to do.
    const optimize = program.seed % 2 === 0 && options.optimize;
    const { code } = tepui.compile(computeShader(program), { ...options, optimize, stage: 'compute', target: 'wgsl' });
    return run(code, program, options, tepui);
  };
}

/** The module that the target's back end was given. */
export function moduleOf(source: string | Uint32Array, options: CompileOptions): Module {
  let last: Module | undefined;
  const afterPass = (name: string, module: Module, changed?: boolean): void => {
    options.afterPass?.(name, module, changed);
    last = module;
  };
  compile(source, { ...options, stage: 'compute', afterPass });
  return last as Module;
}

/** With `check`, it throws if the program does anything undefined. */
export const reference = (program: RandomProgram, check = false): Promise<Uint32Array> =>
  onCpu(SOURCE, program, { optimize: false, check });

export const IN_PROCESS: Record<string, Runner> = {
  optimized: (program, options, tepui = SOURCE) => onCpu(tepui, program, options),
  lowered: (program, options, tepui = SOURCE) => onCpu(tepui, program, { ...options, lower: 'all' }),
  simd: (program, options, tepui = SOURCE) => onCpu(tepui, program, { ...options, engine: 'simd' }),
  /** The same engine writes other kernels for large jobs, which run several quads at once. */
  async 'large-dispatch'(program, options, tepui = SOURCE) {
    if (program.aliases) return undefined;
    const output = new Uint32Array(COPIES * OUTPUT_WORDS);
    const shader = tepui.loadShader(largeComputeShader(program), { ...options, stage: 'compute', engine: 'simd' });
    await shader.dispatch([LARGE_GROUPS], { buffers: { 0: program.input.slice(), 1: output } });
    return output.subarray((program.seed % COPIES) * OUTPUT_WORDS);
  },
  async 'large-picture'(program, options, tepui = SOURCE) {
    if (!canBeDrawn(program)) return undefined;
    const row = await draw(tepui, program, largeFragmentShader(program), { ...options, engine: 'simd' }, LARGE_HEIGHT);
    return wordsInOrder(program, row);
  },
  /** Written as SPIR-V and read again. */
  async spirv(program, options, tepui = SOURCE) {
    const { code } = tepui.compile(computeShader(program), { ...options, stage: 'compute', target: 'spirv' });
    return interpret(moduleOf(code, { target: 'ir', optimize: false }), program.input, OUTPUT_WORDS);
  },
  /** Written as WGSL and read again. */
  wgsl: throughWgsl((wgsl, program, options, tepui) => onCpu(tepui, program, options, wgsl)),
  /** The IR that WGSL is printed from, which is out of SSA and has only the jumps that WGSL has. */
  legalized: async (program, options) =>
    program.aliases
      ? undefined
      : interpret(moduleOf(computeShader(program), { ...options, target: 'wgsl' }), program.input, OUTPUT_WORDS),
};

/** Printed as GLSL ES and read again, which tries the printer with no driver. */
export async function reprinted(
  program: RandomProgram,
  options: CompileOptions,
  tepui = SOURCE,
): Promise<Uint32Array | undefined> {
  if (!canBeDrawn(program)) return undefined;
  const { code } = tepui.compile(fragmentShader(program), { ...options, stage: 'fragment', target: 'glsl-es' });
  return draw(tepui, program, code, { engine: 'interpreter', optimize: false });
}

/** The options go by the seed too. The validator is slow, so it watches only some programs. */
export function optionsFor(seed: number, validateEvery = 4): CompileOptions {
  return {
    ...(seed % 3 === 1 && { inline: 'all' }),
    ...(seed % 7 === 2 && { exactFloat: true }),
    ...(seed % 11 === 5 && { scalarize: true }),
    ...(seed % 16 === 3 && { optimize: false }),
    ...(seed % validateEvery === 0 && { afterPass: checkEachPass }),
  };
}

/** What is wrong with a run: an empty string if nothing is, and undefined if the runner does not take the program. */
export async function fault(
  runner: Runner,
  program: RandomProgram,
  options: CompileOptions,
  expected: Uint32Array,
): Promise<string | undefined> {
  try {
    const actual = await runner(program, options);
    if (!actual) return undefined;
    const at = expected.findIndex((word, i) => word !== actual[i]);
    return at < 0 ? '' : `wrong result: word ${at} is ${actual[at]}, not ${expected[at]}`;
  } catch (error) {
    return String(error);
  }
}

/** Shrinks a program for as long as it stays well defined and fails in the same way, and gives a report on it. */
export async function shrunk(runner: Runner, program: RandomProgram, options: CompileOptions): Promise<string> {
  const faultNow = (): Promise<string | undefined> =>
    reference(program, true).then(
      (expected) => fault(runner, program, options, expected),
      () => undefined,
    );
  const gist = (message = ''): string => message.replace(/\d+/g, '').slice(0, 20);
  const first = gist(await faultNow());
  if (!first) return 'the program is not well defined, or its fault comes and goes';
  await shrink(program.tree, async () => gist(await faultNow()) === first);
  const header = `// options: ${JSON.stringify(options)}\n// in: ${program.input.join(' ')}`;
  return `${await faultNow()}\n${header}\n${indented(computeShader(program))}`;
}
