/**
 * A fluent builder for formulas over scalars and vectors. A JavaScript number becomes a constant of the type of the
 * term beside it.
 *
 *   x.shr(16).and(0xff).eq(0).pick(a, b)   builds   select (eq (and (shr %x, 16u), 255u), 0u), %a, %b
 */
import type { Builder } from '../../ir/builder.js';
import { Flag, type Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { componentCount, scalarOf, withScalar } from '../../ir/type-queries.js';
import { I32, type ScalarType, type Type, U32, vectorOf } from '../../ir/types.js';
import { filledWith, isInt64, wrapper } from '../../ir/values.js';
import type { Expansion } from './lowering.js';
import { callRoutine } from './routine.js';

export type Operand = Term | number | bigint;

export type Formula = (...operands: Term[]) => Term;

export class Term {
  constructor(
    readonly b: Builder,
    readonly inst: Inst,
  ) {}

  get type(): Type {
    return this.inst.type;
  }

  get scalar(): ScalarType {
    return scalarOf(this.type);
  }

  /** Splats `operand` to this term's number of components. A number becomes a constant of type `scalar`. */
  like(operand: Operand, scalar = this.scalar): Term {
    const { b } = this;
    const components = componentCount(this.type);
    if (operand instanceof Term) return new Term(b, b.splat(operand.inst, components));
    const value =
      typeof operand === 'bigint' && isInt64(scalar) ? wrapper(scalar)(operand) : filledWith(scalar, Number(operand));
    return new Term(b, b.splat(b.module.constant(scalar, value), components));
  }

  op(op: Op, ...others: Operand[]): Term {
    return new Term(this.b, this.b.op(op, this.inst, ...others.map((other) => this.like(other).inst)));
  }

  add(other: Operand): Term {
    return this.op(Op.add, other);
  }

  sub(other: Operand): Term {
    return this.op(Op.sub, other);
  }

  mul(other: Operand): Term {
    return this.op(Op.mul, other);
  }

  div(other: Operand): Term {
    return this.op(Op.div, other);
  }

  min(other: Operand): Term {
    return this.op(Op.min, other);
  }

  max(other: Operand): Term {
    return this.op(Op.max, other);
  }

  and(other: Operand): Term {
    return this.op(Op.and, other);
  }

  or(other: Operand): Term {
    return this.op(Op.or, other);
  }

  xor(other: Operand): Term {
    return this.op(Op.xor, other);
  }

  eq(other: Operand): Term {
    return this.op(Op.eq, other);
  }

  ne(other: Operand): Term {
    return this.op(Op.ne, other);
  }

  lt(other: Operand): Term {
    return this.op(Op.lt, other);
  }

  le(other: Operand): Term {
    return this.op(Op.le, other);
  }

  gt(other: Operand): Term {
    return this.op(Op.gt, other);
  }

  ge(other: Operand): Term {
    return this.op(Op.ge, other);
  }

  not(): Term {
    return this.op(Op.not);
  }

  neg(): Term {
    return this.op(Op.neg);
  }

  shl(count: Term | number): Term {
    return this.op(Op.shl, this.like(count, U32).to(U32));
  }

  shr(count: Term | number): Term {
    return this.op(Op.shr, this.like(count, U32).to(U32));
  }

  /** Selects by this term, which is the condition. At least one of the choices must be a term. */
  pick(ifTrue: Operand, ifFalse: Operand): Term {
    const model = (ifTrue instanceof Term ? ifTrue : ifFalse) as Term;
    return new Term(this.b, this.b.op(Op.select, this.inst, model.like(ifTrue).inst, model.like(ifFalse).inst));
  }

  /** Converts by value. */
  to(scalar: ScalarType): Term {
    return new Term(this.b, this.b.convert(this.inst, scalar));
  }

  /** Reads the bits as another scalar of the same width. */
  as(scalar: ScalarType): Term {
    return this.bitcast(withScalar(this.type, scalar));
  }

  bitcast(type: Type): Term {
    return new Term(this.b, this.b.bitcast(this.inst, type));
  }

  swizzle(...components: number[]): Term {
    return new Term(this.b, this.b.swizzle(this.inst, components));
  }

  /** Extracts the parts of a composite. A scalar is its own only part. */
  parts(): Term[] {
    return this.type.kind === 'scalar' ? [this] : terms(this.b, this.b.parts(this.inst));
  }
}

export function terms(b: Builder, values: readonly Inst[]): Term[] {
  return values.map((value) => new Term(b, value));
}

export const valuesOf = (list: readonly Term[]): Inst[] => list.map(({ inst }) => inst);

export function construct(type: Type, parts: readonly Term[]): Term {
  const [{ b }] = parts;
  return new Term(b, b.construct(type, valuesOf(parts)));
}

/** Concatenates scalars and vectors into a vector. */
export function vector(...parts: Term[]): Term {
  const length = parts.reduce((sum, { type }) => sum + componentCount(type), 0);
  return construct(vectorOf(parts[0].scalar, length), parts);
}

/** Makes an expansion of a formula. Its steps run at full precision, whatever precision the operation had. */
export function expansion(formula: Formula): Expansion {
  return (b, _, ...args) => {
    b.flags = Flag.none;
    return formula(...terms(b, args)).inst;
  };
}

/** Wraps a formula so that it is emitted as a function, once in a module for each combination of operand types. */
export function routine(name: string, params: readonly string[], formula: Formula): Formula {
  return (...operands) => {
    const [{ b }] = operands;
    const args = Object.fromEntries(params.map((param, i) => [param, operands[i].inst]));
    const body = (...values: Inst[]): Inst => formula(...terms(b, values)).inst;
    return new Term(b, callRoutine(b, name, args, body));
  };
}

/** Emits a loop that applies `step` to the named values `count` times, if that is positive. Returns their results. */
export function iterate(count: Operand, start: Record<string, Term>, step: (...state: Term[]) => Term[]): Term[] {
  const initial = Object.values(start);
  const [{ b }] = initial;
  const names = ['steps', ...Object.keys(start)];
  const loop = b.loop(valuesOf([new Term(b, b.int(0)).like(count, I32), ...initial]), (self) => {
    const { params } = self.regions[0];
    for (const [i, param] of params.entries()) param.name = names[i];
    const [left, ...state] = terms(b, params);
    b.if(left.le(0).inst, () => b.exit(self, valuesOf(state)));
    return valuesOf([left.sub(1), ...step(...state)]);
  });
  return terms(b, loop.results);
}

/** Emits an `if` that computes only the chosen value, whereas `pick` computes both. */
export function branch({ b, inst }: Term, ifTrue: () => Term, ifFalse: () => Term): Term {
  const arm = (value: () => Term) => (): Inst[] => [value().inst];
  return new Term(b, b.if(inst, arm(ifTrue), arm(ifFalse)).results[0]);
}
