/** The `tepui` package. These exports are a stable API, so add to them sparingly. */

import { checkShader } from './driver/check.js';
import { type CompileResult, compileShader, compileStages, type ProgramResult } from './driver/compile.js';
import { compileModule, compileModules, keepsInterface } from './driver/compile-module.js';
import { checkOptions } from './driver/option-checks.js';
import { type AnyTarget, COMPILE_OPTIONS, type CompileOptions } from './driver/options.js';
import { readAny } from './driver/read-any.js';
import { named, type ProgramSources, sourcesByStage } from './driver/sources.js';
import { type CodeFor, codeTargetFor } from './driver/targets.js';
import type { Module } from './ir/public.js';
import type { Diagnostic } from './source/diagnostics.js';

export type { CompileResult, ProgramResult } from './driver/compile.js';
export type { CompileOptions } from './driver/options.js';
export type { ProgramSources } from './driver/sources.js';
export { profiles } from './driver/targets.js';
export type { Capabilities } from './features/capabilities.js';
export type { IncludeResolver } from './front/glsl/language/options.js';
export type { Stage } from './ir/interface.js';
export type { Reflection } from './reflect/reflection.js';
export { CompileError, type Diagnostic } from './source/diagnostics.js';
export { spirvExtensions } from './spirv/extensions.js';
export type { SourceMap } from './targets/text/source-map.js';

/**
 * Compiles one shader: GLSL or WGSL text, a SPIR-V module as words or bytes, or a module from `tepui/ir`, which is left
 * unchanged.
 *
 * @throws {CompileError} if the shader has errors, or needs what the target lacks.
 * @throws {TypeError} if the options make no sense.
 */
export function compile<T extends AnyTarget = 'wgsl'>(
  source: string | Uint32Array | Uint8Array | Module,
  options: CompileOptions<T> = {},
): CompileResult<CodeFor<T>> {
  checkOptions('compile', options, COMPILE_OPTIONS);
  const shader = named(source, options.fileName ?? 'shader');
  if (keepsInterface([shader], options)) return compileModule(shader, options) as CompileResult<CodeFor<T>>;
  return compileShader(shader, options, readAny, codeTargetFor(options));
}

/**
 * Checks a shader against the rules of its own language, whatever a target could make of it. Returns the errors and the
 * warnings.
 *
 * @throws {TypeError} if the options make no sense.
 */
export function check(source: string | Uint32Array | Uint8Array, options: CompileOptions = {}): Diagnostic[] {
  checkOptions('check', options, COMPILE_OPTIONS);
  return checkShader(source, options);
}

/** Links and compiles the stages of a program, with locations and bindings that agree. Throws as `compile` does. */
export function compileProgram<Sources extends ProgramSources, T extends AnyTarget = 'wgsl'>(
  sources: Sources,
  options: Omit<CompileOptions<T>, 'stage' | 'fileName'> = {},
): ProgramResult<Sources, CodeFor<T>> {
  checkOptions('compileProgram', options, COMPILE_OPTIONS);
  const stages = sourcesByStage(sources);
  if (keepsInterface([...stages.values()].flat(), options))
    return compileModules([...stages], options) as ProgramResult<Sources, CodeFor<T>>;
  return compileStages(sources, options, readAny, codeTargetFor(options));
}
