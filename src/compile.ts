/** From source to code: a front end, the pipeline, and the back end that the caller hands in. */
import { glslToIr } from './front/glsl/index.js';
import type { GlslSource } from './front/glsl/options.js';
import { STAGES, type Stage } from './ir/interface.js';
import type { Module } from './ir/module.js';
import { type CompileOptions, createContext, glslOptions, OptionError, type Profile } from './options.js';
import { runPipeline } from './pipeline.js';
import type { Reflection } from './reflect/reflection.js';
import type { Diagnostic } from './source/diagnostics.js';
import type { Context } from './target/context.js';

export interface Backend<Code> extends Profile {
  /** The entry point keeps its name. Otherwise it is called `main`. */
  readonly keepsEntryName?: boolean;
  readonly print: (module: Module, context: Context) => Code;
}

export interface CompiledStage<Code = string> {
  code: Code;
  reflection: Reflection;
}

export interface CompileResult<Code = string> extends CompiledStage<Code> {
  /** Warnings. Errors are thrown. */
  diagnostics: Diagnostic[];
}

/** GLSL text, alone or with the name that diagnostics call it by. */
export type ShaderSource = string | GlslSource;

/** The shaders of a program. A stage may have several, which are linked as OpenGL links them. */
export type ProgramSources = { [S in Stage]?: ShaderSource | readonly ShaderSource[] };

export type ProgramResult<Sources extends ProgramSources = ProgramSources, Code = string> = {
  [S in keyof Sources]: CompiledStage<Code>;
} & { diagnostics: Diagnostic[] };

export function compileShader<Code>(
  source: string,
  options: CompileOptions,
  backend: Backend<Code>,
): CompileResult<Code> {
  const context = createContext(options, backend);
  const { stage, fileName = 'shader' } = options;
  if (!stage) throw new OptionError(`GLSL does not say its stage: set the option stage to one of ${STAGES.join(', ')}`);
  const module = glslToIr([named(source, fileName)], { ...glslOptions(options), stage }, context.diagnostics);
  context.afterPass?.('front-end', module);
  const [reflection] = runPipeline([module], context);
  return { ...print(module, reflection, backend, context), diagnostics: context.diagnostics.list };
}

export function compileStages<Sources extends ProgramSources, Code>(
  sources: Sources,
  options: CompileOptions,
  backend: Backend<Code>,
): ProgramResult<Sources, Code> {
  const context = { ...createContext(options, backend), program: true };
  const modules = [...sourcesByStage(sources)].map(([stage, shaders]) =>
    glslToIr(shaders, { ...glslOptions(options), stage }, context.diagnostics),
  );
  const reflections = runPipeline(modules, context);
  const stages = modules.map((module, i) => [module.stage, print(module, reflections[i], backend, context)]);
  return { ...Object.fromEntries(stages), diagnostics: context.diagnostics.list };
}

function print<Code>(
  module: Module,
  reflection: Reflection,
  backend: Backend<Code>,
  context: Context,
): CompiledStage<Code> {
  if (backend.keepsEntryName) reflection.entryPoint = module.entry.name;
  return { code: backend.print(module, context), reflection };
}

/** Checks what the caller gave, and names each shader that has no name after its stage. */
export function sourcesByStage(sources: ProgramSources): Map<Stage, GlslSource[]> {
  const stray = Object.keys(sources).find((key) => !STAGES.includes(key as Stage));
  if (stray) throw new OptionError(`unknown stage '${stray}': use ${STAGES.join(', ')}`);
  const byStage = new Map<Stage, GlslSource[]>();
  for (const stage of STAGES) {
    const shaders = [sources[stage] ?? []].flat();
    const nameOf = (i: number): string => (shaders.length > 1 ? `${stage}[${i}]` : stage);
    if (shaders.length > 0)
      byStage.set(
        stage,
        shaders.map((shader, i) => named(shader, nameOf(i))),
      );
  }
  if (byStage.size === 0) throw new OptionError('a program needs at least one shader');
  return byStage;
}

function named(source: ShaderSource, name: string): GlslSource {
  if (typeof source === 'string') return { name, text: source };
  if (typeof source?.text !== 'string') throw new OptionError('a source must be GLSL text');
  return source;
}
