/** The optional features of WebGPU that a module needs. Reflection lists them, and the WGSL printer enables them. */
import type { Builtin } from '../ir/interface.js';
import type { Module } from '../ir/module.js';
import type { Variable } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { isSubgroupOperation } from '../ir/opcodes/table.js';
import { containsType, F16, type Type } from '../ir/types.js';
import { walk } from '../ir/walk.js';
import { storageFormat } from './formats.js';

const BUILTIN_FEATURES: Partial<Record<Builtin, string>> = {
  clipDistance: 'clip-distances',
  primitiveId: 'primitive-index',
  subgroupSize: 'subgroups',
  subgroupInvocationId: 'subgroups',
};

function featureOf({ type, decorations }: Variable): string | undefined {
  if (decorations.builtin) return BUILTIN_FEATURES[decorations.builtin];
  if (decorations.index === 1) return 'dual-source-blending';
  if (type.kind !== 'image' || type.usage !== 'storage') return undefined;
  const format = storageFormat(type.format);
  const tier = decorations.readonly || decorations.writeonly ? format?.tier : format?.readWriteTier;
  return tier ? `texture-formats-tier${tier}` : undefined;
}

/** `GPUFeatureName`s, sorted. A resource that the code does not use needs none. */
export function requiredFeatures(module: Module): string[] {
  const features = new Set<string | undefined>();
  const types = new Set<Type>();
  const variables = new Set(module.variables.filter(({ space }) => space === 'input' || space === 'output'));
  for (const fn of module.functions) {
    for (const param of fn.params) types.add(param.type);
    walk(fn.body, (inst) => {
      if (isSubgroupOperation(inst.op)) features.add('subgroups');
      types.add(inst.type);
      for (const arg of inst.args) {
        if (arg.op === Op.global) variables.add(arg.variable);
        else if (!arg.parent) types.add(arg.type);
      }
    });
  }
  for (const variable of variables) {
    features.add(featureOf(variable));
    types.add(variable.type);
  }
  for (const override of module.overrides.keys()) types.add(override.type);
  for (const type of types) if (containsType(type, (part) => part === F16)) features.add('shader-f16');
  return [...features].filter((feature) => feature !== undefined).sort();
}
