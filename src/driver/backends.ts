/** The back end for each value of the option `target`. */

import type { GlslOptions } from '../front/glsl/options.js';
import { printModule } from '../ir/print.js';
import { IR } from '../target/profiles.js';
import { GLSL_ES_BACKEND } from '../targets/glsl/emit/index.js';
import { GLSL_SYNTAX } from '../targets/glsl/emit/minify/index.js';
import { spirvBackend } from '../targets/spirv/emit/index.js';
import { styled } from '../targets/text/styled.js';
import { WGSL_BACKEND } from '../targets/wgsl/emit/index.js';
import { WGSL_SYNTAX } from '../targets/wgsl/emit/minify.js';
import type { Backend } from './compile.js';
import { type CompileOptions, createContext, glslOptions, type Target } from './options.js';

/** What `code` is for a target: the words of SPIR-V, or text. */
export type CodeFor<T extends Target> = T extends 'spirv' ? Uint32Array : string;

const BACKENDS: Record<Target, (options: CompileOptions) => Backend<CodeFor<Target>>> = {
  wgsl: (options) => styled(WGSL_BACKEND, WGSL_SYNTAX, options),
  'glsl-es': (options) => styled(GLSL_ES_BACKEND, GLSL_SYNTAX, options),
  spirv: spirvBackend,
  ir: () => ({ name: 'the IR', capabilities: IR, print: (module) => printModule(module) }),
};

export function backendFor<T extends Target>(options: CompileOptions<T>): Backend<CodeFor<T>> {
  return BACKENDS[options.target ?? 'wgsl'](options) as unknown as Backend<CodeFor<T>>;
}

/** For reading GLSL without compiling it. The macros of extensions are those of the target, if one is given. */
export function glslOptionsForTarget(options: CompileOptions): Omit<GlslOptions, 'stage'> {
  return {
    ...glslOptions(options),
    target: options.target && createContext(options, backendFor(options)).capabilities,
  };
}
