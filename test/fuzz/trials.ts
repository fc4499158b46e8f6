/** One trial of the fuzzer: a seed gives a mutant of one of our own inputs, which must end in a result or a diagnostic. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { legalize } from '../../src/driver/legalize.js';
import { createContext } from '../../src/driver/options.js';
import { glslToIr } from '../../src/front/glsl/index.js';
import { VULKAN_EXTENSIONS } from '../../src/front/glsl/vulkan/index.js';
import { CompileError, type CompileOptions, check, compile, type Stage } from '../../src/index.js';
import type { Module } from '../../src/ir/module.js';
import { parseModule } from '../../src/ir/parse.js';
import { printModule } from '../../src/ir/print.js';
import { InvalidIr, validate } from '../../src/ir/validate.js';
import { isShaderName, stageNamedBy, stageOf } from '../../src/node/stages.js';
import type { Backend } from '../../src/shader-test/backend.js';
import { interpreterBackend } from '../../src/shader-test/interpreter-backend.js';
import { runTest } from '../../src/shader-test/run.js';
import { Unsupported } from '../../src/shader-test/verdict.js';
import { Diagnostics } from '../../src/source/diagnostics.js';
import { IR_TARGET } from '../../src/targets/ir/index.js';
import { readTestFile, sourceOf, testPaths, usesPrelude } from '../support/pass-tests/test-file.js';
import { randomNumbers } from '../support/random-program.js';
import { checkEachPass } from '../support/run-ir.js';
import { VULKAN_FOLDERS } from '../support/vulkan-folders.js';
import { mutate } from './mutate.js';
import { WGSL_WORDS } from './wgsl-words.js';

const FOLDERS = ['test/fuzz/seeds', 'examples', 'playground/examples', ...VULKAN_FOLDERS];

const OTHER_STAGES: readonly Stage[] = ['vertex', 'tess_control', 'geometry', 'fragment', 'compute', 'mesh', 'any_hit'];

export interface Input {
  readonly path: string;
  readonly text: string;
}

const FILES: readonly Input[] = FOLDERS.flatMap((folder) =>
  readdirSync(folder)
    .sort()
    .map((name) => join(folder, name)),
)
  .filter((path) => isShaderName(path) || /\.(shader_test|wgsl)$/.test(path))
  .map((path) => ({ path, text: readFileSync(path, 'utf8') }));

const INCLUDED = '#pragma once\n#define HALF(x) ((x) * 0.5)\n#include "common"';
const include = (path: string): string | undefined => (path === 'common' ? INCLUDED : undefined);

function frontEnd({ path, text }: Input): Module {
  const options = { stage: stageOf(path), include, extensions: VULKAN_EXTENSIONS };
  return glslToIr([{ name: path, text }], options, new Diagnostics());
}

const SHADERS = FILES.filter(({ path }) => isShaderName(path));

const PASS_TESTS = testPaths().map(readTestFile).filter(usesPrelude);

export const INPUTS = {
  preprocessor: FILES.filter(({ path }) => path.endsWith('macros.frag')),
  /** The seeds have the features of the web, and are listed twice so that Vulkan's shaders do not crowd them out. */
  glsl: [...SHADERS, ...SHADERS.filter(({ path }) => path.includes('seeds'))],
  wgsl: FILES.filter(({ path }) => path.endsWith('.wgsl')),
  ir: [
    ...PASS_TESTS.map((file) => ({ path: join('test/passes', file.path), text: sourceOf(file, 'input') })),
    ...SHADERS.filter(({ path }) => /seeds|pipelines|references/.test(path)).map((input) => ({
      path: `${input.path}.ir`,
      text: printModule(frontEnd(input)),
    })),
  ],
  script: FILES.filter(({ path }) => path.endsWith('.shader_test')),
};

export type Language = keyof typeof INPUTS;

/** The languages that seeds take in turn. A seed gives one trial in each of its languages. */
const SHARES = ['preprocessor wgsl', 'ir', 'script', 'glsl', 'glsl', 'glsl', 'glsl'];

export interface Trial extends Input {
  readonly language: Language;
  readonly original: string;
  readonly options: CompileOptions;
}

export const languagesOf = (seed: number): Language[] => SHARES[seed % SHARES.length].split(' ') as Language[];

/** The first error of a WGSL module, whatever a target could make of it. */
export function wgslError(text: string): string | undefined {
  return check(text, { language: 'wgsl' }).find(({ severity }) => severity === 'error')?.message;
}

function isRefused(input: Input): boolean {
  if (input.path.endsWith('.wgsl')) return wgslError(input.text) !== undefined;
  try {
    return !frontEnd(input);
  } catch (error) {
    return error instanceof CompileError;
  }
}

const SETTINGS: readonly CompileOptions[] = [
  {},
  {},
  {},
  { optimize: false },
  { optimize: false, comments: 'none' },
  { comments: 'all' },
  { minify: true },
  { inline: 'all' },
  { lower: 'all' },
];

