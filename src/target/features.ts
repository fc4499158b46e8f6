/** The optional features of WebGPU that a module needs. Reflection lists them, and the WGSL printer enables them. */
import type { Builtin } from '../ir/interface.js';
import type { Module } from '../ir/module.js';
import type { Variable } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { isSubgroupOperation } from '../ir/opcodes/table.js';
import { F16 } from '../ir/types.js';
import { walkModule } from '../ir/walk.js';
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
  let scalars = 0;
  const note = (variable: Variable): void => {
    features.add(featureOf(variable));
    scalars |= variable.type.scalars;
  };
  for (const variable of module.variables)
    if (variable.space === 'input' || variable.space === 'output') note(variable);
  for (const override of module.overrides.keys()) scalars |= override.type.scalars;
  for (const { params } of module.functions) for (const param of params) scalars |= param.type.scalars;
  walkModule(module, ({ op, type, args }) => {
    if (isSubgroupOperation(op)) features.add('subgroups');
    scalars |= type.scalars;
    for (let i = 0; i < args.length; i++) scalars |= args[i].type.scalars;
    if (op === Op.load && type.kind === 'image' && args[0].op === Op.global) note(args[0].variable);
  });
  if (scalars & F16.scalars) features.add('shader-f16');
  return [...features].filter((feature) => feature !== undefined).sort();
}
