/** `tepui/babylon`: replaces the glslang and twgsl that Babylon.js downloads. These exports are a stable API. */

import { compileShader } from '../driver/compile.js';
import { checkOptions } from '../driver/option-checks.js';
import { COMPILE_OPTIONS, type CompileOptions } from '../driver/options.js';
import { type FrontEndOptions, readGlsl } from '../driver/sources.js';
import { formatDiagnostic } from '../source/diagnostics.js';
import { WGSL_TARGET } from '../targets/wgsl/index.js';

/** Two fields of Babylon's `WebGPUEngineOptions`, which are also the arguments of `initAsync`. */
export interface Compilers {
  glslangOptions: { glslang: Promise<{ compileGLSL(source: string, stage: 'vertex' | 'fragment'): string }> };
  twgslOptions: { twgsl: { convertSpirV2WGSL(compiled: string): string } };
}

/**
 * Babylon numbers bindings and locations itself, by Vulkan's rules, so a declaration that it has not numbered is an
 * error and not one to make room for.
 */
const BABYLONS_RULES: FrontEndOptions = { dialect: 'vulkan' };

/**
 * Replaces twgsl, and passes through the WGSL that `compileGLSL` has already made. Babylon keeps the first twgsl of a
 * page for all engines, so this one may be handed real SPIR-V, which it refuses.
 */
function convertSpirV2WGSL(compiled: string): string {
  if (typeof compiled === 'string') return compiled;
  throw new TypeError("tepui's twgslOptions need its glslangOptions, in every engine of the page");
}

/**
 * The options that make a `WebGPUEngine` compile its GLSL with tepui.
 *
 *     const engine = new WebGPUEngine(canvas, { antialias: true, ...compilers() });
 *     await engine.initAsync();
 */
export function compilers(options: Pick<CompileOptions, 'optimize' | 'inline' | 'exactFloat'> = {}): Compilers {
  const { optimize, inline, exactFloat } = COMPILE_OPTIONS;
  checkOptions('compilers', options, { optimize, inline, exactFloat });
  function compileGLSL(source: string, stage: 'vertex' | 'fragment'): string {
    const settings = { ...options, ...BABYLONS_RULES, stage, fileName: stage };
    const { code, diagnostics } = compileShader(source, settings, readGlsl, WGSL_TARGET);
    for (const warning of diagnostics) console.warn(formatDiagnostic(warning));
    return code;
  }
  return {
    glslangOptions: { glslang: Promise.resolve({ compileGLSL }) },
    twgslOptions: { twgsl: { convertSpirV2WGSL } },
  };
}
