/** Formats operations and values for the checker's messages and for traces. */
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { scalarOf } from '../../ir/type-queries.js';
import type { Value } from '../../ir/values.js';
import type { ShaderValue } from '../call.js';

const OPERATORS: Partial<Record<Op, string>> = {
  [Op.add]: '+',
  [Op.sub]: '-',
  [Op.mul]: '*',
  [Op.div]: '/',
  [Op.rem]: '%',
  [Op.lt]: '<',
  [Op.le]: '<=',
  [Op.gt]: '>',
  [Op.ge]: '>=',
  [Op.eq]: '==',
  [Op.ne]: '!=',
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

/** The most elements of an array that `formatData` shows. */
const MOST_ELEMENTS = 16;

export function formatData(value: ShaderValue): string {
  if (typeof value !== 'object') return formatValue(value);
  if (!Array.isArray(value)) {
    const members = Object.entries(value).map(([name, member]) => `${name}: ${formatData(member)}`);
    return `{ ${members.join(', ')} }`;
  }
  const rest = value.length > MOST_ELEMENTS ? `, and ${value.length - MOST_ELEMENTS} more` : '';
  return `(${value.slice(0, MOST_ELEMENTS).map(formatData).join(', ')}${rest})`;
}

/** `subject` names a first operand that is not among `args`, such as a texture. */
export function describeOperation(inst: Inst, args: readonly Value[], subject = ''): string {
  const { op, type } = inst;
  const operands = [...(subject ? [subject] : []), ...args.map(formatValue)];
  const operator = op === Op.mod && scalarOf(type).class !== 'float' ? '%' : OPERATORS[op];
  if (operator) return operands.join(` ${operator} `);
  const name = op === Op.intrinsic ? inst.intrinsic : (FUNCTIONS[op] ?? Op[op]);
  return `${op === Op.convert ? scalarOf(type).class : name}(${operands.join(', ')})`;
}
