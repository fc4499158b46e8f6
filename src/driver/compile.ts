/** From source to code: the front end, the pipeline and the back end that the caller hands in. */

import type { Module } from '../ir/module.js';
import type { Reflection } from '../reflect/reflection.js';
import type { Diagnostic } from '../source/diagnostics.js';
import type { Context } from '../target/context.js';
import type { Target } from '../targets/target.js';
import type { SourceMap } from '../targets/text/source-map.js';
import { legalize } from './legalize.js';
import { type CompileOptions, createContext } from './options.js';
import { type FrontEnd, named, type ProgramSources, readStages, type ShaderSource, sourcesByStage } from './sources.js';
import { inspectVertexStage } from './vertex-stage.js';

export interface Backend<Code> extends Target {
  /** The entry point keeps its name. Otherwise it is called `main`. */
  readonly keepsEntryName?: boolean;
  /** What reflection is to say that only the back end knows. */
  readonly describe?: (module: Module, context: Context) => Partial<Reflection>;
  readonly print: (module: Module, context: Context) => Omit<CompiledStage<Code>, 'reflection'>;
}

export interface CompiledStage<Code = string> {
  code: Code;
  reflection: Reflection;
  /** With the option `sourceMap`, for WGSL and GLSL. */
  map?: SourceMap;
}

export interface CompileResult<Code = string> extends CompiledStage<Code> {
  /** Warnings. Errors are thrown. */
  diagnostics: Diagnostic[];
}

export type ProgramResult<Sources extends ProgramSources = ProgramSources, Code = string> = {
  [S in keyof Sources]: CompiledStage<Code>;
} & { diagnostics: Diagnostic[] };

export function compileShader<Code>(
  source: ShaderSource,
  options: CompileOptions,
  frontEnd: FrontEnd,
  backend: Backend<Code>,
): CompileResult<Code> {
  const context = Object.assign(createContext(options, backend), { apart: true });
  const module = frontEnd([named(source, options.fileName ?? 'shader')], options, context);
  if (options.vertexShader && module.stage === 'fragment')
    Object.assign(context, { vertexStage: lazily(() => inspectVertexStage(options, frontEnd, backend)) });
  context.afterPass?.('front-end', module);
  const [reflection] = legalize([module], context);
  return Object.assign(print(module, reflection, backend, context), { diagnostics: context.diagnostics.list });
}

export function compileStages<Sources extends ProgramSources, Code>(
  sources: Sources,
  options: CompileOptions,
  frontEnd: FrontEnd,
  backend: Backend<Code>,
): ProgramResult<Sources, Code> {
  const context = { ...createContext(options, backend), program: true, apart: true };
  const modules = readStages([...sourcesByStage(sources)], options, frontEnd, context);
  const reflections = legalize(modules, context);
  const whole = modules.length > 1 ? { ...context, linked: modules } : context;
  const stages = modules.map((module, i) => [module.stage, print(module, reflections[i], backend, whole)]);
  return { ...Object.fromEntries(stages), diagnostics: context.diagnostics.list };
}

function lazily<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}

function print<Code>(
  module: Module,
  reflection: Reflection,
  backend: Backend<Code>,
  context: Context,
): CompiledStage<Code> {
  if (backend.keepsEntryName) reflection.entryPoint = module.entry.name;
  return {
    ...backend.print(module, context),
    reflection: Object.assign(reflection, backend.describe?.(module, context)),
  };
}
