/** Infers the precision of an operation, which is the highest among its operands (GLSL ES 3.00, section 4.5.2). */

import type { Builtin } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { hasTrait, isInterpolation } from '../../ir/opcodes/table.js';
import { Trait } from '../../ir/opcodes/traits.js';
import { precisionOf, variablePrecision, withPrecision } from '../../ir/precision.js';
import { hasScalar, scalarOf } from '../../ir/type-queries.js';
import type { Precision, Type } from '../../ir/types.js';

/** Precisions in rising order. Literals and bools have `none`, and take the precision of the other operands. */
export enum Rank {
  none,
  low,
  medium,
  high,
}

export const PRECISIONS: readonly Precision[] = ['high', 'low', 'medium', 'high'];

const BUILTIN_PRECISIONS: Partial<Record<Builtin, Precision>> = {
  pointCoord: 'medium',
  samplePosition: 'medium',
  sampleId: 'low',
};

/** The precision that GLSL ES gives a built-in input or uniform, if that is not high. */
export function esPrecisionOf({ decorations: { builtin, predeclared } }: Variable): Precision | undefined {
  return builtin ? BUILTIN_PRECISIONS[builtin] : predeclared === 'numSamples' ? 'low' : undefined;
}

export function declaredRank({ flags }: Inst): Rank {
  return Rank[precisionOf(flags)];
}

export function hasPrecision(type: Type): boolean {
  if (type.kind === 'array') return hasPrecision(type.element);
  if (type.kind === 'pointer') return hasPrecision(type.pointee);
  return type.kind === 'image' || (hasScalar(type) && scalarOf(type).class !== 'bool');
}

const ES_OPERATIONS = Trait.move | Trait.arithmetic | Trait.comparison | Trait.logic | Trait.floatFunction;

/** Whether GLSL ES 3.00 has the operation, and works it out at the precision of its operands. */
export function followsOperands(op: Op): boolean {
  return (
    op === Op.convert ||
    (op !== Op.fma && hasTrait(op, ES_OPERATIONS | Trait.geometric | Trait.matrix | Trait.derivative))
  );
}

/** The operands that decide an operation's precision, which excludes an index and a shift count. */
export function decidingOperands({ op, args }: Inst): readonly Inst[] {
  return op === Op.extract || op === Op.shl || op === Op.shr ? args.slice(0, 1) : args;
}

/** The precision of each value of a module, which a walk records in program order. */
export class Ranks {
  /** Whether `mark` has given any value another precision. */
  changed = false;
  /** The recorded ranks, by the id of the value. */
  private readonly ranks: (Rank | undefined)[];

  constructor(
    module: Module,
    private readonly ofLiterals: Rank,
  ) {
    this.ranks = new Array(module.idBound);
  }

  of(value: Inst): Rank {
    const { op, type } = value;
    if (!hasPrecision(type)) return Rank.none;
    if (op === Op.constant || op === Op.undef) return this.ofLiterals;
    if (op !== Op.global) return this.ranks[value.id] ?? declaredRank(value);
    return Rank[esPrecisionOf(value.variable) ?? variablePrecision(value.variable)];
  }

  noted(value: Inst): Rank | undefined {
    return this.ranks[value.id];
  }

  /** Notes the rank that the users of a value see, and writes in its flags the rank that it is computed in. */
  mark(value: Inst, rank: Rank, computedIn = rank): void {
    const flags = withPrecision(value.flags, PRECISIONS[computedIn]);
    this.changed ||= flags !== value.flags;
    value.flags = flags;
    this.ranks[value.id] = rank;
  }

  /** Infers an instruction's precision by the rules of GLSL ES. An operation that has no rule here is `highp`. */
  infer(inst: Inst): Rank {
    const { op, args } = inst;
    if (op === Op.var || op === Op.opaque) return declaredRank(inst);
    if (op === Op.access || op === Op.extract) {
      const whole = op === Op.access ? args[0].pointee : args[0].type;
      if (whole.kind === 'struct') return Rank[whole.members[args[1].number].precision ?? 'high'];
    }
    if (hasTrait(op, Trait.variable) || op === Op.combine || op === Op.sample || op === Op.fetch)
      return this.of(args[0]);
    if (isInterpolation(op)) return this.of(args[0]);
    if (op === Op.call) return Rank[inst.callee.precision];
    if (op === Op.unpackHalf2x16) return Rank.medium;
    if (op === Op.bitcast && [inst, args[0]].every(({ type }) => scalarOf(type).class !== 'float'))
      return this.of(args[0]);
    if (!followsOperands(op)) return Rank.high;
    return decidingOperands(inst).reduce((rank, arg) => Math.max(rank, this.of(arg)), Rank.none);
  }
}
