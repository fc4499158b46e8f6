/** The intrinsic of `SPV_KHR_integer_dot_product`. */
import { componentCount, scalarOf } from '../../type-queries.js';
import type { Type } from '../../types.js';
import { Effect, INTEGERS, isOf } from '../info.js';
import { intrinsicRows } from '../intrinsic-row.js';

function accepts(operands: readonly Type[], result: Type): boolean {
  const [x, y, ...sums] = operands;
  if (!y || sums.length > 1 || ![x, y, result].every((type) => isOf(type, INTEGERS))) return false;
  const { bits } = scalarOf(x);
  const isSigned = [x, y].some((type) => scalarOf(type).class === 'int');
  const areAlike = componentCount(x) === componentCount(y) && scalarOf(y).bits === bits;
  const fits = result.kind === 'scalar' && (x.kind === 'scalar' ? bits === 32 : result.bits >= bits);
  return areAlike && fits && isSigned === (scalarOf(result).class === 'int') && sums.every((sum) => sum === result);
}

export const DOT_INTRINSICS = intrinsicRows({
  /**
   * The dot product of two vectors, or of two words that pack four bytes each. Each is widened to the result by its own
   * sign. A third operand is added with saturation.
   */
  integerDot: { accepts, effects: Effect.none },
});
