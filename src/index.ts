/** The `tepui` package. What is exported here stays, so export little. */

import { GLSL_ES_BACKEND } from './back/glsl/index.js';
import { GLSL_SYNTAX } from './back/glsl/minify/index.js';
import { spirvBackend } from './back/spirv/index.js';
import { styled } from './back/text/styled.js';
import { WGSL_BACKEND } from './back/wgsl/index.js';
import { WGSL_SYNTAX } from './back/wgsl/minify.js';
import { type Backend, type CompileResult, compileShader, compileStages, type ProgramResult } from './compile.js';
import { printModule } from './ir/print.js';
import { checkOptions } from './option-checks.js';
import { COMPILE_OPTIONS, type CompileOptions, type Target } from './options.js';
import { runPipeline } from './pipeline.js';
import { readAny } from './read-any.js';
import type { ProgramSources } from './sources.js';
import { IR } from './target/profiles.js';

export type { SourceMap } from './back/text/source-map.js';
export type { CompileResult, ProgramResult } from './compile.js';
export type { IncludeResolver } from './front/glsl/options.js';
export type { Stage } from './ir/interface.js';
export type { CompileOptions } from './options.js';
export type { Reflection } from './reflect/reflection.js';
export { CompileError, type Diagnostic } from './source/diagnostics.js';
export type { ProgramSources } from './sources.js';

export type { Capabilities } from './target/capabilities.js';
export { spirvExtensions } from './target/extensions.js';
export { profiles } from './target/profiles.js';

/** What `code` is for a target: the words of SPIR-V, or text. */
type CodeFor<T extends Target> = T extends 'spirv' ? Uint32Array : string;

const BACKENDS: Record<Target, (options: CompileOptions) => Backend<CodeFor<Target>>> = {
  wgsl: (options) => styled(WGSL_BACKEND, WGSL_SYNTAX, options),
  'glsl-es': (options) => styled(GLSL_ES_BACKEND, GLSL_SYNTAX, options),
  spirv: spirvBackend,
  ir: () => ({ name: 'the IR', capabilities: IR, print: (module) => printModule(module) }),
};

function backendFor<T extends Target>(options: CompileOptions<T>): Backend<CodeFor<T>> {
  return BACKENDS[options.target ?? 'wgsl'](options) as unknown as Backend<CodeFor<T>>;
}

/**
 * Compiles one shader: GLSL text, or a SPIR-V module as words or bytes.
 *
 * @throws {CompileError} if the shader has errors, or needs what the target lacks.
 * @throws {TypeError} if the options make no sense.
 */
export function compile<T extends Target = 'wgsl'>(
  source: string | Uint32Array | Uint8Array,
  options: CompileOptions<T> = {},
): CompileResult<CodeFor<T>> {
  checkOptions('compile', options, COMPILE_OPTIONS);
  return compileShader(source, options, readAny, runPipeline, backendFor(options));
}

/** Links the stages of a program and compiles them, with locations and bindings that agree. It throws as `compile` does. */
export function compileProgram<Sources extends ProgramSources, T extends Target = 'wgsl'>(
  sources: Sources,
  options: Omit<CompileOptions<T>, 'stage' | 'fileName'> = {},
): ProgramResult<Sources, CodeFor<T>> {
  checkOptions('compileProgram', options, COMPILE_OPTIONS);
  return compileStages(sources, options, readAny, runPipeline, backendFor(options));
}
