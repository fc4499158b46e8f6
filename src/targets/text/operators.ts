/** The operators that the C-like languages share. */
import { Op } from '../../ir/op.js';
import { BOOL, type Type } from '../../ir/types.js';
import { Binding } from './expression.js';

type Operator = readonly [symbol: string, binding: Binding];

const OPERATORS: Partial<Record<Op, Operator>> = {
  [Op.add]: ['+', Binding.sum],
  [Op.sub]: ['-', Binding.sum],
  [Op.mul]: ['*', Binding.product],
  [Op.div]: ['/', Binding.product],
  [Op.rem]: ['%', Binding.product],
  [Op.eq]: ['==', Binding.comparison],
  [Op.ne]: ['!=', Binding.comparison],
  [Op.lt]: ['<', Binding.comparison],
  [Op.le]: ['<=', Binding.comparison],
  [Op.gt]: ['>', Binding.comparison],
  [Op.ge]: ['>=', Binding.comparison],
  [Op.and]: ['&', Binding.bitAnd],
  [Op.or]: ['|', Binding.bitOr],
  [Op.xor]: ['^', Binding.bitXor],
  [Op.shl]: ['<<', Binding.shift],
  [Op.shr]: ['>>', Binding.shift],
  [Op.matAdd]: ['+', Binding.sum],
  [Op.matSub]: ['-', Binding.sum],
  [Op.matScale]: ['*', Binding.product],
  [Op.matMul]: ['*', Binding.product],
};

const LOGICAL_OPERATORS: Partial<Record<Op, Operator>> = {
  [Op.and]: ['&&', Binding.and],
  [Op.or]: ['||', Binding.or],
  [Op.xor]: ['!=', Binding.comparison],
};

/** `type` is that of the result. */
export function operatorFor(op: Op, type: Type): Operator | undefined {
  return (type === BOOL && LOGICAL_OPERATORS[op]) || OPERATORS[op];
}
