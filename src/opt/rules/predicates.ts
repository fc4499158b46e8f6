/** The conditions that a rule may put on a variable. */
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isInteger, scalarOf } from '../../ir/types.js';
import { everyScalar } from '../../ir/values.js';

export type Predicate = (value: Inst) => boolean;

function everyLane(test: (x: number) => boolean): Predicate {
  return (value) => value.op === Op.constant && everyScalar(value.value, (x) => typeof x === 'number' && test(x));
}

export const PREDICATES: Readonly<Record<string, Predicate>> = {
  isFloat: ({ type }) => scalarOf(type).class === 'float',
  isInt: ({ type }) => isInteger(scalarOf(type)),
  isUnsigned: ({ type }) => scalarOf(type).class === 'uint',
  isBool: ({ type }) => scalarOf(type).class === 'bool',
  /** An integer or a bool, which cannot be NaN. */
  isExact: ({ type }) => scalarOf(type).class !== 'float',
  isScalar: ({ type }) => type.kind === 'scalar',
  isPowerOfTwo: everyLane((x) => x >= 1 && Number.isInteger(Math.log2(x))),
};
