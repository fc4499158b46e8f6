/** Runs a compilation from source to code, with the front end and the target that the caller passes in. */

import type { Module } from '../ir/module.js';
import type { Reflection } from '../reflect/reflection.js';
import type { Diagnostic } from '../source/diagnostics.js';
import type { CodeTarget, Context, Emitted } from '../targets/target.js';
import { legalizeWith } from './legalize.js';
import { type CompileOptions, createContext, OptionError } from './options.js';
import {
  type FrontEnd,
  type FrontEndOptions,
  named,
  type ProgramSources,
  readStages,
  type ShaderSource,
  type StageSources,
} from './sources.js';
import { inspectVertexStage } from './vertex-stage.js';

export interface CompiledStage<Code = string> extends Emitted<Code> {
  reflection: Reflection;
}

export interface CompileResult<Code = string> extends CompiledStage<Code> {
  /** The warnings. Errors are thrown instead. */
  diagnostics: Diagnostic[];
}

export type ProgramResult<Sources extends ProgramSources = ProgramSources, Code = string> = {
  [S in keyof Sources]: CompiledStage<Code>;
} & { diagnostics: Diagnostic[] };

export function compileShader<Code>(
  source: ShaderSource,
  options: CompileOptions,
  frontEnd: FrontEnd,
  target: CodeTarget<Code>,
): CompileResult<Code> {
  const context = Object.assign(createContext(options, target), { apart: true });
  const module = frontEnd([named(source, options.fileName ?? 'shader')], options, context);
  if ((options.exports || module.isLibrary) && !target.takesLibraries)
    throw new OptionError(`${target.name} needs an entry point: compile a library to WGSL or GLSL ES`);
  if (options.vertexShader && module.stage === 'fragment')
    Object.assign(context, { vertexStage: lazily(() => inspectVertexStage(options, frontEnd, target)) });
  context.afterPass?.('front-end', module);
  const [reflection] = legalizeWith([module], context, frontEnd.select);
  return Object.assign(target.emit(module, context), { reflection, diagnostics: context.diagnostics.list });
}

export function refuseExports({ exports }: CompileOptions): void {
  if (exports) throw new OptionError('a program has entry points: compile a library with compile');
}

export function compileStages<Sources extends ProgramSources, Code>(
  stages: StageSources,
  options: CompileOptions,
  frontEnd: FrontEnd,
  target: CodeTarget<Code>,
): ProgramResult<Sources, Code> {
  refuseExports(options);
  const whole = { ...createContext(options, target), program: true, apart: true };
  const { modules, reflections, context } = legalizeStages(stages, options, frontEnd, whole);
  const compiled = modules.map((module, i) => [
    module.stage,
    { ...target.emit(module, context), reflection: reflections[i] },
  ]);
  return { ...Object.fromEntries(compiled), diagnostics: context.diagnostics.list };
}

/** Reads the stages of a program and legalizes them. `onRead` sees the modules before any pass has run. */
export function legalizeStages(
  stages: StageSources,
  options: FrontEndOptions,
  frontEnd: FrontEnd,
  given: Context,
  onRead?: (modules: readonly Module[]) => void,
): { modules: Module[]; reflections: Reflection[]; context: Context } {
  const modules = readStages(stages, options, frontEnd, given);
  onRead?.(modules);
  const context = modules.length > 1 ? { ...given, linked: modules } : given;
  return { modules, reflections: legalizeWith(modules, context, frontEnd.select), context };
}

function lazily<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}
