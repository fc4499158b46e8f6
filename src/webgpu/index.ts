/** `tepui/webgpu`: GLSL programs on a `GPUDevice`, used much as in WebGL. It is `tepui/runtime` with the compiler. */

import { checkOptions, type OptionTable, without } from '../driver/option-checks.js';
import { COMPILE_OPTIONS, type CompileOptions } from '../driver/options.js';
import { TYPICAL_GLSL } from '../driver/typical-shaders.js';
import {
  checkIsDevice,
  type LinkedProgram,
  linkProgram,
  RUNTIME_OPTIONS,
  type RuntimeOptions,
} from '../runtime/program.js';
import type { ProgramStage } from '../runtime/stages.js';
import type { Diagnostic } from '../source/diagnostics.js';
import { compileVariants, type Sources } from './compile-variants.js';

export { pack, unpack } from '../runtime/packing.js';
export { createPipeline, type DrawCall, type Pipeline, type PipelineState } from '../runtime/pipeline.js';
export { CompileError } from '../source/diagnostics.js';

export interface ProgramOptions
  extends Omit<CompileOptions, 'target' | 'stage' | 'fileName' | 'flipY' | 'minify' | 'sourceMap'>,
    Omit<RuntimeOptions, 'entryPoints'> {
  /**
   * Use `fragCoord`, the default, to draw to a canvas, and `position` to draw to a texture that is sampled later.
   * `false` keeps WebGPU's own coordinates. With `dialect: 'vulkan'` the default is `position`, which gives Vulkan's.
   */
  flipY?: CompileOptions['flipY'];
}

const PROGRAM_OPTIONS: OptionTable<ProgramOptions> = {
  ...COMPILE_OPTIONS,
  ...without(RUNTIME_OPTIONS, 'entryPoints'),
  language: ['glsl'],
  entryPoint: ['main'],
};

export type Program<S extends Sources = Pick<Required<Sources>, 'vertex' | 'fragment'>> = LinkedProgram & {
  /** The warnings from compiling. Errors are thrown instead. */
  readonly diagnostics: Diagnostic[];
} & { readonly [Stage in keyof S]: ProgramStage };

/** An implementation from before compatibility mode lacks the feature too, but also the limits that came with the mode. */
function isInCompatibilityMode({ features, limits }: GPUDevice): boolean {
  return !features.has('core-features-and-limits') && limits?.maxStorageBuffersInVertexStage !== undefined;
}

/**
 * Compiles and links a vertex and a fragment shader, or a compute shader.
 *
 *     const program = createProgram(device, { vertex, fragment });
 *     const pipeline = device.createRenderPipeline(program.renderPipelineDescriptor({ buffers, targets }));
 *     program.set({ time, map: texture });
 *     program.bind(pass, canvas);
 *
 * @throws {CompileError} if a shader has errors, or needs what WebGPU lacks.
 */
export function createProgram<S extends Sources>(
  device: GPUDevice,
  sources: S,
  options: ProgramOptions = {},
): Program<S> {
  checkIsDevice(device);
  checkOptions('createProgram', options, PROGRAM_OPTIONS);
  const { flipY = options.dialect === 'vulkan' ? 'position' : 'fragCoord' } = options;
  const { compatibility = isInCompatibilityMode(device) } = options;
  const { shaders, forPoints, diagnostics } = compileVariants(sources, { ...options, flipY, compatibility });
  return { ...linkProgram(device, shaders, options, forPoints), diagnostics } as Program<S>;
}

/** Does the one-time work of a first `createProgram`. It needs no device, so call it while the page waits for one. */
export function warmUp(): void {
  compileVariants(TYPICAL_GLSL, { flipY: 'fragCoord' });
}
