/** The built-in functions in which invocations work together: derivatives, and subgroup and quad operations. */
import { Derivative, Op } from '../../../ir/op.js';
import * as Ir from '../../../ir/types.js';
import { intrinsic, operations, type Recipe, withImmediate } from '../../shared/recipes.js';
import { F32, type ScalarType } from '../types/types.js';
import { inRange } from './checks.js';
import { convertOperand } from './conversions.js';
import type { Check, Row } from './family.js';
import { CONCRETE_INTEGERS, CONCRETE_NUMBERS, FIXED, rows } from './notation.js';

export function derivativeFunctions(): Row[] {
  const recipes: Record<string, Recipe> = {};
  for (const [name, op] of Object.entries({ dpdx: Op.ddx, dpdy: Op.ddy, fwidth: Op.fwidth })) {
    recipes[name] = withImmediate(op, Derivative.any);
    recipes[`${name}Coarse`] = withImmediate(op, Derivative.coarse);
    recipes[`${name}Fine`] = withImmediate(op, Derivative.fine);
  }
  return rows('(T) -> T', [F32], recipes, { stages: ['fragment'] });
}

function inSubgroup(
  signatures: string,
  scalars: readonly ScalarType[],
  recipes: Record<string, Recipe>,
  check?: Check,
  constantParameters = 0,
): Row[] {
  const stages = ['fragment', 'compute'] as const;
  return rows(signatures, scalars, recipes, { extension: 'subgroups', stages, check, constantParameters });
}

const shuffle =
  (op: Op): Recipe =>
  (b, [value, selector]) =>
    b.op(op, value, convertOperand(b, selector, Ir.U32));

/** Makes `subgroupAdd` and its like, from a table such as `{ Add: Op.add }`. */
function combining(prefix: string, op: Op, combiners: Record<string, Op>): Record<string, Recipe> {
  return Object.fromEntries(Object.entries(combiners).map(([name, by]) => [prefix + name, withImmediate(op, by)]));
}

const LARGEST_SUBGROUP = 128;

export function subgroupFunctions(): Row[] {
  const sums = { Add: Op.add, Mul: Op.mul };
  const reducing = (combiners: Record<string, Op>): Record<string, Recipe> =>
    combining('subgroup', Op.subgroupReduce, combiners);
  const isInvocation = inRange(1, 'the id of the invocation', 0, LARGEST_SUBGROUP - 1);
  const isDistance = inRange(1, 'the second argument of a shuffle', 0, LARGEST_SUBGROUP - 1);
  const isInQuad = inRange(1, 'the id of the invocation', 0, 3);
  const relative = operations('subgroupShuffleXor subgroupShuffleUp subgroupShuffleDown');
  const second = 1 << 1;
  return [
    ...inSubgroup('() -> bool', FIXED, { subgroupElect: intrinsic('subgroupElect') }),
    ...inSubgroup('(bool) -> vec4<u32>', FIXED, { subgroupBallot: intrinsic('subgroupBallot') }),
    ...inSubgroup('(bool) -> bool', FIXED, reducing({ All: Op.and, Any: Op.or })),
    ...inSubgroup('(T) -> T', CONCRETE_INTEGERS, reducing({ And: Op.and, Or: Op.or, Xor: Op.xor })),
    ...inSubgroup('(T) -> T', CONCRETE_NUMBERS, {
      ...reducing({ ...sums, Min: Op.min, Max: Op.max }),
      ...combining('subgroupInclusive', Op.subgroupInclusiveScan, sums),
      ...combining('subgroupExclusive', Op.subgroupExclusiveScan, sums),
      ...operations('subgroupBroadcastFirst'),
      quadSwapX: withImmediate(Op.quadSwap, 1),
      quadSwapY: withImmediate(Op.quadSwap, 2),
      quadSwapDiagonal: withImmediate(Op.quadSwap, 3),
    }),
    ...inSubgroup('(T, I) -> T', CONCRETE_NUMBERS, operations('subgroupBroadcast', shuffle), isInvocation, second),
    ...inSubgroup('(T, I) -> T', CONCRETE_NUMBERS, operations('quadBroadcast', shuffle), isInQuad, second),
    ...inSubgroup('(T, I) -> T', CONCRETE_NUMBERS, operations('subgroupShuffle', shuffle), isInvocation),
    ...inSubgroup('(T, u32) -> T', CONCRETE_NUMBERS, relative, isDistance),
  ];
}
