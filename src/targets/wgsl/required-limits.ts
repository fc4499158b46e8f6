/** The limits of a WebGPU device that a shader needs beyond the defaults. Reflection lists them. */

import { bindingKey } from '../../interface/resources.js';
import type { Builtin } from '../../ir/interface.js';
import { alignUp, layoutOf } from '../../ir/layout.js';
import type { EntryPoint, Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import { partCount } from '../../ir/type-queries.js';
import { globalsReachedBy } from '../../ir/walk.js';
import type { Reflection } from '../../reflect/reflection.js';
import type { WebGpuOptions } from '../webgpu-options.js';
import { type StageIo, stageIo } from './stage-io.js';

/** Each limit's default, and its default in compatibility mode if that differs. */
const DEFAULTS = {
  maxBindGroups: [4],
  maxBindingsPerBindGroup: [1000],
  maxSampledTexturesPerShaderStage: [16],
  maxSamplersPerShaderStage: [16],
  maxStorageBuffersPerShaderStage: [8],
  maxStorageTexturesPerShaderStage: [4],
  maxUniformBuffersPerShaderStage: [12],
  // Outside compatibility mode, these four follow the limits for all stages.
  maxStorageBuffersInVertexStage: [Infinity, 0],
  maxStorageBuffersInFragmentStage: [Infinity, 4],
  maxStorageTexturesInVertexStage: [Infinity, 0],
  maxStorageTexturesInFragmentStage: [Infinity, 4],
  maxUniformBufferBindingSize: [2 ** 16, 2 ** 14],
  maxStorageBufferBindingSize: [2 ** 27],
  maxBufferSize: [2 ** 28],
  maxImmediateSize: [64],
  maxVertexAttributes: [16],
  maxInterStageShaderVariables: [16, 15],
  maxColorAttachments: [8, 4],
  maxComputeWorkgroupStorageSize: [2 ** 14],
  maxComputeInvocationsPerWorkgroup: [256, 128],
  maxComputeWorkgroupSizeX: [256, 128],
  maxComputeWorkgroupSizeY: [256, 128],
  maxComputeWorkgroupSizeZ: [64],
};

type Limit = keyof typeof DEFAULTS;
type Need = (limit: Limit, value: number) => void;

/** Fragment inputs that WebGPU counts against the limit on varyings, as one each. */
export const COUNTED_AS_VARYINGS: readonly Builtin[] = [
  'frontFacing',
  'sampleId',
  'sampleMask',
  'primitiveId',
  'subgroupSize',
  'subgroupInvocationId',
];

export function defaultLimit(limit: Limit, { compatibility }: WebGpuOptions): number {
  const defaults = DEFAULTS[limit];
  return defaults[compatibility ? defaults.length - 1 : 0];
}

export function requiredLimits(
  reflection: Reflection,
  module: Module,
  entryPoint: EntryPoint,
  options: WebGpuOptions,
): Record<string, number> {
  const limits: Record<string, number> = {};
  const need: Need = (limit, value) => {
    if (value > 0 && value > defaultLimit(limit, options)) limits[limit] = Math.max(value, limits[limit] ?? 0);
  };
  noteResources(reflection, options, need);
  if (reflection.workgroupSize) noteWorkgroup(reflection.workgroupSize, sharedVariables(module, entryPoint), need);
  else noteIo(stageIo(module, entryPoint), entryPoint, options, need);
  return limits;
}

function noteResources({ stage, bindings, immediates }: Reflection, options: WebGpuOptions, need: Need): void {
  const counts = { texture: 0, sampler: 0, 'storage-texture': 0, 'external-texture': 0, uniform: 0, storage: 0 };
  const taken = new Set<string>();
  for (const binding of bindings) {
    if (!binding.used) continue;
    need('maxBindGroups', binding.group + 1);
    need('maxBindingsPerBindGroup', binding.binding + 1);
    const kind = 'buffer' in binding ? (binding.buffer.type === 'uniform' ? 'uniform' : 'storage') : binding.kind;
    if ('buffer' in binding) {
      const size = binding.buffer.minBindingSize;
      need(kind === 'uniform' ? 'maxUniformBufferBindingSize' : 'maxStorageBufferBindingSize', size);
      need('maxBufferSize', size);
    }
    // Blocks that share a binding are one buffer.
    const key = bindingKey({ set: binding.group, binding: binding.binding });
    if (!taken.has(key) && kind !== 'acceleration-structure') counts[kind]++;
    taken.add(key);
  }
  // An external texture may be three planes and a table, with a sampler and a buffer of parameters.
  const external = counts['external-texture'];
  const textures = counts.texture + 4 * external;
  need('maxSampledTexturesPerShaderStage', textures);
  // OpenGL ES, which compatibility mode runs on, has a sampler for every texture.
  need('maxSamplersPerShaderStage', Math.max(counts.sampler + external, options.compatibility ? textures : 0));
  need('maxUniformBuffersPerShaderStage', counts.uniform + external);
  need('maxStorageBuffersPerShaderStage', counts.storage);
  need('maxStorageTexturesPerShaderStage', counts['storage-texture']);
  need('maxImmediateSize', immediates?.size ?? 0);
  if (stage === 'compute') return;
  const name = stage === 'vertex' ? 'Vertex' : 'Fragment';
  need(`maxStorageBuffersIn${name}Stage`, counts.storage);
  need(`maxStorageTexturesIn${name}Stage`, counts['storage-texture']);
}

/** Finds the variables in workgroup memory that the entry point uses. */
function sharedVariables(module: Module, { fn }: EntryPoint): Variable[] {
  const shared = module.variables.filter(({ space }) => space === 'workgroup');
  if (shared.length === 0) return shared;
  const reached = globalsReachedBy([fn]);
  return shared.filter((variable) => reached.has(variable));
}

function noteWorkgroup([x, y, z]: readonly number[], shared: readonly Variable[], need: Need): void {
  need('maxComputeWorkgroupSizeX', x);
  need('maxComputeWorkgroupSizeY', y);
  need('maxComputeWorkgroupSizeZ', z);
  need('maxComputeInvocationsPerWorkgroup', x * y * z);
  const bytes = shared.reduce((sum, { type }) => sum + alignUp(layoutOf(type, 'std430').size, 16), 0);
  need('maxComputeWorkgroupStorageSize', bytes);
}

function noteIo(all: readonly StageIo[], { stage }: EntryPoint, { compatibility }: WebGpuOptions, need: Need): void {
  for (const space of ['input', 'output']) {
    const side = all.filter((one) => one.space === space);
    const located = side.filter(({ port }) => !port.builtin);
    const end = located.reduce((last, { port }) => Math.max(last, (port.location ?? 0) + 1), 0);
    if (stage === 'vertex' && space === 'input') {
      need('maxVertexAttributes', Math.max(end, compatibility ? side.length : 0));
    } else if (stage === 'vertex') {
      const distances = side.find(({ port }) => port.builtin === 'clipDistance');
      need('maxInterStageShaderVariables', end + (distances ? Math.ceil(partCount(distances.type) / 4) : 0));
    } else if (space === 'input') {
      const counted = side.filter(({ port }) => !port.builtin || COUNTED_AS_VARYINGS.includes(port.builtin));
      need('maxInterStageShaderVariables', Math.max(end, counted.length));
    } else need('maxColorAttachments', end);
  }
}
