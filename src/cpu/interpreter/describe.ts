/** Formats operations and values for the checker's messages. */
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { scalarOf } from '../../ir/type-queries.js';
import type { Value } from '../../ir/values.js';

const OPERATORS: Partial<Record<Op, string>> = {
  [Op.add]: '+',
  [Op.sub]: '-',
  [Op.mul]: '*',
  [Op.div]: '/',
  [Op.rem]: '%',
  [Op.shl]: '<<',
  [Op.shr]: '>>',
  [Op.matAdd]: '+',
  [Op.matSub]: '-',
  [Op.matScale]: '*',
  [Op.matMul]: '*',
};

/** The GLSL names of the operations whose IR names differ. */
const FUNCTIONS: Partial<Record<Op, string>> = {
  [Op.inverseSqrt]: 'inversesqrt',
  [Op.atan2]: 'atan',
  [Op.frexpMantissa]: 'frexp',
  [Op.frexpExponent]: 'frexp',
};

export function formatValue(value: Value): string {
  if (typeof value === 'object') return `(${value.map(formatValue).join(', ')})`;
  return typeof value === 'number' && !Number.isSafeInteger(value) ? `${Number(value.toPrecision(7))}` : `${value}`;
}

export function describeOperation({ op, type }: Inst, args: readonly Value[]): string {
  const operands = args.map(formatValue);
  const operator = op === Op.mod && scalarOf(type).class !== 'float' ? '%' : OPERATORS[op];
  if (operator) return operands.join(` ${operator} `);
  return `${op === Op.convert ? scalarOf(type).class : (FUNCTIONS[op] ?? Op[op])}(${operands.join(', ')})`;
}
