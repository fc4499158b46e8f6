/**
 * Reflection for a module that keeps the interface that its author declared. Each entry point is described by its
 * signature and its static use, so the description does not depend on what the optimizer removes.
 */
import { bindingKey } from '../interface/resources.js';
import { overridesBehind, workgroupSize } from '../interface/sizes.js';
import { wgslTypeName } from '../interface/wgsl-type-names.js';
import { alignUp } from '../ir/layout.js';
import type { EntryPoint, Module } from '../ir/module.js';
import type { Variable } from '../ir/nodes.js';
import { inputsOf, type NamedPort, outputsOf, type StaticUse } from '../ir/signature.js';
import { isBytes } from '../ir/type-queries.js';
import { F32, structOf } from '../ir/types.js';
import { type DeclaredResource, describeBindings, noteResources, type Sampling } from './bindings.js';
import { defined } from './json.js';
import { describeMembers, minimumSize } from './members.js';
import { describeOverride } from './reflect.js';
import type { Binding, BlockMember, Reflection, StageVariable } from './reflection.js';

const NOTHING: StaticUse = { variables: [], overrides: [], samplings: [] };

/** `features` are those of the whole module, since a device cannot create a part of one. */
export function reflectEntryPoints(
  module: Module,
  features: string[],
  limitsOf: (reflection: Reflection, entryPoint: EntryPoint) => Reflection['limits'],
): Reflection {
  const resources = noteResources(module);
  const entryPoints = module.entryPoints.map((entryPoint) => {
    const reflection = reflectOne(module, entryPoint, resources, features);
    reflection.limits = limitsOf(reflection, entryPoint);
    return reflection;
  });
  return Object.assign({}, entryPoints[0] ?? reflectOne(module, undefined, resources, features), { entryPoints });
}

function reflectOne(
  module: Module,
  entryPoint: EntryPoint | undefined,
  resources: readonly DeclaredResource[],
  features: string[],
): Reflection {
  const use = entryPoint?.staticUse ?? NOTHING;
  const signature = entryPoint?.signature;
  const immediate = use.variables.find(({ space }) => space === 'push');
  const declared = [...module.overrides].sort((a, b) => a[1].span - b[1].span);
  const needed = overridesBehind(use.overrides);
  return defined({
    version: 1 as const,
    stage: entryPoint?.stage ?? 'compute',
    entryPoint: entryPoint?.fn.name ?? '',
    inputs: signature ? describePorts(inputsOf(entryPoint.fn, signature)) : [],
    outputs: signature ? describePorts(outputsOf(entryPoint.fn, signature)) : [],
    bindings: describeResources(resources, use),
    immediates: immediate && describeWhole(immediate),
    workgroupSize: entryPoint?.stage === 'compute' ? workgroupSize(entryPoint) : undefined,
    overrides: declared.map(([override]) =>
      Object.assign(describeOverride(module, override), { used: needed.has(override) }),
    ),
    features,
  });
}

function describePorts(ports: readonly NamedPort[]): StageVariable[] {
  return ports
    .filter(({ port }) => !port.builtin)
    .map(({ name, type, port: { location, index, interpolation, sampling } }) =>
      defined({
        name,
        type: wgslTypeName(type),
        location,
        index,
        interpolation: interpolation === 'smooth' ? undefined : interpolation,
        sampling: sampling === 'center' || sampling === 'first' ? undefined : sampling,
        used: true,
      }),
    )
    .sort((a, b) => (a.location ?? 0) - (b.location ?? 0));
}

/** Several variables may share a binding. If the entry point uses one of them, the others are left out. */
function describeResources(all: readonly DeclaredResource[], { variables, samplings }: StaticUse): Binding[] {
  const uses = new Map<Variable, Sampling>();
  for (const variable of variables)
    if (variable.space !== 'push') uses.set(variable, { isSampled: false, samplesUnfilterable: false });
  for (const [texture, sampler] of samplings) {
    const { type } = texture;
    uses.set(texture, { isSampled: true, samplesUnfilterable: false });
    if (type.kind === 'image' && (type.depth || type.texel !== F32))
      uses.set(sampler, { isSampled: false, samplesUnfilterable: true });
  }
  const taken = new Set(Array.from(uses.keys(), ({ decorations }) => bindingKey(decorations)));
  const resources = all.filter(({ variable }) => uses.has(variable) || !taken.has(bindingKey(variable.decorations)));
  return describeBindings(resources, uses, wgslTypeName, completeBinding);
}

/** Adds what only a resource that keeps its declaration can be: a buffer of any type, a 1D or an external texture. */
function completeBinding(binding: Binding, variable: Variable): Binding {
  const { type } = variable;
  if ('buffer' in binding) {
    binding.type = wgslTypeName(type);
    const least = minimumSize(type, variable.layout);
    binding.buffer.minBindingSize = type.kind === 'struct' ? alignUp(least, variable.layout.align) : least;
    if (type.kind === 'struct') binding.instance = variable.name;
    else if (!isBytes(type)) binding.members = [describeWhole(variable)];
  } else if (type.kind === 'image' && type.dim === 'external') {
    const { name, group, declaredBinding, used } = binding;
    const point = { name, group, binding: binding.binding, declaredBinding, used };
    return { kind: 'external-texture', ...point, type: wgslTypeName(type), externalTexture: {} };
  } else if (type.kind === 'image' && type.dim === '1d') {
    if (binding.kind === 'texture') binding.texture.viewDimension = '1d';
    else if (binding.kind === 'storage-texture') binding.storageTexture.viewDimension = '1d';
  }
  return binding;
}

/** Describes a variable as if it were the only member of a block. */
function describeWhole({ name, type, layout }: Variable): BlockMember {
  const block = { size: layout.size, align: layout.align, stride: 0, members: [{ offset: 0, layout }] };
  return describeMembers(structOf('', [{ name, type }]), block, wgslTypeName)[0];
}
