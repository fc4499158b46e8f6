/** The `tepui` package. These exports are a stable API, so add to them sparingly. */

import { checkShader } from './driver/check.js';
import type { CompileResult, ProgramResult } from './driver/compile.js';
import { compileAnyShader, compileAnyStages } from './driver/compile-any.js';
import { checkOptions, type OptionTable } from './driver/option-checks.js';
import { type AnyTarget, COMPILE_OPTIONS, type CompileOptions } from './driver/options.js';
import { readAny } from './driver/read-any.js';
import { type ProgramSources, sourcesByStage } from './driver/sources.js';
import { type CodeFor, codeTargetFor } from './driver/targets.js';
import { TYPICAL_GLSL, TYPICAL_WGSL } from './driver/typical-shaders.js';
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
  return compileAnyShader(source, options, readAny, codeTargetFor(options));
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
  return compileAnyStages([...sourcesByStage(sources)], options, readAny, codeTargetFor(options));
}

export interface WarmUpOptions extends Pick<CompileOptions, 'target' | 'minify'> {
  /** The language of the shaders to come. The default is `glsl`. */
  language?: 'glsl' | 'wgsl' | 'spirv';
}

const WARM_UP_OPTIONS: OptionTable<WarmUpOptions> = {
  language: ['glsl', 'wgsl', 'spirv'],
  target: COMPILE_OPTIONS.target,
  minify: COMPILE_OPTIONS.minify,
};

/**
 * Does the one-time work of a first compile, by compiling a typical program. Call it while a page waits for its device
 * or its assets, and the first real shader takes a fraction of the time.
 */
export function warmUp(options: WarmUpOptions = {}): void {
  checkOptions('warmUp', options, WARM_UP_OPTIONS);
  const { language = 'glsl', ...output } = options;
  for (const stage of ['vertex', 'fragment'] as const) {
    const text = language === 'wgsl' ? TYPICAL_WGSL : TYPICAL_GLSL[stage];
    const source = language === 'spirv' ? compile(text, { stage, target: 'spirv', optimize: false }).code : text;
    compile(source, { ...output, stage });
  }
}