type Picker = <T>(items: readonly T[]) => T;

function glslOptions(path: string, below: (bound: number) => number, pick: Picker): CompileOptions {
  const stage = stageNamedBy(path);
  const isForWeb = !path.includes('vulkan/') || below(path.includes('shaders/') ? 3 : 10) === 0;
  const target = isForWeb
    ? pick(['wgsl', 'wgsl', 'spirv', stage === 'compute' ? 'wgsl' : 'glsl-es'] as const)
    : 'spirv';
  return {
    stage: below(30) ? stage : pick(OTHER_STAGES),
    target,
    ...(path.includes('library') && target !== 'spirv' && { exports: 'all' }),
    ...pick(SETTINGS),
  };
}

/** The target `wgsl` takes the whole module, and the others and the lowerings one of the original's entry points. */
function wgslOptions(original: string, pick: Picker): CompileOptions {
  const entryPoints = [...original.matchAll(/@(vertex|fragment|compute)\b.*?\bfn (\w+)/gs)];
  const [, stage, entryPoint] = entryPoints.length > 0 ? pick(entryPoints) : [];
  const target = entryPoint
    ? pick(['wgsl', 'wgsl', 'spirv', stage === 'compute' ? 'spirv' : 'glsl-es'] as const)
    : 'wgsl';
  const settings = pick(SETTINGS);
  const takesOne = target !== 'wgsl' || settings.lower;
  return { language: 'wgsl', target, ...(takesOne && { entryPoint, stage: stage as Stage }), ...settings };
}

export function trialOf(seed: number, language: Language, inputs: readonly Input[] = INPUTS[language]): Trial {
  const below = randomNumbers(seed);
  const pick: Picker = (items) => items[below(items.length)];
  const { path, text: original } = pick(inputs);
  let text = original;
  // Some mutants are bred: a step that the front end refuses is taken back, so that they get far and stay valid.
  const isBred = (language === 'glsl' || language === 'wgsl') && !path.includes('playground') && below(4) === 0;
  for (let left = isBred ? 16 : pick([1, 1, 1, 2, 2, 3, 5]); left > 0; left--) {
    const mutant = mutate(text, pick(inputs).text, below, language === 'wgsl' ? WGSL_WORDS : undefined);
    if (!isBred || !isRefused({ path, text: mutant })) text = mutant;
  }
  const options = language === 'wgsl' ? wgslOptions(original, pick) : glslOptions(path, below, pick);
  return { language, path, original, text, options };
}

/** A shader is refused, or gives code for an outside validator to look at. Of the other inputs there is no code. */
export type Outcome = 'refused' | 'taken' | { code: string | Uint32Array };

function compileShader(text: string, options: CompileOptions): Outcome {
  const afterPass: typeof checkEachPass = (name, module) => {
    if (name === 'front-end' || name === 'check-support') checkEachPass(name, module);
  };
  return compile(text, { ...options, include, afterPass });
}

function optimizeIr(text: string): Outcome {
  const module = parseModule(text);
  try {
    validate(module);
  } catch (error) {
    if (error instanceof InvalidIr) return 'refused';
    throw error;
  }
  legalize([module], createContext({}, IR_TARGET));
  try {
    validate(parseModule(printModule(module)));
  } catch (error) {
    throw new Error(`the output is invalid: ${(error as Error).message}`);
  }
  return 'taken';
}

/** A script may rightly ask for hours of work. This backend declines all but a little. */
function modestBackend(): Backend {
  const backend = interpreterBackend();
  const afford = (work: number): undefined => {
    if (work > 256) throw new Unsupported('more time');
  };
  const link: Backend['link'] = async (program, width, height) => {
    afford(width * height);
    const device = await backend.link(program, width, height);
    const [draw, dispatch] = [device.draw.bind(device), device.dispatch.bind(device)];
    device.draw = (call) => afford(call.triangles.length * call.instances) ?? draw(call);
    device.dispatch = (groups) => afford(groups[0] * groups[1] * groups[2]) ?? dispatch(groups);
    return device;
  };
  return { ...backend, link };
}

async function runScript({ path: name, text }: Input): Promise<Outcome> {
  const { status, message } = await runTest({ name, text, stage: undefined }, modestBackend(), {});
  if (message.includes('internal error')) throw new Error(message);
  return status === 'pass' ? 'taken' : 'refused';
}

/** Throws if the trial ends in anything but a result or a diagnostic. */
export async function attempt(trial: Omit<Trial, 'original'>): Promise<Outcome> {
  const { language, text, options } = trial;
  try {
    return language === 'script'
      ? await runScript(trial)
      : language === 'ir'
        ? optimizeIr(text)
        : compileShader(text, options);
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const garbled = error.diagnostics.find(
      ({ message }) => /\[object |'undefined|NaN/.test(message) && !/undefined|NaN/.test(text),
    );
    if (garbled || error.message === '') throw new Error(`the diagnostic is garbled: ${garbled?.message}`);
    return 'refused';
  }
}
