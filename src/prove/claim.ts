/** What is to be shown, said in the IR itself, so that the solver and the evaluator are asked the same thing. */
import { scalarsOf } from '../cpu/scalars.js';
import { Builder } from '../ir/builder.js';
import { endOf } from '../ir/cursor.js';
import { Module } from '../ir/module.js';
import type { Func, Inst } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { typeName } from '../ir/type-name.js';
import { scalarOf } from '../ir/type-queries.js';
import { BOOL, type Type, VOID } from '../ir/types.js';
import { filledWith, type Value } from '../ir/values.js';
import { Term } from '../lower/operations/term.js';

/** For all inputs for which the conditions hold and `before` is defined, `after` is defined and the same. */
export interface Claim {
  readonly inputs: readonly Inst[];
  /** Scalar bools. One that is undefined does not hold. */
  readonly conditions: readonly Inst[];
  readonly before: Inst;
  readonly after: Inst;
  /** Floats stand for real numbers. Else they are the same if their bits are, or if both are NaN. */
  readonly overReals?: boolean;
  /** With `overReals`: there are two zeros, two infinities and a NaN too, and every float operation has IEEE 754's result. */
  readonly withSpecials?: boolean;
  /** Every operation of `after` must be in its domain, even one whose result is not chosen. */
  readonly strict?: boolean;
}

export type Floats = Pick<Claim, 'overReals' | 'withSpecials'>;

const module = new Module();

/** Formulas are graphs of values and need no place, so all are built in one function that nothing runs. */
export const builder = new Builder(module, endOf(module.addFunction('formulas', VOID).body));

export function term(inst: Inst): Term {
  return new Term(builder, inst);
}

export function input(type: Type, name: string): Inst {
  const value = module.create(Op.param, type, []);
  value.name = name;
  return value;
}

export function constant(type: Type, value: Value): Inst {
  return module.constant(type, value);
}

/** An instruction of any module, with other operands. */
export function copy(inst: Inst, args: Inst[]): Inst {
  const { op, type, imm } = inst;
  return op === Op.constant ? constant(type, inst.value) : module.create(op, type, args, imm);
}

/**
 * The same graph with other values in some places, and with the body of each routine in place of its call. Each value
 * that is made anew goes through `simplify`.
 */
export function substitute(root: Inst, given: ReadonlyMap<Inst, Inst>, simplify = (value: Inst) => value): Inst {
  const made = new Map(given);
  const visit = (value: Inst): Inst => {
    if (!made.has(value)) made.set(value, simplify(rebuild(value, value.args.map(visit))));
    return made.get(value) as Inst;
  };
  return visit(root);
}

function rebuild(value: Inst, args: Inst[]): Inst {
  if (value.op === Op.call) return resultOf(value.callee, args);
  if (value.op === Op.result) throw new Error('a formula cannot branch or loop');
  return value.op === Op.param ? value : copy(value, args);
}

/** What a function with no control flow returns. */
export function resultOf({ params, body }: Func, args: readonly Inst[]): Inst {
  return substitute(body.terminator.args[0], new Map(params.map((param, i) => [param, args[i]])));
}

export function everyComponent(bools: Term): Term {
  return bools.type === BOOL ? bools : bools.op(Op.all);
}

/** The values that the roots are made from, and the roots, each after its operands. */
export function valuesIn(...roots: Inst[]): Inst[] {
  const seen = new Set<Inst>();
  const visit = (value: Inst): void => {
    if (seen.has(value)) return;
    value.args.forEach(visit);
    seen.add(value);
  };
  roots.forEach(visit);
  return [...seen];
}

export const isFloat = ({ type }: Inst): boolean => scalarOf(type).class === 'float';

/** How far apart the sides of an inexact claim may be, as a share of their size, by its narrowest float. */
export function toleranceOf({ before }: Claim): number {
  const bits = Math.min(
    ...valuesIn(before)
      .filter(isFloat)
      .map(({ type }) => scalarOf(type).bits),
  );
  return 2 ** (bits === 16 ? -7 : bits === 32 ? -20 : -40);
}

/** The types that tell one instance of a rule from another. */
export function typesOf({ before }: Claim): string {
  const types = new Set(valuesIn(before).map(({ type }) => type));
  if (types.size > 1) types.delete(BOOL);
  return [...types].map((type) => typeName(type)).join('/');
}

export const sizeOf = (type: Type): number => scalarsOf(filledWith(type, 0)).length;

export function show(value: Value | undefined): string {
  if (typeof value === 'object') return `(${value.map(show).join(', ')})`;
  return Object.is(value, -0) ? '-0' : String(value);
}
