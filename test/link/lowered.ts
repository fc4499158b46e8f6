/** Takes GLSL through the pipeline with every pass validated, and runs the result in the interpreter. */
import { expect } from 'vitest';
import { type Bindings, bindResources } from '../../src/cpu/bindings.js';
import type { Executable } from '../../src/cpu/engine.js';
import { INTERPRETER } from '../../src/cpu/interpreter/engine.js';
import { Program } from '../../src/cpu/program.js';
import { type RenderOptions, renderPicture } from '../../src/cpu/render.js';
import { legalize } from '../../src/driver/legalize.js';
import { createContext } from '../../src/driver/options.js';
import { glslToIr } from '../../src/front/glsl/index.js';
import type { Stage } from '../../src/ir/interface.js';
import type { Module } from '../../src/ir/module.js';
import type { Reflection } from '../../src/reflect/reflection.js';
import { CompileError, type Diagnostic, Diagnostics } from '../../src/source/diagnostics.js';
import { INTERPRETER_TARGET } from '../../src/targets/interpreter/index.js';
import type { Context } from '../../src/targets/target.js';
import { WGSL_TARGET } from '../../src/targets/wgsl/index.js';
import { checkEachPass } from '../support/run-ir.js';

export type Sources = Partial<Record<Stage, string>>;
export type Settings = Partial<Context>;

export interface Lowered {
  modules: Module[];
  reflections: Reflection[];
  warnings: Diagnostic[];
}

/** For WGSL unless `settings` say otherwise. A source with no `#version` is GLSL 4.50. */
export function lower(sources: Sources, settings: Settings = {}): Lowered {
  const diagnostics = new Diagnostics();
  const modules = Object.entries(sources).map(([stage, text]) =>
    glslToIr(
      [{ name: stage, text }],
      { stage: stage as Stage, defaultVersion: '450', dialect: settings.dialect },
      diagnostics,
    ),
  );
  diagnostics.throwIfFailed();
  return lowerModules(modules, { ...settings, diagnostics });
}

export function lowerModules(modules: Module[], settings: Settings): Lowered {
  const { target = WGSL_TARGET, diagnostics = new Diagnostics() } = settings;
  const reflections = legalize(modules, {
    ...createContext({}, target, diagnostics),
    apart: true,
    afterPass: checkEachPass,
    ...settings,
  });
  return { modules, reflections, warnings: diagnostics.list };
}

/** The first error as `line: message`. */
export function errorOf(sources: Sources, settings: Settings = {}): string {
  try {
    lower(sources, settings);
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const { line, message } = error.diagnostics.find(({ severity }) => severity === 'error') as Diagnostic;
    return `${line}: ${message}`;
  }
  return 'no error';
}

function load(sources: Sources, settings: Settings, bindings: Bindings): Program {
  const shaders = new Map(Object.entries(sources).map(([stage, text]) => [stage as Stage, [{ name: stage, text }]]));
  const options = { defaultVersion: '450', afterPass: checkEachPass, ...settings };
  const engine = { ...INTERPRETER, target: settings.target ?? WGSL_TARGET };
  const program = new Program(shaders, options, engine, { subgroupSize: 8 });
  bindResources(program, bindings, false);
  return program;
}

/** Natively, then lowered for WGSL with and without optimization. */
const WAYS: Settings[] = [{ target: INTERPRETER_TARGET, optimize: false }, {}, { optimize: false }];

/** Runs one workgroup in each way, and gives the words that all of them leave in the block `Out`. */
export function compute(source: string, words: number, bindings: Bindings = {}): number[] {
  const [native, ...lowered] = WAYS.map((settings) => {
    const Out = new Uint32Array(words);
    const given = structuredClone(bindings);
    const program = load({ compute: source }, settings, { ...given, buffers: { ...given.buffers, Out } });
    program.engine.run(() => program.stage('compute')?.dispatch([1, 1, 1]));
    return [...Out];
  });
  for (const result of lowered) expect(result).toEqual(native);
  return native;
}

export function asFloats(words: readonly number[]): number[] {
  return [...new Float32Array(Uint32Array.from(words).buffer)];
}

export const QUAD = { data: [-1, -1, 1, -1, -1, 1, 1, 1], size: 2 };

/** Draws a strip of float pixels by OpenGL's conventions, and gives each attachment. */
export function draw(sources: Sources, options: Partial<RenderOptions> = {}, settings: Settings = {}): number[][] {
  const program = load(sources, settings, options);
  const fragment = program.stage('fragment') as Executable;
  const all: RenderOptions = { width: 1, height: 1, format: 'float', topology: 'triangle-strip', ...options };
  const { depthRange } = (program.stage('vertex') ?? fragment).module.conventions;
  const { attachments } = program.engine.run(() =>
    renderPicture(program, fragment, all, { api: options.convention ?? 'opengl', depthRange }),
  );
  return attachments.map((data) => [...data]);
}

/** Draws in each way, and gives the first attachment, on which all agree. */
export function drawAlike(sources: Sources, options: Partial<RenderOptions> = {}, settings: Settings = {}): number[] {
  const [native, ...lowered] = WAYS.map((way) => draw(sources, options, { ...settings, ...way })[0]);
  for (const picture of lowered) expect(picture).toEqual(native.map((x) => expect.closeTo(x, 4)));
  return native;
}
