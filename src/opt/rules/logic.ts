/** Algebraic rules for bools, comparisons and selects. */
import { inexact, type Rule, rule } from './rule.js';

const COMPARISONS = ['eq', 'ne', 'lt', 'le', 'gt', 'ge'];

export const LOGIC_RULES: readonly Rule[] = [
  // Bools
  rule('(and a:isBool true)', 'a'),
  rule('(or a:isBool true)', 'true'),
  rule('(xor a:isBool true)', '(not a)'),
  rule('(eq a:isBool true)', 'a'),
  rule('(eq a:isBool false)', '(not a)'),
  rule('(ne a:isBool false)', 'a'),
  rule('(ne a:isBool true)', '(not a)'),
  rule('(any a:isScalar)', 'a'),
  rule('(all a:isScalar)', 'a'),

  // With a NaN, `!(a < b)` is not `a >= b`, and `a == a` is false.
  rule('(not (eq a b))', '(ne a b)'),
  rule('(not (ne a b))', '(eq a b)'),
  rule('(not (lt a:isInt b))', '(ge a b)'),
  rule('(not (le a:isInt b))', '(gt a b)'),
  rule('(not (gt a:isInt b))', '(le a b)'),
  rule('(not (ge a:isInt b))', '(lt a b)'),
  ...COMPARISONS.flatMap((op) => [
    rule(`(${op} a:isExact a)`, String(['eq', 'le', 'ge'].includes(op))),
    // A flag that was made a number is tested again.
    rule(`(${op} (convert c:isBool) #k)`, `(select c (${op} 1 k) (${op} 0 k))`),
    rule(`(${op} (select c #a #b) #k)`, `(select c (${op} a k) (${op} b k))`),
  ]),
  // Range analysis may decide a comparison. It seldom shows whether two variables are equal, so `eq` and `ne` need a
  // constant.
  ...COMPARISONS.flatMap((op) => {
    const pattern = `(${op} a ${op === 'eq' || op === 'ne' ? '#b' : 'b'})`;
    return [rule(pattern, 'true', `(${op} a b)`), rule(pattern, 'false', `(not (${op} a b))`)];
  }),
  ...['eq', 'ne'].flatMap((op) => [
    rule(`(${op} (sub a:isInt b) 0)`, `(${op} a b)`),
    rule(`(${op} (xor a:isInt b) 0)`, `(${op} a b)`),
    rule(`(${op} (add:isUsedOnce a:isInt #b) #c)`, `(${op} a (sub c b))`),
  ]),
  // A difference may be flushed to zero. With `le` and `ge`, equal infinities would tell the two apart.
  ...['lt', 'gt'].map((op) => inexact(`(${op} (sub a:isFloat b) 0)`, `(${op} a b)`)),

  // Choices
  rule('(select true a b)', 'a'),
  rule('(select false a b)', 'b'),
  rule('(select c a a)', 'a'),
  rule('(select (not c) a b)', '(select c b a)'),
  rule('(select c (select c a b) d)', '(select c a d)'),
  rule('(select c a (select c b d))', '(select c a d)'),
  rule('(select c a:isBool:isScalar false)', '(and c a)'),
  rule('(select c true b:isBool:isScalar)', '(or c b)'),
  rule('(select c false b:isBool:isScalar)', '(and (not c) b)'),
  rule('(select c a:isBool:isScalar true)', '(or (not c) a)'),
  rule('(select:isBool c:isVector true false)', 'c'),
  rule('(select:isBool c:isVector false true)', '(not c)'),
  rule('(select:isScalar c 1 0)', '(convert c)'),
  rule('(convert:isAtLeast32 (select:isUsedOnce:isInt c #a #b))', '(select c (convert a) (convert b))'),
  ...['add', 'sub', 'mul'].map((op) =>
    rule(`(${op} #k (select:isUsedOnce c #a #b))`, `(select c (${op} k a) (${op} k b))`),
  ),
  ...['lt', 'le', 'gt', 'ge'].flatMap((op) => [
    rule(`(select (${op} a:isInt b) a b)`, op[0] === 'l' ? '(min a b)' : '(max a b)'),
    rule(`(select (${op} a:isInt b) b a)`, op[0] === 'l' ? '(max a b)' : '(min a b)'),
  ]),
  rule('(select (lt a:isSigned 0) (neg a) a)', '(abs a)'),
];
