/** Finds the features of `vulkan.ts` that a module needs, and reports those that its target lacks. */
import type { Module } from '../ir/module.js';
import type { Variable } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { containsType } from '../ir/type-queries.js';
import { ACCELERATION_STRUCTURE, type Type } from '../ir/types.js';
import { walkModule } from '../ir/walk.js';
import type { Reporter } from '../pass/pass.js';
import type { Span } from '../source/files.js';
import { CAPABILITIES, type Capabilities, type Capability } from './capabilities.js';
import { type Uses, VULKAN_FEATURE_NAMES, VULKAN_FEATURES } from './vulkan.js';

/** Returns each needed feature with its first use in the code, or else with the declaration that needs it. */
export function findVulkanNeeds(module: Module): Map<Capability, Span> {
  const needs = new Map<Capability, Span>();
  const features = Object.entries(VULKAN_FEATURES) as [Capability, Uses][];
  const note = (span: Span, test: (uses: Uses) => unknown): void => {
    for (const [name, uses] of features) if (!needs.has(name) && test(uses)) needs.set(name, span);
  };
  const seen = new Set<Type | Variable>();
  const noteType = (type: Type, span: Span): void => {
    if (type.kind === 'scalar' || type.kind === 'vector' || seen.has(type)) return;
    seen.add(type);
    note(span, (uses) => uses.type && containsType(type, uses.type));
    if (type.kind === 'pointer') noteType(type.pointee, span);
  };
  const noteVariable = (variable: Variable, span: Span): void => {
    if (seen.has(variable)) return;
    seen.add(variable);
    const { builtin } = variable.decorations;
    note(span, (uses) => (builtin && uses.builtins?.includes(builtin)) || uses.spaces?.includes(variable.space));
    note(span, (uses) => uses.variable?.(variable));
    noteType(variable.type, span);
  };

  for (const { stage, fn } of module.entryPoints) note(fn.span, (uses) => uses.stages?.includes(stage));
  const byInstruction = features.filter(([, uses]) => uses.instruction);
  walkModule(module, (inst) => {
    const { op, type, args, span } = inst;
    for (const arg of args) if (arg.op === Op.global) noteVariable(arg.variable, span);
    noteType(type, span);
    if (op === Op.intrinsic) note(span, (uses) => uses.intrinsics?.[inst.intrinsic]);
    for (const [name, uses] of byInstruction) if (!needs.has(name) && uses.instruction?.(inst)) needs.set(name, span);
  });
  for (const variable of module.variables) noteVariable(variable, variable.span);
  for (const { params, span } of module.functions) for (const { type } of params) noteType(type, span);
  for (const { modes, fn } of module.entryPoints) note(fn.span, (uses) => uses.modes?.some((mode) => modes[mode]));
  // Outside a ray tracing pipeline, an acceleration structure serves only ray queries.
  const structure = module.variables.find(({ type }) => containsType(type, (part) => part === ACCELERATION_STRUCTURE));
  if (structure && !needs.has('rayTracing') && !needs.has('rayQuery')) needs.set('rayQuery', structure.span);
  return needs;
}

/** Throws a `CompileError` if the module needs a feature that the target lacks. */
export function checkVulkanFeatures(module: Module, has: Capabilities, { diagnostics, targetName }: Reporter): void {
  if (!module.mayUseExtensions || VULKAN_FEATURE_NAMES.every((name) => has[name])) return;
  for (const [name, span] of findVulkanNeeds(module))
    if (!has[name]) diagnostics.error(span, `${targetName} lacks the capability '${name}': ${CAPABILITIES[name]}`);
  diagnostics.throwIfFailed();
}
