/**
 * Replaces each specialization constant that the target cannot leave overridable with its default value.
 *
 *   override @N = 4;  var weights: array<f32, @N>;  loop … lt %i, @N
 *   =>   var weights: array<f32, 4>;  loop … lt %i, 4
 *
 * An open constant may size the workgroup, and the outermost dimension of a workgroup array that is never copied whole.
 */
import { overridesBehind } from '../../interface/sizes.js';
import { imageOperands } from '../../ir/image-operands.js';
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { hasScalar } from '../../ir/type-queries.js';
import type { Override, Type } from '../../ir/types.js';
import { resolveAll, walkModule } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';

export interface OverrideOptions {
  /** Whether the target has specialization constants at all. */
  readonly specialization: boolean;
  /** Whether the target can declare a given constant. By default it can declare all. */
  readonly canDeclare?: (override: Override) => boolean;
}

export function substituteOverrides(module: Module, options: OverrideOptions): boolean {
  const count = module.overrides.size;
  if (count > 0) substituteDefaults(module, mustFreeze(module, options));
  return module.overrides.size < count;
}

function mustFreeze(module: Module, { specialization, canDeclare }: OverrideOptions): Set<Override> {
  const frozen = new Set<Override>();
  const freeze = (override: Override | undefined): void => {
    if (override) frozen.add(override);
  };
  const seen = new Set<Type>();
  const freezeLengths = (type: Type): void => {
    if (hasScalar(type) || seen.has(type)) return;
    seen.add(type);
    if (type.kind === 'struct') for (const member of type.members) freezeLengths(member.type);
    else if (type.kind === 'pointer') freezeLengths(type.pointee);
    else if (type.kind === 'array') {
      freeze(type.override);
      freezeLengths(type.element);
    }
  };
  const freezeSources = (operands: (Inst | undefined)[]): void => {
    const sources = new Set(operands);
    for (const value of sources) {
      if (value?.op === Op.override) freeze(value.override);
      for (const arg of value?.args ?? []) sources.add(arg);
    }
  };

  for (const override of module.overrides.keys())
    if (!specialization || canDeclare?.(override) === false) freeze(override);
  for (const { type, space } of module.variables) {
    freezeLengths(space === 'workgroup' && type.kind === 'array' ? type.element : type);
  }
  for (const fn of module.functions) for (const param of fn.params) freezeLengths(param.type);
  walkModule(module, (inst) => {
    freezeLengths(inst.type);
    if (inst.op === Op.store) freezeLengths(inst.args[1].type);
    else if (inst.op === Op.subgroupClusteredReduce || inst.op === Op.quadBroadcast) freezeSources([inst.args[1]]);
    else if (inst.op === Op.sample) freezeSources([imageOperands(inst).offset]);
    else if (inst.op === Op.gather) freezeSources([imageOperands(inst).component]);
  });
  return frozen;
}

/** Replaces the constants in `frozen` with their defaults, and also the constants that they are computed from. */
export function substituteDefaults(module: Module, frozen: Set<Override>): void {
  if (frozen.size === 0) return;
  for (const override of overridesBehind([...frozen])) {
    module.overrides.get(override)?.forwardTo(module.constant(override.type, override.value));
    module.overrides.delete(override);
  }
  for (const fn of module.functions) resolveAll(fn.body);
}

export const SUBSTITUTE_OVERRIDES: Pass<OverrideOptions> = { name: 'substitute-overrides', run: substituteOverrides };
