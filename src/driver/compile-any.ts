/** Like `compile.ts`, but WGSL that stays WGSL keeps all of its interface. */
import type { CodeTarget } from '../targets/target.js';
import { type CompileResult, compileShader, compileStages, type ProgramResult } from './compile.js';
import { compileModule, compileModules, keepsInterface } from './compile-module.js';
import type { CompileOptions } from './options.js';
import {
  type FrontEnd,
  named,
  type ProgramSources,
  type ShaderSource,
  type StageSources,
  shadersOf,
} from './sources.js';

export function compileAnyShader<Code>(
  source: ShaderSource,
  options: CompileOptions,
  frontEnd: FrontEnd,
  target: CodeTarget<Code>,
): CompileResult<Code> {
  const shader = named(source, options.fileName ?? 'shader');
  if (keepsInterface([shader], options)) return compileModule(shader, options, frontEnd) as CompileResult<Code>;
  return compileShader(shader, options, frontEnd, target);
}

export function compileAnyStages<Sources extends ProgramSources, Code>(
  stages: StageSources,
  options: CompileOptions,
  frontEnd: FrontEnd,
  target: CodeTarget<Code>,
): ProgramResult<Sources, Code> {
  if (keepsInterface(shadersOf(stages), options))
    return compileModules(stages, options, frontEnd) as ProgramResult<Sources, Code>;
  return compileStages(stages, options, frontEnd, target);
}
