/** `tepui/webgpu`: GLSL programs on a `GPUDevice`, used much as in WebGL. These exports are a stable API. */

import { type CompiledStage, compileStages } from '../driver/compile.js';
import { checkOptions, type OptionTable, STRING, STRINGS } from '../driver/option-checks.js';
import { COMPILE_OPTIONS, type CompileOptions } from '../driver/options.js';
import { type ProgramSources, readGlsl } from '../driver/sources.js';
import type { Reflection } from '../reflect/reflection.js';
import type { Diagnostic } from '../source/diagnostics.js';
import { WGSL_TARGET } from '../targets/wgsl/index.js';
import { BindGroups, type PassEncoder } from './bind-groups.js';
import { ProgramState, type Value } from './program-state.js';
import { describeRenderPipeline, type RenderState } from './render-pipeline.js';
import { forbidFiltering, gatherSlots } from './slots.js';

export { CompileError } from '../source/diagnostics.js';

/** The WGSL target, with uniform initializers allowed: WGSL cannot express them, but `ProgramState` applies them. */
const TARGET = { ...WGSL_TARGET, features: { ...WGSL_TARGET.features, uniformInitializers: true } };

type Sources = Pick<ProgramSources, 'vertex' | 'fragment' | 'compute'>;

export interface ProgramOptions
  extends Omit<CompileOptions, 'target' | 'stage' | 'fileName' | 'flipY' | 'minify' | 'sourceMap'> {
  /**
   * Use `fragCoord`, the default, to draw to a canvas, and `position` to draw to a texture that is sampled later.
   * `false` keeps WebGPU's own coordinates. With `dialect: 'vulkan'` the default is `position`, which gives Vulkan's.
   */
  flipY?: CompileOptions['flipY'];
  /** Textures and samplers that will be used with a format which cannot be filtered, such as depth or `rgba32float`. */
  unfilterable?: readonly string[];
  /** The label of the WebGPU objects that the program creates. */
  label?: string;
}

const PROGRAM_OPTIONS: OptionTable<ProgramOptions> = {
  ...COMPILE_OPTIONS,
  language: ['glsl'],
  unfilterable: STRINGS,
  label: STRING,
};

/** A compiled stage, which can be passed to WebGPU as a `GPUProgrammableStage`. */
interface ProgramStage extends Omit<CompiledStage, 'map'> {
  module: GPUShaderModule;
}

interface LinkedProgram {
  readonly layout: GPUPipelineLayout;
  /** The layout of each descriptor set, with only the resources that the code uses. */
  readonly bindGroupLayouts: readonly GPUBindGroupLayout[];
  /** The warnings from compiling. Errors are thrown instead. */
  readonly diagnostics: Diagnostic[];
  /** The `shaderLocation` of an attribute. The columns of a matrix follow one another from there. */
  attributeLocation(name: string): number;
  /** Adds the layout and the modules, and keeps OpenGL's front faces whichever way up the program draws. */
  renderPipelineDescriptor(state: RenderState): GPURenderPipelineDescriptor;
  /** Whether `set` knows a name. A uniform counts if it is declared, used or not. */
  has(name: string): boolean;
  /** Sets uniforms, blocks, textures and samplers by their GLSL names. Each keeps its value until it is set again. */
  set(values: Readonly<Record<string, Value>>): void;
  /**
   * Gives the draws or dispatches that follow in `pass` the values as they are now. A shader that reads `gl_FragCoord`
   * needs `target`, the canvas or texture that is drawn to.
   */
  bind(pass: PassEncoder, target?: { readonly height: number }): void;
  /** Reuses the memory that `bind` has taken. Call it when everything that was encoded has been submitted. */
  endFrame(): void;
}

export type Program<S extends Sources = Pick<Required<Sources>, 'vertex' | 'fragment'>> = LinkedProgram & {
  readonly [Stage in keyof S]: ProgramStage;
};

const HEIGHT = 'gl_FramebufferHeight';

function checkFeatures(device: GPUDevice, reflections: readonly Reflection[]): void {
  for (const { stage, features } of reflections) {
    const missing = features.filter((feature) => !device.features.has(feature));
    if (missing.length > 0)
      throw new RangeError(`the ${stage} shader needs a device with requiredFeatures: ${JSON.stringify(missing)}`);
  }
}

function attributeLocation(vertex: Reflection | undefined, name: string): number {
  const inputs = vertex?.inputs ?? [];
  const location = inputs.find((input) => input.name === name || input.name.startsWith(`${name}[`))?.location;
  if (location !== undefined) return location;
  const known = inputs.map((input) => input.name).join(', ') || 'none';
  throw new RangeError(`the program has no attribute '${name}'; it has ${known}`);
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
  if (typeof device?.createShaderModule !== 'function') throw new TypeError('createProgram takes a GPUDevice first');
  checkOptions('createProgram', options, PROGRAM_OPTIONS);
  const vulkan = options.dialect === 'vulkan';
  const { flipY = vulkan ? 'position' : 'fragCoord', unfilterable = [], label = '' } = options;
  const settings = { ...options, flipY };
  const { diagnostics, ...compiled } = compileStages<Sources, string>(sources, settings, readGlsl, TARGET);
  const reflections = Object.values(compiled).map(({ reflection }) => reflection);
  checkFeatures(device, reflections);

  const slots = gatherSlots(reflections);
  for (const name of unfilterable) forbidFiltering(slots, name);
  const state = new ProgramState(slots);
  if (state.has('gl_DepthRange')) state.set('gl_DepthRange', { near: 0, far: 1, diff: 1 });
  const groups = new BindGroups(device, state.slots, label);
  const layout = device.createPipelineLayout({ label, bindGroupLayouts: groups.layouts });
  const stages: { [Stage in keyof Sources]: ProgramStage } = Object.fromEntries(
    Object.entries(compiled).map(([name, stage]) => [
      name,
      { ...stage, module: device.createShaderModule({ label, code: stage.code }) },
    ]),
  );
  const needsHeight = state.has(HEIGHT);
  let height: number | undefined;

  const program: LinkedProgram = {
    layout,
    bindGroupLayouts: groups.layouts,
    diagnostics,
    attributeLocation: (name) => attributeLocation(stages.vertex?.reflection, name),
    renderPipelineDescriptor: (given = {}) =>
      describeRenderPipeline({ ...stages, layout, label, mirrored: flipY === 'position' && !vulkan }, given),
    has: (name) => state.has(name),
    set(values) {
      if (typeof values !== 'object' || !values) throw new TypeError('set takes an object, such as { time: 1.5 }');
      for (const name of Object.keys(values)) state.set(name, values[name]);
    },
    bind(pass, target) {
      if (needsHeight) {
        if (typeof target?.height !== 'number')
          throw new TypeError('the program reads gl_FragCoord: pass bind the canvas or texture that it draws to');
        if (target.height !== height) state.set(HEIGHT, target.height);
        height = target.height;
      }
      groups.bind(pass);
    },
    endFrame: () => groups.recycle(),
  };
  return { ...program, ...stages } as Program<S>;
}
