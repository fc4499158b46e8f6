/** The back end for each value of the option `target`. */

import type { GlslOptions } from '../front/glsl/language/options.js';
import { minifyGlsl } from '../targets/glsl/emit/minify/index.js';
import { glslEsTarget } from '../targets/glsl/index.js';
import { INTERPRETER_TARGET } from '../targets/interpreter/index.js';
import { IR_TARGET } from '../targets/ir/index.js';
import { spirvTarget } from '../targets/spirv/index.js';
import type { Target } from '../targets/target.js';
import { sourceMap } from '../targets/text/source-map.js';
import type { Minifier, Style } from '../targets/text/style.js';
import { WASM_TARGET } from '../targets/wasm/index.js';
import { minifyWgsl } from '../targets/wgsl/emit/minify.js';
import { wgslTarget } from '../targets/wgsl/index.js';
import type { Backend } from './compile.js';
import { type CompileOptions, createContext, glslOptions, type TargetName } from './options.js';

/** What `code` is for a target: the words of SPIR-V, or text. */
export type CodeFor<T extends TargetName> = T extends 'spirv' ? Uint32Array : string;

const BACKENDS: Record<TargetName, (options: CompileOptions) => Backend<CodeFor<TargetName>>> = {
  wgsl: (options) => wgslTarget(styleOf(options, minifyWgsl)),
  'glsl-es': (options) => glslEsTarget(styleOf(options, minifyGlsl)),
  spirv: spirvTarget,
  ir: () => IR_TARGET,
};

function styleOf(options: CompileOptions, minifier: Minifier): Style {
  return { minify: options.minify ? minifier : undefined, sourceMap: options.sourceMap ? sourceMap : undefined };
}

/** The CPU's engines are targets too, though they run the code and print none. */
export const ALL_TARGETS: Record<string, (options: CompileOptions) => Target> = {
  ...BACKENDS,
  cpu: () => INTERPRETER_TARGET,
  simd: () => WASM_TARGET,
};

export function backendFor<T extends TargetName>(options: CompileOptions<T>): Backend<CodeFor<T>> {
  return BACKENDS[options.target ?? 'wgsl'](options) as unknown as Backend<CodeFor<T>>;
}

/** For reading GLSL without compiling it. The macros of extensions are those of the target, if one is given. */
export function glslOptionsForTarget(options: CompileOptions): Omit<GlslOptions, 'stage'> {
  return {
    ...glslOptions(options),
    target: options.target && createContext(options, backendFor(options)).capabilities,
  };
}
