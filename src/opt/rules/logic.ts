import { type Rule, rule } from './rule.js';

export const LOGIC_RULES: readonly Rule[] = [
  // Bits and booleans
  rule('(not (not a))', 'a'),
  rule('(and a a)', 'a'),
  rule('(and a 0)', '0'),
  rule('(and a:isBool true)', 'a'),
  rule('(and a:isInt -1)', 'a'),
  rule('(or a a)', 'a'),
  rule('(or a 0)', 'a'),
  rule('(or a:isBool true)', 'true'),
  rule('(xor a a)', '0'),
  rule('(xor a 0)', 'a'),
  rule('(xor a:isBool true)', '(not a)'),
  rule('(and (and a #b) #c)', '(and a (and b c))'),
  rule('(shl a 0)', 'a'),
  rule('(shr a 0)', 'a'),
  rule('(any a:isScalar)', 'a'),
  rule('(all a:isScalar)', 'a'),

  // Comparisons. With a NaN, `!(a < b)` is not `a >= b`, and `a == a` is false.
  rule('(not (eq a b))', '(ne a b)'),
  rule('(not (ne a b))', '(eq a b)'),
  rule('(not (lt a:isInt b))', '(ge a b)'),
  rule('(not (le a:isInt b))', '(gt a b)'),
  rule('(not (gt a:isInt b))', '(le a b)'),
  rule('(not (ge a:isInt b))', '(lt a b)'),
  rule('(eq a:isExact a)', 'true'),
  rule('(ne a:isExact a)', 'false'),
  rule('(eq a:isBool true)', 'a'),
  rule('(eq a:isBool false)', '(not a)'),
  rule('(ne a:isBool false)', 'a'),
  rule('(ne a:isBool true)', '(not a)'),
  rule('(lt a:isUnsigned 0)', 'false'),
  rule('(ge a:isUnsigned 0)', 'true'),
  rule('(ne (convert a:isBool) 0)', 'a'),
  rule('(eq (convert a:isBool) 0)', '(not a)'),

  // Choices
  rule('(select true a b)', 'a'),
  rule('(select false a b)', 'b'),
  rule('(select c a a)', 'a'),
  rule('(select (not c) a b)', '(select c b a)'),
  rule('(select c a:isBool:isScalar false)', '(and c a)'),
  rule('(select c true b:isBool:isScalar)', '(or c b)'),
  rule('(select c false b:isBool:isScalar)', '(and (not c) b)'),
  rule('(select c a:isBool:isScalar true)', '(or (not c) a)'),
];
