/**
 * Algebraic rules are data: a pattern and its replacement, as S-expressions over opcodes. `docs/rules.md` has the syntax.
 *
 *   rule('(rem a:isUnsigned #b:isPositivePowerOfTwo)', '(and a (sub b 1))')
 *   rule('(min a b)', 'a', '(lt a b)')
 *
 * A replacement must be defined, and equal, wherever the pattern is defined and the conditions hold.
 */
import type { Capabilities } from '../../target/capabilities.js';

export interface Rule {
  readonly pattern: string;
  readonly replacement: string;
  /** A term over the pattern's variables that must be known to be true, in every lane. */
  readonly where?: string;
  /** An inexact rule holds over the reals, but may change rounding, the sign of a zero or what becomes of a NaN. */
  readonly exact: boolean;
  /** Whether it suits the target. A rule must not make an operation that the target lacks: lowering may be over. */
  readonly guard?: (has: Capabilities) => boolean;
}

export function rule(pattern: string, replacement: string, where?: string): Rule {
  return { pattern, replacement, where, exact: true, guard: undefined };
}

export function inexact(pattern: string, replacement: string, where?: string): Rule {
  return { pattern, replacement, where, exact: false, guard: undefined };
}

export function guarded(guard: Rule['guard'], ...rules: Rule[]): Rule[] {
  return rules.map(({ pattern, replacement, where, exact }) => ({ pattern, replacement, where, exact, guard }));
}

export function ruleText({ pattern, replacement, where }: Rule): string {
  return `${pattern} => ${replacement}${where ? ` where ${where}` : ''}`;
}
