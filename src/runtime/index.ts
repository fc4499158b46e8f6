/** `tepui/runtime`: programs on a `GPUDevice` from shaders that were compiled ahead of time. It holds no compiler. */

import { checkOptions } from '../driver/option-checks.js';
import {
  type AnyValues,
  checkIsDevice,
  type LinkedProgram,
  linkProgram,
  RUNTIME_OPTIONS,
  type RuntimeOptions,
} from './program.js';
import { type CompiledShader, chooseStages, type ProgramStage, type Shaders, type StageName } from './stages.js';

export { pack, unpack } from './packing.js';
export { createPipeline, type DrawCall, type Pipeline, type PipelineState } from './pipeline.js';
export type { BufferValue, SamplerValue, TextureValue, Value } from './program-state.js';
export type { CompiledShader, RuntimeOptions as ProgramOptions };

/** The plugin's declarations give a shader the field `values`, which only carries the type that `set` takes. */
type ValuesOfOne<Shader> = 'values' extends keyof Shader ? NonNullable<Shader['values']> : AnyValues;

type ValuesOfStage<S, Stage extends StageName> = Stage extends keyof S ? ValuesOfOne<S[Stage]> : unknown;

type ValuesOf<S> = S extends CompiledShader
  ? ValuesOfOne<S>
  : ValuesOfStage<S, 'vertex'> & ValuesOfStage<S, 'fragment'> & ValuesOfStage<S, 'compute'>;

/** A program that is made from one module has the stages of its entry points, which the types cannot tell. */
export type Program<S extends Shaders = CompiledShader> = LinkedProgram<ValuesOf<S>> & {
  readonly [Stage in S extends CompiledShader ? StageName : keyof S & StageName]: ProgramStage;
};

/**
 * Makes a program of compiled shaders: a vertex and a fragment shader, a compute shader, or a WGSL module.
 *
 *     import vertex from './water.vert';
 *     import fragment from './water.frag';
 *
 *     const program = createProgram(device, { vertex, fragment });
 *     program.set({ time, map: texture });
 *     program.bind(pass, canvas);
 */
export function createProgram<S extends Shaders>(
  device: GPUDevice,
  shaders: S,
  options: RuntimeOptions = {},
): Program<S> {
  checkIsDevice(device);
  checkOptions('createProgram', options, RUNTIME_OPTIONS);
  return linkProgram(device, chooseStages(shaders, options), options) as Program<S>;
}
