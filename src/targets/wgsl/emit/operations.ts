/** How WGSL spells the operations that need only their operands. */
import { Derivative, Op } from '../../../ir/op.js';
import type { Operation } from '../../../ir/opcodes/info.js';
import type { IntrinsicTable } from '../../../ir/opcodes/intrinsics.js';
import { scalarOf } from '../../../ir/type-queries.js';
import { BOOL, type Type } from '../../../ir/types.js';
import { call, type Expression, infix, member, prefix, template, word } from '../../text/expression.js';
import { operatorFor } from '../../text/operators.js';

/** Functions that WGSL calls by another name than the IR does. */
const RENAMED: Partial<Record<Op, string>> = {
  [Op.bitCount]: 'countOneBits',
  [Op.bitReverse]: 'reverseBits',
  [Op.findLsb]: 'firstTrailingBit',
  [Op.findMsb]: 'firstLeadingBit',
  [Op.bitfieldExtract]: 'extractBits',
  [Op.bitfieldInsert]: 'insertBits',
  [Op.roundEven]: 'round',
  [Op.packUnorm4x8]: 'pack4x8unorm',
  [Op.packSnorm4x8]: 'pack4x8snorm',
  [Op.packUnorm2x16]: 'pack2x16unorm',
  [Op.packSnorm2x16]: 'pack2x16snorm',
  [Op.packHalf2x16]: 'pack2x16float',
  [Op.unpackUnorm4x8]: 'unpack4x8unorm',
  [Op.unpackSnorm4x8]: 'unpack4x8snorm',
  [Op.unpackUnorm2x16]: 'unpack2x16unorm',
  [Op.unpackSnorm2x16]: 'unpack2x16snorm',
  [Op.unpackHalf2x16]: 'unpack2x16float',
  [Op.uniformLoad]: 'workgroupUniformLoad',
  [Op.ddx]: 'dpdx',
  [Op.ddy]: 'dpdy',
};

/** The built-in function for each intrinsic. */
export const WGSL_INTRINSICS: IntrinsicTable<string> = {
  subgroupElect: 'subgroupElect',
  subgroupBallot: 'subgroupBallot',
  countLeadingZeros: 'countLeadingZeros',
  countTrailingZeros: 'countTrailingZeros',
  dot4I8Packed: 'dot4I8Packed',
  dot4U8Packed: 'dot4U8Packed',
  pack4xI8: 'pack4xI8',
  pack4xU8: 'pack4xU8',
  pack4xI8Clamp: 'pack4xI8Clamp',
  pack4xU8Clamp: 'pack4xU8Clamp',
  unpack4xI8: 'unpack4xI8',
  unpack4xU8: 'unpack4xU8',
  // `modules/function.ts` spells these.
  mention: '_',
  bufferView: 'bufferView',
  bufferArrayView: 'bufferArrayView',
  narrowBuffer: '&',
  bufferLength: 'bufferLength',
};

const DETAILS: Record<Derivative, string> = {
  [Derivative.any]: '',
  [Derivative.coarse]: 'Coarse',
  [Derivative.fine]: 'Fine',
};
const QUAD_SWAPS = ['', 'quadSwapX', 'quadSwapY', 'quadSwapDiagonal'];

function capitalized(op: Op): string {
  return Op[op][0].toUpperCase() + Op[op].slice(1);
}

/**
 * Dawn and naga both make `!=` an ordered comparison, which is false for a NaN. The opposite of `==` is true for one.
 */
export function floatsDiffer(a: Expression, b: Expression): Expression {
  return prefix('!', infix(a, '==', b));
}

/** `types` spells the types of constructors and conversions. Pointers among `operands` have their `&` already. */
export function spellOperation(
  operation: Operation,
  operands: readonly Expression[],
  types: { type(type: Type): Expression },
): Expression {
  const { op, type, imm } = operation;
  const a = operands[0];
  const b = operands[operands.length > 1 ? 1 : 0];
  if (op === Op.xor && type.scalar === BOOL) return infix(a, '!=', b);
  if (op === Op.ne && scalarOf(operation.args[0].type).class === 'float') return floatsDiffer(a, b);
  const operator = operatorFor(op, type);
  if (operator) return infix(a, operator, b);
  switch (op) {
    case Op.neg:
      return scalarOf(type).class === 'uint' ? infix(word('0u'), '-', a) : prefix('-', a);
    case Op.not:
      return prefix(type.scalar === BOOL ? '!' : '~', a);
    case Op.construct:
    case Op.splat:
    case Op.convert:
      return call(types.type(type), operands);
    case Op.bitcast:
      return call(template('bitcast', types.type(type)), operands);
    case Op.opaque:
      return a;
    case Op.select:
      return call('select', [operands[2], b, a]);
    case Op.frexpMantissa:
      return member(call('frexp', operands), 'fract');
    case Op.frexpExponent:
      return member(call('frexp', operands), 'exp');
    case Op.ddx:
    case Op.ddy:
    case Op.fwidth:
      return call((RENAMED[op] ?? Op[op]) + DETAILS[imm as Derivative], operands);
    case Op.subgroupReduce:
      return call(
        type === BOOL ? (imm === Op.and ? 'subgroupAll' : 'subgroupAny') : `subgroup${capitalized(imm)}`,
        operands,
      );
    case Op.subgroupInclusiveScan:
      return call(`subgroupInclusive${capitalized(imm)}`, operands);
    case Op.subgroupExclusiveScan:
      return call(`subgroupExclusive${capitalized(imm)}`, operands);
    case Op.quadSwap:
      return call(QUAD_SWAPS[imm], operands);
    default:
      return call(RENAMED[op] ?? Op[op], operands);
  }
}
