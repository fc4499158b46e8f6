/** The optional features of WebGPU that a module needs. Reflection lists them, and the WGSL printer enables them. */

import { mayHaveAny, mentions } from '../../analysis/mentions.js';
import type { Builtin, Decorations } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import { type Inst, isIo, type Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isSubgroupOperation } from '../../ir/opcodes/table.js';
import { Trait } from '../../ir/opcodes/traits.js';
import { F16 } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import { storageFormat } from './formats.js';

const BUILTIN_FEATURES: Partial<Record<Builtin, string>> = {
  clipDistance: 'clip-distances',
  primitiveId: 'primitive-index',
  subgroupSize: 'subgroups',
  subgroupInvocationId: 'subgroups',
  subgroupId: 'subgroups',
  numSubgroups: 'subgroups',
};

export function featureOfIo({ builtin, index }: Pick<Decorations, 'builtin' | 'index'>): string | undefined {
  return builtin ? BUILTIN_FEATURES[builtin] : index === 1 ? 'dual-source-blending' : undefined;
}

function featureOf({ type, decorations }: Variable): string | undefined {
  if (type.kind !== 'image' || type.usage !== 'storage') return featureOfIo(decorations);
  if (type.format === 'bgra8') return 'bgra8unorm-storage';
  const format = storageFormat(type.format);
  const tier = decorations.readonly || decorations.writeonly ? format?.tier : format?.readWriteTier;
  return tier ? `texture-formats-tier${tier}` : undefined;
}

/** Returns the `GPUFeatureName`s that the module needs, sorted. A resource that the code does not use needs none. */
export function requiredFeatures(module: Module): string[] {
  const features = new Set<string>();
  const images = new Map<Inst, string>();
  for (const variable of module.variables) {
    const feature = featureOf(variable);
    if (feature && isIo(variable)) features.add(feature);
    else if (feature) images.set(variable.pointer, feature);
  }
  if (images.size > 0 || mayHaveAny(module, Trait.subgroup)) {
    walkModule(module, (inst) => {
      const feature = isSubgroupOperation(inst) ? 'subgroups' : inst.op === Op.load && images.get(inst.args[0]);
      if (feature) features.add(feature);
    });
  }
  if (module.mayMention(F16) && mentions(module, [F16], module.variables.filter(isIo))) features.add('shader-f16');
  return [...features].sort();
}
