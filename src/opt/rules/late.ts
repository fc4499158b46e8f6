/** The algebraic rules that only run in the last sweep. */
import { CONSTANT_FIELD_RULES } from './bit-fields.js';
import { MODERATE_PRODUCT } from './floats.js';
import { guarded, inexact, type Rule } from './rule.js';

/** Terms that cancel give +0, which a negative factor would have turned into -0. */
const POSITIVE_SCALE = `(and (gt c 0) ${MODERATE_PRODUCT})`;

/** Each rule fuses two instructions into one, which would hide them from the other rules. */
export const LATE_RULES: readonly Rule[] = [
  ...CONSTANT_FIELD_RULES,
  ...guarded(
    (has, costs) => has.fma && costs.fusesOperations,
    inexact('(add (mul:isFloat:isUpTo32:isFusible a b) c)', '(fma a b c)'),
    inexact('(sub (mul:isFloat:isUpTo32:isFusible a b) #c)', '(fma a b (neg c))'),
    inexact('(sub c (mul:isFloat:isUpTo32:isFusible a #b))', '(fma a (neg b) c)'),
    inexact('(add (div:isFloat:isUpTo32:isFusible a #b:isScale) c)', '(fma a (div 1 b) c)'),
    inexact('(mul (add:isFloat:isUpTo32:isFusible a #b) #c:isScale)', '(fma a c (mul b c))', POSITIVE_SCALE),
    inexact('(mul (sub:isFloat:isUpTo32:isFusible a #b) #c:isScale)', '(fma a c (neg (mul b c)))', POSITIVE_SCALE),
    inexact('(length (sub:isFusible a b))', '(distance a b)'),
    inexact('(mul (div:isFloat:isUpTo32:isFusible 1 a) b)', '(div b a)'),
  ),
];
