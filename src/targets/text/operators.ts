/** The operators that the C-like languages share. */
import { Op } from '../../ir/op.js';
import { BOOL, type Type } from '../../ir/types.js';

const OPERATORS: Partial<Record<Op, string>> = {
  [Op.add]: '+',
  [Op.sub]: '-',
  [Op.mul]: '*',
  [Op.div]: '/',
  [Op.rem]: '%',
  [Op.eq]: '==',
  [Op.ne]: '!=',
  [Op.lt]: '<',
  [Op.le]: '<=',
  [Op.gt]: '>',
  [Op.ge]: '>=',
  [Op.and]: '&',
  [Op.or]: '|',
  [Op.xor]: '^',
  [Op.shl]: '<<',
  [Op.shr]: '>>',
  [Op.matAdd]: '+',
  [Op.matSub]: '-',
  [Op.matScale]: '*',
  [Op.matMul]: '*',
};

const LOGICAL_OPERATORS: Partial<Record<Op, string>> = {
  [Op.and]: '&&',
  [Op.or]: '||',
  [Op.xor]: '!=',
};

/** The infix operator for an operation whose result is of `type`, if there is one. */
export function operatorFor(op: Op, type: Type): string | undefined {
  return (type === BOOL && LOGICAL_OPERATORS[op]) || OPERATORS[op];
}
