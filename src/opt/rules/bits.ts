/** Algebraic rules for bitwise operations and shifts. */
import { type Rule, rule } from './rule.js';

/** The rules that hold for a single bit also apply to bools. */
export const BIT_RULES: readonly Rule[] = [
  rule('(not (not a))', 'a'),
  rule('(and a a)', 'a'),
  rule('(and a 0)', '0'),
  rule('(and a:isInt -1)', 'a'),
  rule('(and a (not a))', '0'),
  rule('(or a a)', 'a'),
  rule('(or a 0)', 'a'),
  rule('(or a (not a))', '-1'),
  rule('(xor a a)', '0'),
  rule('(xor a 0)', 'a'),
  rule('(xor a:isInt -1)', '(not a)'),
  rule('(xor (xor a b) b)', 'a'),
  ...[
    ['and', 'or'],
    ['or', 'and'],
  ].flatMap(([op, dual]) => [
    rule(`(${op} a (${dual} a b))`, 'a'),
    rule(`(${op} a (${op} a b))`, `(${op} a b)`),
    rule(`(${op} (not:isUsedOnce a) (not:isUsedOnce b))`, `(not (${dual} a b))`),
  ]),
  ...['and', 'or', 'xor'].map((op) => rule(`(${op} (${op} a #b) #c)`, `(${op} a (${op} b c))`)),

  // Known bits
  rule('(and a:isInt #b)', '0', '(eq (and a b) 0)'),
  rule('(and a:isInt #b)', 'a', '(eq (and a (not b)) 0)'),
  rule('(or a:isInt #b)', 'b', '(eq (and a (not b)) 0)'),
  rule('(and (or a:isInt b) #c)', '(and a c)', '(eq (and b c) 0)'),
  rule('(shr a b)', '0', '(eq (shr a b) 0)'),
  rule('(shr (or a b) #c)', '(shr a c)', '(eq (shr b c) 0)'),

  // Shifts
  ...['shl', 'shr'].flatMap((op) => [
    rule(`(${op} a 0)`, 'a'),
    rule(`(${op} 0 a)`, '0'),
    rule(`(${op} (${op} a #b) #c)`, `(${op} a (add b c))`, '(lt (add b c) (width a))'),
  ]),
  rule('(shl (shr a #b) b)', '(and a (shl -1 b))'),
  rule('(shr (shl a:isUnsigned #b) b)', '(and a (shr -1 b))'),
  rule('(shl (and a #b) #c)', '(shl a c)', '(eq (shl (not b) c) 0)'),
  rule('(shr (and a #b) #c)', '(shr a c)', '(eq (shr (not b) c) 0)'),
];
