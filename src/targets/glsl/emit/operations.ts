/** How GLSL spells the operations that need only their operands. */
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { isScalarOrVector, scalarOf, withScalar } from '../../../ir/type-queries.js';
import { BOOL, F32, I32, type Type } from '../../../ir/types.js';
import { conditional, type Expression, infix, leaf, prefix } from '../../text/expression.js';
import { operatorFor } from '../../text/operators.js';
import type { Argument, Declarations } from './declarations.js';

/** Functions that GLSL calls by another name than the IR does, and what stands for an operator on vectors. */
const RENAMED: Partial<Record<Op, string>> = {
  [Op.eq]: 'equal',
  [Op.ne]: 'notEqual',
  [Op.xor]: 'notEqual',
  [Op.lt]: 'lessThan',
  [Op.le]: 'lessThanEqual',
  [Op.gt]: 'greaterThan',
  [Op.ge]: 'greaterThanEqual',
  [Op.inverseSqrt]: 'inversesqrt',
  [Op.atan2]: 'atan',
  [Op.isNan]: 'isnan',
  [Op.isInf]: 'isinf',
  [Op.faceForward]: 'faceforward',
  [Op.ddx]: 'dFdx',
  [Op.ddy]: 'dFdy',
};

const BOUNDS: Argument[] = [
  [F32, leaf('float', '0.0')],
  [F32, leaf('float', '1.0')],
];

const computes = ({ kind, operands }: Expression): boolean =>
  kind === 'member' ? computes(operands[0]) : operands.length > 0;

/**
 * ANGLE makes a branch of a `?:` that computes in an arm, and SwiftShader's compiler runs out of memory on a few dozen of
 * those in a loop. A WebGPU shader has no `?:`, so its `select` stays free of branches, as `mix`.
 */
function avoidsBranch({ module }: Declarations, type: Type, arms: readonly Expression[]): boolean {
  return module.rules.followsWebGpu === true && isScalarOrVector(type) && type.scalar === F32 && arms.some(computes);
}

function conditionFor(declarations: Declarations, result: Type, condition: Expression): Argument {
  const type = withScalar(result, BOOL);
  return [type, type === BOOL ? condition : declarations.construct(type, [condition])];
}

export function spellOperation(declarations: Declarations, { op, type }: Inst, args: readonly Argument[]): Expression {
  const operands = args.map(([, operand]) => operand);
  const [a, b, c] = operands;
  const givesBools = type.kind === 'vector' && type.scalar === BOOL;
  const operator = !givesBools && operatorFor(op, type);
  if (operator) return infix(a, operator, b);
  switch (op) {
    case Op.neg:
      return prefix('-', a);
    case Op.not:
      return givesBools ? declarations.builtin('not', type, args) : prefix(type === BOOL ? '!' : '~', a);
    case Op.construct:
    case Op.splat:
    case Op.convert:
      return declarations.construct(type, operands);
    case Op.bitcast: {
      const [from, to] = [scalarOf(args[0][0]), scalarOf(type)];
      if (from === F32) return declarations.builtin(to === I32 ? 'floatBitsToInt' : 'floatBitsToUint', type, args);
      if (to === F32) return declarations.builtin(from === I32 ? 'intBitsToFloat' : 'uintBitsToFloat', type, args);
      return declarations.construct(type, operands);
    }
    case Op.opaque:
      return a;
    case Op.select:
      if (args[0][0] !== BOOL) return declarations.builtin('mix', type, args.toReversed());
      if (!avoidsBranch(declarations, type, [b, c])) return conditional(a, b, c);
      return declarations.builtin('mix', type, [args[2], args[1], conditionFor(declarations, type, a)]);
    case Op.saturate:
      return declarations.builtin('clamp', type, [...args, ...BOUNDS]);
    default:
      return declarations.builtin(RENAMED[op] ?? Op[op], type, args);
  }
}
