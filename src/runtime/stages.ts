/** Picks a program's stages out of what was compiled, checks that the device can run them, and creates their modules. */
import { getOrInsert } from '../ir/collections.js';
import type { Reflection } from '../reflect/reflection.js';

/** WGSL with its reflection, as the plugin and `compile` give it. */
export interface CompiledShader {
  readonly code: string;
  readonly reflection: Reflection;
}

export type StageName = 'vertex' | 'fragment' | 'compute';

/** A shader for each stage. One shader by itself is a WGSL module, a compute shader, or a linked fragment shader. */
export type Shaders = { readonly [Stage in StageName]?: CompiledShader } | CompiledShader;

/** A compiled stage, which can be passed to WebGPU as a `GPUProgrammableStage`. */
export interface ProgramStage {
  code: string;
  reflection: Reflection;
  module: GPUShaderModule;
  entryPoint: string;
  constants: Record<string, number>;
}

export type Stages = { [Stage in StageName]?: ProgramStage };

export interface StageOptions {
  /** The entry points to take from WGSL, if it has more than one pipeline's worth. */
  entryPoints?: readonly string[];
  /** Values for overrides and specialization constants, by name. */
  constants?: Readonly<Record<string, number | boolean>>;
  /** The label of the WebGPU objects that the program creates. */
  label?: string;
}

/** Lists the entry points in `shaders`, each with its own reflection. */
function entryPointsIn(shaders: Shaders): CompiledShader[] {
  const given: Record<string, Partial<CompiledShader> | undefined> = { ...Object(shaders), own: shaders };
  return ['own', 'vertex', 'fragment', 'compute'].flatMap((key) => {
    const { code, reflection } = given[key] ?? {};
    if (key === 'own' ? !reflection : !given[key]) return [];
    if (typeof code !== 'string' || !reflection || code.startsWith('#'))
      throw new TypeError("a shader must be the { code, reflection } of the target 'wgsl'; tepui/webgpu takes source");
    const all = (reflection.entryPoints ?? [reflection]).filter(({ stage }) => key === 'own' || stage === key);
    if (key !== 'own' && all.length === 0) throw new TypeError(`the ${key} shader has no entry point of that stage`);
    return all.map((one) => ({ code, reflection: one }));
  });
}

export function chooseStages(shaders: Shaders, { entryPoints: wanted }: StageOptions): CompiledShader[] {
  const all = entryPointsIn(shaders);
  const names = all.map(({ reflection }) => reflection.entryPoint);
  const chosen = all.filter(({ reflection }) => !wanted || wanted.includes(reflection.entryPoint));
  const stages = new Set(chosen.map(({ reflection }) => reflection.stage));
  if (all.length === 0) throw new TypeError('a program needs a compiled shader, or { vertex, fragment }');
  const isOnePipeline = stages.size === chosen.length && (stages.has('compute') ? stages.size === 1 : stages.size > 0);
  if (!isOnePipeline || wanted?.some((name) => !names.includes(name)))
    throw new RangeError(`set the option entryPoints to those of one pipeline, out of ${names.join(', ')}`);
  return chosen;
}

export function checkDevice(device: GPUDevice, { stage, features, limits = {} }: Reflection): void {
  const refuse = (option: string, value: object): never => {
    throw new RangeError(`the ${stage} shader needs a device with ${option}: ${JSON.stringify(value)}`);
  };
  const missing = features.filter((feature) => !device.features.has(feature));
  if (missing.length > 0) refuse('requiredFeatures', missing);
  if (Object.keys(limits).some((name) => device.limits[name as 'maxBindGroups'] < limits[name]))
    refuse('requiredLimits', limits);
}

export function createStages(device: GPUDevice, shaders: readonly CompiledShader[], options: StageOptions): Stages {
  const { label, constants: values = {} } = options;
  const unknown = new Set(Object.keys(values));
  const modules = new Map<string, GPUShaderModule>();
  const stages: Stages = {};
  for (const { code, reflection } of shaders) {
    const constants: ProgramStage['constants'] = {};
    for (const { name, id, key = id, overridable } of reflection.overrides) {
      if (!overridable || !Object.hasOwn(values, name)) continue;
      constants[key] = Number(values[name]);
      unknown.delete(name);
    }
    const module = getOrInsert(modules, code, () => device.createShaderModule({ label, code }));
    stages[reflection.stage as StageName] = { code, reflection, module, entryPoint: reflection.entryPoint, constants };
  }
  for (const name of unknown) throw new RangeError(`constants: the program has no overridable '${name}'`);
  return stages;
}
