/** Finds the features of `vulkan.ts` that a module needs, and reports those that its target lacks. */

import { variableUses } from '../analysis/variable-uses.js';
import type { Builtin, Modes, Stage } from '../ir/interface.js';
import type { Module } from '../ir/module.js';
import type { Inst, Variable } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import type { Intrinsic } from '../ir/opcodes/intrinsics.js';
import { containsType, isScalarOrVector } from '../ir/type-queries.js';
import { ACCELERATION_STRUCTURE, type Type, VOID } from '../ir/types.js';
import { walkModule } from '../ir/walk.js';
import type { Reporter } from '../pass/pass.js';
import type { Span } from '../source/files.js';
import type { Capabilities, Capability } from './capabilities.js';
import { CAPABILITY_WORDS } from './capability-words.js';
import { VULKAN_FEATURE_NAMES, VULKAN_FEATURES } from './vulkan.js';

type Test<Subject> = readonly [Capability, (subject: Subject) => boolean | undefined];

/** The rows of the table, regrouped by what they test, so that each subject meets only the few tests for its kind. */
interface Tests {
  readonly stages: Test<Stage>[];
  readonly modes: Test<Modes>[];
  readonly intrinsics: Test<Intrinsic>[];
  readonly builtins: Test<Builtin>[];
  readonly variables: Test<Variable>[];
  readonly types: Test<Type>[];
  readonly instructions: Test<Inst>[];
}

function buildTests(): Tests {
  const tests: Tests = {
    stages: [],
    modes: [],
    intrinsics: [],
    builtins: [],
    variables: [],
    types: [],
    instructions: [],
  };
  for (const name of VULKAN_FEATURE_NAMES) {
    const { stages, modes, intrinsics, builtins, variable, type, instruction } = VULKAN_FEATURES[name] ?? {};
    if (stages) tests.stages.push([name, (stage) => stages.includes(stage)]);
    if (modes) tests.modes.push([name, (given) => modes.some((mode) => given[mode])]);
    if (intrinsics) tests.intrinsics.push([name, (intrinsic) => intrinsic in intrinsics]);
    if (builtins) tests.builtins.push([name, (builtin) => builtins.includes(builtin)]);
    if (variable) tests.variables.push([name, variable]);
    if (type) tests.types.push([name, (whole) => containsType(whole, type)]);
    if (instruction) tests.instructions.push([name, instruction]);
  }
  return tests;
}

let allTests: Tests | undefined;

/** Returns each needed feature with its first use in the code, or else with the declaration that needs it. */
export function findVulkanNeeds(module: Module, searchesCode = true): Map<Capability, Span> {
  allTests ??= buildTests();
  const { stages, modes, intrinsics, builtins, variables, types, instructions } = allTests;
  const needs = new Map<Capability, Span>();
  const note = <Subject>(tests: readonly Test<Subject>[], subject: Subject, span: Span): void => {
    for (let i = 0; i < tests.length; i++)
      if (tests[i][1](subject) && !needs.has(tests[i][0])) needs.set(tests[i][0], span);
  };
  const seen = new Set<Type | Variable>();
  const noteType = (given: Type, span: Span): void => {
    const type = given.kind === 'pointer' ? given.pointee : given;
    if (type === VOID || isScalarOrVector(type) || seen.has(type)) return;
    seen.add(type);
    note(types, type, span);
  };
  const noteVariable = (variable: Variable, span: Span): void => {
    if (seen.has(variable)) return;
    seen.add(variable);
    if (variable.decorations.builtin) note(builtins, variable.decorations.builtin, span);
    note(variables, variable, span);
    noteType(variable.type, span);
  };

  for (const { stage, fn } of module.entryPoints) note(stages, stage, fn.span);
  if (searchesCode)
    walkModule(module, (inst) => {
      const { op, type, args, span } = inst;
      for (let i = 0; i < args.length; i++) if (args[i].op === Op.global) noteVariable(args[i].variable, span);
      noteType(type, span);
      if (op === Op.intrinsic) note(intrinsics, inst.intrinsic, span);
      note(instructions, inst, span);
    });
  for (const variable of module.variables) noteVariable(variable, variable.span);
  for (const { params, span } of module.functions) for (const { type } of params) noteType(type, span);
  for (const entryPoint of module.entryPoints) note(modes, entryPoint.modes, entryPoint.fn.span);
  // Outside a ray tracing pipeline, an acceleration structure serves only ray queries.
  const structure = module.variables.find(holdsStructure);
  if (structure && !needs.has('rayTracing') && !needs.has('rayQuery')) needs.set('rayQuery', structure.span);
  return needs;
}

function holdsStructure({ type }: Variable): boolean {
  return containsType(type, (part) => part === ACCELERATION_STRUCTURE);
}

/** A header may declare the scene for shaders that trace nothing, and those need no rays. */
function dropUnusedStructures(module: Module): void {
  if (!module.variables.some(holdsStructure)) return;
  const uses = variableUses(module);
  module.variables = module.variables.filter((variable) => uses.has(variable) || !holdsStructure(variable));
}

/** Whether a stage, a mode or a variable needs a feature. This is much quicker than a search of the code. */
export function declaresVulkanFeature(module: Module): boolean {
  return findVulkanNeeds(module, false).size > 0;
}

/** Throws a `CompileError` if the module needs a feature that the target lacks. */
export function checkVulkanFeatures(module: Module, has: Capabilities, { diagnostics, targetName }: Reporter): void {
  if (!module.mayUseExtensions || VULKAN_FEATURE_NAMES.every((name) => has[name])) return;
  if (!has.rayQuery) dropUnusedStructures(module);
  for (const [name, span] of findVulkanNeeds(module))
    if (!has[name]) diagnostics.error(span, `${targetName} lacks the capability '${name}': ${CAPABILITY_WORDS[name]}`);
  diagnostics.throwIfFailed();
}
