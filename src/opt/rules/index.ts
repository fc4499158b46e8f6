/** The built-in algebraic rules, and the forests in which `simplify` looks them up. */
import { ARITHMETIC_RULES } from './arithmetic.js';
import { BIT_FIELD_RULES } from './bit-fields.js';
import { BIT_RULES } from './bits.js';
import { DIVISION_RULES } from './division.js';
import { FLOAT_RULES } from './floats.js';
import { LATE_RULES } from './late.js';
import { LOGIC_RULES } from './logic.js';
import type { Rule } from './rule.js';
import { Forest } from './tree.js';

const EARLY_RULES: readonly Rule[] = [
  ARITHMETIC_RULES,
  DIVISION_RULES,
  FLOAT_RULES,
  BIT_RULES,
  BIT_FIELD_RULES,
  LOGIC_RULES,
].flat();

export const RULES: readonly Rule[] = [...EARLY_RULES, ...LATE_RULES];

export const EARLY_FOREST = new Forest(EARLY_RULES);

/** The late rules would hide patterns from the others, so they only run in the last sweep. */
export const LATE_FOREST = new Forest(LATE_RULES);
