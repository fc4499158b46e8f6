/**
 * Builds reflection in two steps. `noteInterface` records the interface while it still has the author's types, and
 * `reflectProgram` adds what is only known after legalization, such as bindings and uses.
 */

import { type Uses, variableUses } from '../analysis/variable-uses.js';
import { isLooseUniform } from '../interface/resources.js';
import { workgroupSize } from '../interface/sizes.js';
import { firstComponent, slotsOf, varyingsOf } from '../interface/slots.js';
import { typeNamerFor } from '../interface/type-names.js';
import { hasWorkgroup } from '../ir/interface.js';
import { layoutOf } from '../ir/layout.js';
import type { Module } from '../ir/module.js';
import type { Variable } from '../ir/nodes.js';
import { type Override, structOf } from '../ir/types.js';
import { type DeclaredResource, describeBindings, noteResources, type ProgramUses } from './bindings.js';

import { defined, jsonScalar } from './json.js';
import { describeMembers } from './members.js';
import type { BlockMember, Reflection, SpecializationConstant, StageVariable } from './reflection.js';

export interface DeclaredInterface {
  readonly module: Module;
  readonly overrides: readonly Override[];
  readonly resources: readonly DeclaredResource[];
  readonly uniforms: BlockMember[] | undefined;
  readonly inputs: StageVariable[];
  readonly outputs: StageVariable[];
}

/** Records a module's interface. `overrides` are the specialization constants that it had before any pass ran. */
export function noteInterface(module: Module, overrides: readonly Override[]): DeclaredInterface {
  return {
    module,
    overrides,
    resources: noteResources(module),
    uniforms: module.variables.some(isLooseUniform) ? noteLooseUniforms(module) : undefined,
    inputs: noteVaryings(module, 'input'),
    outputs: noteVaryings(module, 'output'),
  };
}

function noteLooseUniforms(module: Module): BlockMember[] {
  const loose = module.variables.filter(isLooseUniform);
  const members = loose.map(({ name, type, decorations: { location } }) => ({ name, type, location }));
  const block = structOf('', members);
  const values = loose.map(({ initializer }) => initializer?.value ?? 0);
  return describeMembers(block, layoutOf(block, 'std140'), typeNamerFor(module), values);
}

function noteVaryings(module: Module, space: 'input' | 'output'): StageVariable[] {
  const described: StageVariable[] = [];
  for (const variable of varyingsOf(module, space)) {
    if (variable.decorations.placeholder) continue;
    for (const { name, type, location, component, interpolation, sampling, perPrimitive } of slotsOf(
      variable,
      module.stage,
    )) {
      described.push(
        defined({
          name,
          type: typeNamerFor(module)(type),
          location,
          component: component || undefined,
          index: variable.decorations.index,
          interpolation: interpolation === 'smooth' ? undefined : interpolation,
          sampling,
          perPrimitive,
          used: true,
        }),
      );
    }
  }
  return described.sort((a, b) => firstComponent(a) - firstComponent(b));
}

/** Completes the reflection of each stage. `hook` returns the fields that only the target knows. */
export function reflectProgram(
  stages: readonly DeclaredInterface[],
  hook: (module: Module) => Partial<Reflection> | undefined,
): Reflection[] {
  const uses = new Map<Variable, Uses>();
  for (const { module } of stages) variableUses(module, uses);
  return stages.map((declared) => reflectStage(declared, uses, hook(declared.module)));
}

function reflectStage(
  { module, overrides, resources, uniforms, inputs, outputs }: DeclaredInterface,
  uses: ProgramUses,
  fromTarget: Partial<Reflection> = {},
): Reflection {
  const { stage } = module;
  const read = new Set<number | string>();
  for (const input of varyingsOf(module, 'input'))
    if (uses.has(input) || input.decorations.alwaysActive)
      for (const { location, name } of slotsOf(input, stage)) read.add(location ?? name);
  for (const input of inputs) input.used = read.has(input.location ?? input.name);
  return defined({
    version: 1 as const,
    stage,
    entryPoint: 'main',
    inputs,
    outputs,
    bindings: describeBindings(resources, uses, typeNamerFor(module)),
    uniforms,
    workgroupSize: hasWorkgroup(stage) ? workgroupSize(module) : undefined,
    emittedVertices: fromTarget.emittedVertices,
    overrides: overrides.map((override) => describeOverride(module, override)),
    features: [],
    ...fromTarget,
  });
}

export function describeOverride(module: Module, override: Override): SpecializationConstant {
  const { name, specId: id = 0, type, value, implicitId, required } = override;
  return defined({
    name,
    id,
    key: module.rules.followsWebGpu ? (implicitId ? name : `${id}`) : undefined,
    type: typeNamerFor(module)(type),
    default: jsonScalar(value),
    required: required || undefined,
    overridable: module.overrides.has(override),
  });
}
