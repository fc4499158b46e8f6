/**
 * Forms are properties that valid IR may or may not have. A pass or an emitter lists those that it relies on, so that a
 * schedule in the wrong order fails with an error that names the pass, and not with wrong code.
 */
import { waitsForWorkgroup } from '../analysis/effects.js';
import { shortCircuitArm } from '../analysis/short-circuit.js';
import { isUnstructured } from '../analysis/structured-jumps.js';
import { hasLocation } from '../interface/match-varyings.js';
import { holdsHandles, isLooseUniform, resourceKind } from '../interface/resources.js';
import type { Module } from '../ir/module.js';
import { enclosing, type Func, type Inst, isIo, type Variable } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { containsType, isScalarOrVector } from '../ir/type-queries.js';
import { describeInst, InvalidIr } from '../ir/validate.js';
import { walkModule } from '../ir/walk.js';

/** Predicates for the instructions and variables that violate a form. */
interface Violation {
  readonly inst?: (inst: Inst, fn: Func, module: Module) => boolean;
  readonly variable?: (variable: Variable) => boolean;
}

const FORMS = {
  /** No construct has results or parameters, except for `a && b` and `a || b`. Established by `leave-ssa`. */
  noMergedValues: { inst: (inst) => mergesValues(inst) && shortCircuitArm(inst) === undefined },
  /** No construct has results or parameters at all. Established by `lower-to-registers`. */
  registers: { inst: mergesValues },
  /**
   * No construct around an unstructured jump has results or parameters. Established by `leave-ssa` or
   * `demote-merged-values`.
   */
  bareUnstructuredJumps: { inst: (inst) => isUnstructured(inst) && isWithinMerge(inst) },
  /** There are no blocks, and only the jumps that structured languages have. Established by `legalize-exits`. */
  structuredJumps: { inst: isUnstructured },
  /** Only the entry point has workgroup barriers. Established by inlining. */
  barriersInEntryPoint: { inst: (inst, fn, module) => waitsForWorkgroup(inst) && !module.isEntry(fn) },
  /** No call passes an image or a sampler. Established by `inline-resource-arguments`. */
  noHandleArguments: { inst: ({ op, args }) => op === Op.call && args.some(({ type }) => holdsHandles(type)) },
  /** There are no combined images. Established by `split-samplers`. */
  separateSamplers: {
    variable: ({ type }) => containsType(type, (part) => part.kind === 'image' && part.usage === 'combined'),
  },
  /** Every uniform is a block, an image or a sampler. Established by `build-default-uniform-block`. */
  noLooseUniforms: { variable: isLooseUniform },
  /** Every resource has a binding. Established by `assign-bindings`. */
  bindings: { variable: (one) => resourceKind(one) !== undefined && one.decorations.binding === undefined },
  /** Every input and output is built in or has a location. Established by `assign-locations`. */
  locations: { variable: (one) => isUserIo(one) && !hasLocation(one) },
  /** Every input and output is built in, a scalar or a vector. Established by `split-varyings`. */
  scalarOrVectorIo: { variable: (one) => isUserIo(one) && !isScalarOrVector(one.type) },
} satisfies Record<string, Violation>;

export type Form = keyof typeof FORMS;

function mergesValues({ results, regions }: Inst): boolean {
  return results.length > 0 || regions.some(({ params }) => params.length > 0);
}

function isWithinMerge(inst: Inst | null): boolean {
  return inst !== null && (mergesValues(inst) || isWithinMerge(enclosing(inst)));
}

function isUserIo(variable: Variable): boolean {
  return isIo(variable) && !variable.decorations.builtin;
}

/** @throws {InvalidIr} naming `user`, which needs the forms, and the first variable or instruction that breaks one. */
export function checkForms(modules: readonly Module[], forms: readonly Form[], user: string): void {
  for (const form of forms) {
    const violates: Violation = FORMS[form];
    const fail = (culprit: string): never => {
      throw new InvalidIr(`${user} needs the form ${form}, which does not allow ${culprit}`);
    };
    for (const module of modules) {
      for (const variable of module.variables) if (violates.variable?.(variable)) fail(`@${variable.name}`);
      walkModule(module, (inst, fn) => violates.inst?.(inst, fn, module) && fail(describeInst(inst, fn)));
    }
  }
}
