/** The `tepui` package. What is exported here stays, so export little. */
import { WGSL_BACKEND } from './back/wgsl/index.js';
import {
  type Backend,
  type CompileResult,
  compileShader,
  compileStages,
  type ProgramResult,
  type ProgramSources,
} from './compile.js';
import { printModule } from './ir/print.js';
import type { CompileOptions, Target } from './options.js';
import { IR } from './target/profiles.js';

export type { CompileResult, ProgramResult, ProgramSources } from './compile.js';
export type { IncludeResolver } from './front/glsl/options.js';
export type { Stage } from './ir/interface.js';
export type { CompileOptions } from './options.js';
export type { Reflection } from './reflect/reflection.js';
export { CompileError, type Diagnostic } from './source/diagnostics.js';

const BACKENDS: Record<Target, Backend<string>> = {
  wgsl: WGSL_BACKEND,
  ir: { name: 'the IR', capabilities: IR, print: printModule },
};

/** An unknown target is refused with the other options, before the back end is used. */
function backendFor({ target = 'wgsl' }: CompileOptions): Backend<string> {
  return BACKENDS[target] ?? BACKENDS.wgsl;
}

/**
 * Compiles one shader.
 *
 * @throws {CompileError} if the shader has errors, or needs what the target lacks.
 * @throws {TypeError} if the options make no sense.
 */
export function compile(source: string, options: CompileOptions = {}): CompileResult {
  return compileShader(source, options, backendFor(options));
}

/** Links the stages of a program and compiles them, with locations and bindings that agree. It throws as `compile` does. */
export function compileProgram<Sources extends ProgramSources>(
  sources: Sources,
  options: Omit<CompileOptions, 'stage' | 'fileName'> = {},
): ProgramResult<Sources> {
  return compileStages(sources, options, backendFor(options));
}
