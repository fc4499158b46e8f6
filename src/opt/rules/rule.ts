/**
 * Algebraic rules are data: a pattern and its replacement, as S-expressions over opcodes. `docs/internals/rules.md` has
 * the syntax.
 *
 *   rule('(rem a:isUnsigned #b:isPositivePowerOfTwo)', '(and a (sub b 1))')
 *   rule('(min a b)', 'a', '(lt a b)')
 *
 * A replacement must be defined, and equal, wherever the pattern is defined and the conditions hold.
 */
import type { Capabilities } from '../../features/capabilities.js';
import type { Inst } from '../../ir/nodes.js';
import type { Typed } from '../../ir/opcodes/info.js';
import type { Costs } from '../costs.js';
import type { Predicate } from './predicates.js';

type Feature = 'bitfieldExtract' | 'bitfieldInsert' | 'fma' | 'int64' | 'integerDivision' | 'mulHigh';

/** What decides which rules apply. */
export interface RuleOptions {
  readonly capabilities: Readonly<Pick<Capabilities, Feature>>;
  readonly costs: Costs;
  /** Only exact rules apply. */
  readonly exactFloat: boolean;
  /** Called with the text of each rule that fires. */
  readonly onRule?: (text: string) => void;
}

export interface Rule {
  readonly pattern: string;
  readonly replacement: string;
  /** A term over the pattern's variables that must be known to be true, in every component. */
  readonly where?: string;
  /** An inexact rule may change rounding. It keeps every NaN, every infinity and the sign of every zero. */
  readonly exact: boolean;
  /** The rule may also give the other zero, so it applies only where no use of the result can tell the two apart. */
  readonly changesZeroSign: boolean;
  /**
   * Whether the rule suits the target. A rule must not create an operation that the target lacks, since it may run
   * after lowering.
   */
  readonly guard?: (has: RuleOptions['capabilities'], costs: Costs) => boolean;
  /** The predicates that a user's rule brings along, by name. */
  readonly conditions?: Readonly<Record<string, OwnCondition>>;
  /** A user's rule has not been tested, so this throws if its replacement would not fit the instruction. */
  readonly checkTypes?: (inst: Inst, bindings: readonly Inst[]) => void;
  /** Likewise, this throws if `where` would not fit the scalar types of the variables. */
  readonly checkWhere?: (bindings: readonly Typed[]) => void;
}

export interface OwnCondition {
  /** The term over `x` that is true wherever the test passes, as in `MEANINGS`. Without one, it is only a hint. */
  readonly meaning?: string;
  readonly test: Predicate;
  /** The test is the user's own code, so nothing shows that it implies the meaning. */
  readonly isTrusted: boolean;
}

export function rule(pattern: string, replacement: string, where?: string): Rule {
  return { pattern, replacement, where, exact: true, changesZeroSign: false, guard: undefined };
}

export function inexact(pattern: string, replacement: string, where?: string): Rule {
  return { pattern, replacement, where, exact: false, changesZeroSign: false, guard: undefined };
}

export function upToZeroSign(pattern: string, replacement: string, where?: string): Rule {
  return { pattern, replacement, where, exact: false, changesZeroSign: true, guard: undefined };
}

export function guarded(guard: Rule['guard'], ...rules: Rule[]): Rule[] {
  // `{ ...each, guard }` would give each rule a hidden class of its own. Such spreads, here and in other code that runs
  // for every shader, cost about 1% of a warm compile together.
  return rules.map((each) => Object.assign({}, each, { guard }));
}

export function ruleText({ pattern, replacement, where }: Rule): string {
  return `${pattern} => ${replacement}${where ? ` where ${where}` : ''}`;
}
