/** A program: compiled stages, their layout, and the values of their uniforms and resources. */
import { type OptionTable, recordOf, STRING, STRINGS } from '../driver/option-checks.js';
import type { Reflection } from '../reflect/reflection.js';
import { Arena } from './arena.js';
import { BindGroups, type PassEncoder } from './bind-groups.js';
import { ProgramState, type Value } from './program-state.js';
import { describeRenderPipeline, type RenderState } from './render-pipeline.js';
import { forbidFiltering, gatherSlots } from './slots.js';
import { type CompiledShader, checkDevice, createStages, type StageOptions, type Stages } from './stages.js';

export interface RuntimeOptions extends StageOptions {
  /** Textures and samplers that will be used with a format which cannot be filtered, such as depth or `rgba32float`. */
  unfilterable?: readonly string[];
}

export const RUNTIME_OPTIONS: OptionTable<RuntimeOptions> = {
  entryPoints: STRINGS,
  constants: recordOf('number', 'boolean'),
  unfilterable: STRINGS,
  label: STRING,
};

export type AnyValues = Readonly<Record<string, Value>>;

/** What `createPipeline` needs of a program. */
export interface Internals {
  readonly device: GPUDevice;
  readonly arena: Arena;
  readonly stages: Stages;
  /** The stages that draw point sprites, if the program has any. */
  readonly sprites: Stages | undefined;
  readonly describe: (stages: Stages, state: RenderState) => GPURenderPipelineDescriptor;
}

/** `Values` is what `set` takes. */
export interface LinkedProgram<Values = AnyValues> {
  readonly layout: GPUPipelineLayout;
  /** The layout of each descriptor set, with only the resources that the code uses. */
  readonly bindGroupLayouts: readonly GPUBindGroupLayout[];
  /** The `shaderLocation` of an attribute. The columns of a matrix follow one another from there. */
  attributeLocation(name: string): number;
  /** Adds the layout and the modules, and keeps OpenGL's front faces whichever way up the program draws. */
  renderPipelineDescriptor(state: RenderState): GPURenderPipelineDescriptor;
  /** Whether `set` knows a name. A uniform counts if it is declared, used or not. */
  has(name: string): boolean;
  /** Sets uniforms, blocks, textures and samplers by their names. Each keeps its value until it is set again. */
  set(values: Values): void;
  /**
   * Gives the draws or dispatches that follow in `pass` the values as they are now. A shader that reads `gl_FragCoord`
   * needs `target`, the canvas or texture that is drawn to.
   */
  bind(pass: PassEncoder, target?: { readonly height: number }): void;
  /** Reuses the memory that `bind` has taken. Call it when everything that was encoded has been submitted. */
  endFrame(): void;
  /** @internal */
  readonly internals: Internals;
}

const HEIGHT = 'gl_FramebufferHeight';

export function checkIsDevice(device: GPUDevice): void {
  if (typeof device?.createShaderModule !== 'function') throw new TypeError('createProgram takes a GPUDevice first');
}

function attributeLocation(vertex: Reflection | undefined, name: string): number {
  const inputs = vertex?.inputs ?? [];
  const location = inputs.find((input) => input.name === name || input.name.startsWith(`${name}[`))?.location;
  if (location !== undefined) return location;
  const known = inputs.map((input) => input.name).join(', ') || 'none';
  throw new RangeError(`the program has no attribute '${name}'; it has ${known}`);
}

/** `forPoints` are the same sources compiled with `pointSprites`. They must have the bindings of `shaders`. */
export function linkProgram(
  device: GPUDevice,
  shaders: readonly CompiledShader[],
  options: RuntimeOptions,
  forPoints?: readonly CompiledShader[],
): LinkedProgram & Stages {
  const { unfilterable = [], label = '' } = options;
  const reflections = [...shaders, ...(forPoints ?? [])].map(({ reflection }) => reflection);
  for (const reflection of reflections) checkDevice(device, reflection);
  const slots = gatherSlots(reflections);
  for (const name of unfilterable) forbidFiltering(slots, name);
  const state = new ProgramState(slots);
  if (state.has('gl_DepthRange')) state.set('gl_DepthRange', { near: 0, far: 1, diff: 1 });
  const arena = new Arena(device, label);
  const groups = new BindGroups(device, state.slots, arena, label);
  const immediateSize = Math.max(...reflections.map(({ immediates }) => immediates?.size ?? 0));
  const layout = device.createPipelineLayout({ label, bindGroupLayouts: groups.layouts, immediateSize });

  const stages = createStages(device, shaders, options);
  const drawsOnlySprites = stages.vertex?.reflection.webgpu?.pointSprites;
  const sprites = drawsOnlySprites ? stages : forPoints && createStages(device, forPoints, options);
  const describe: Internals['describe'] = (chosen, given) => describeRenderPipeline(chosen, layout, label, given);
  const needsHeight = state.has(HEIGHT);
  let height: number | undefined;
  return {
    ...stages,
    layout,
    bindGroupLayouts: groups.layouts,
    attributeLocation: (name) => attributeLocation(stages.vertex?.reflection, name),
    renderPipelineDescriptor(given = {}) {
      if (sprites && given.primitive?.topology === 'point-list')
        throw new TypeError('the program draws point sprites: use createPipeline');
      return describe(stages, given);
    },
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
    internals: { device, arena, stages, sprites, describe },
  };
}
