/** The unary and binary operators, apart from those that short-circuit and those on pointers. */
import { Op } from '../../../ir/op.js';
import { componentwise, direct, scaleMatrix } from '../../shared/recipes.js';
import { BOOL } from '../types/types.js';
import { isDivisible, isShiftCount, keepsBits } from './checks.js';
import type { Row } from './family.js';
import { FLOATS, INTEGERS, NUMBERS, pure, SCALARS, SIGNED } from './notation.js';

const ARITHMETIC = '(T, T) -> T; (vecN<S>, S) -> T; (S, vecN<S>) -> T';
const SHIFT = '(S, u32) -> S; (vecN<S>, vecN<u32>) -> T';
const COMPARISON = '(T, T) -> T<bool>';
const PRODUCTS = [
  '(matCxR<S>, vecC<S>) -> vecR<S>',
  '(vecR<S>, matCxR<S>) -> vecC<S>',
  '(matKxR<S>, matCxK<S>) -> matCxR<S>',
];

export function unaryOperators(): Row[] {
  return [
    ...pure('(T) -> T', SIGNED, { '-': direct(Op.neg) }),
    ...pure('(T) -> T', [BOOL], { '!': direct(Op.not) }),
    ...pure('(T) -> T', INTEGERS, { '~': direct(Op.not) }),
  ];
}

export function binaryOperators(): Row[] {
  const [add, sub, mul, div, rem] = [Op.add, Op.sub, Op.mul, Op.div, Op.rem].map(componentwise);
  return [
    ...pure(ARITHMETIC, NUMBERS, { '+': add, '-': sub, '*': mul }),
    ...pure(ARITHMETIC, NUMBERS, { '/': div, '%': rem }, isDivisible),
    ...pure('(matCxR<S>, matCxR<S>) -> matCxR<S>', FLOATS, { '+': direct(Op.matAdd), '-': direct(Op.matSub) }),
    ...pure('(matCxR<S>, S) -> matCxR<S>; (S, matCxR<S>) -> matCxR<S>', FLOATS, { '*': scaleMatrix }),
    ...pure(PRODUCTS.join('; '), FLOATS, { '*': direct(Op.matMul) }),
    ...pure(COMPARISON, SCALARS, { '==': direct(Op.eq), '!=': direct(Op.ne) }),
    ...pure(COMPARISON, NUMBERS, { '<': direct(Op.lt), '<=': direct(Op.le), '>': direct(Op.gt), '>=': direct(Op.ge) }),
    ...pure('(T, T) -> T', [...INTEGERS, BOOL], { '&': direct(Op.and), '|': direct(Op.or) }),
    ...pure('(T, T) -> T', INTEGERS, { '^': direct(Op.xor) }),
    ...pure(SHIFT, INTEGERS, { '<<': direct(Op.shl) }, keepsBits),
    ...pure(SHIFT, INTEGERS, { '>>': direct(Op.shr) }, isShiftCount),
  ];
}
