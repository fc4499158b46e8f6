/**
 * Gives one verdict on a user's rule, from the same claims that the built-in rules make. A condition that is written in
 * JavaScript is a black box to the solver, so the verdict says wherever it depends on one.
 */
import { Origins } from '../analysis/origins.js';
import { Ranges } from '../analysis/ranges.js';
import { typeName } from '../ir/type-name.js';
import { BOOL, type ScalarType } from '../ir/types.js';
import { HINTS } from '../opt/rules/predicates.js';
import type { OwnCondition, Rule } from '../opt/rules/rule.js';
import { buildTerm, parseTerm, type Term } from '../opt/rules/term.js';
import { builder, constant, input } from './claim.js';
import { instancesOf } from './instances.js';
import { ruleSubject, specialsSubject } from './rules.js';
import { examine, type Finding, type Plan, type Verdict } from './subject.js';
import { allSmall, checker, seeded, showInputs } from './trial.js';

export interface Judgement {
  /** `conditional` is proved, given that the rule's own tests mean what they say. */
  readonly kind: 'proved' | 'conditional' | 'false' | 'unproved';
  /** The counterexample, the assumptions, or why there is no proof. */
  readonly reasons: readonly string[];
}

/** How many constants of each type a condition's test is tried on, besides the small ones. */
const CONSTANTS = 2000;

export function judgeRule(rule: Rule, plan: Plan): Judgement {
  const values = examine(ruleSubject(rule), plan);
  if (values.kind !== 'proved' && values.kind !== 'open') return explain(rule, values);
  // Most exact rules make no claim of this kind, which counts as empty.
  const specials = examine(specialsSubject(rule), plan);
  if (specials.kind === 'refuted') return explain(rule, specials, KEEPS_SPECIALS);
  if (values.kind === 'open') return explain(rule, values);
  if (specials.kind !== 'proved' && specials.kind !== 'empty') return explain(rule, specials, KEEPS_SPECIALS);

  const trusted = Object.entries(rule.conditions ?? {}).filter(
    ([name, { isTrusted }]) => isTrusted && conditionsIn(rule).includes(name),
  );
  const lies = trusted.flatMap(([name, condition]) => findLie(rule, name, condition) ?? []);
  if (lies.length > 0) return { kind: 'false', reasons: lies };
  const reasons = trusted.map(
    ([name, { meaning }]) => `it is true if the test of ${name} passes only where ${meaning}`,
  );
  return { kind: reasons.length > 0 ? 'conditional' : 'proved', reasons };
}

const KEEPS_SPECIALS = 'a rule must keep NaNs, infinities and the signs of zeros, whatever a driver does with them';

function explain(rule: Rule, { kind, verdicts }: Finding, context?: string): Judgement {
  const worst = verdicts.filter(([, verdict]) => verdict.kind === kind);
  const types = [...new Set(worst.map(([type]) => type))].join(', ');
  const reasons = [describe(worst[0]?.[1], types), ...(context ? [context] : [])];
  const unknown = conditionsIn(rule).filter((name) =>
    rule.conditions?.[name] ? !rule.conditions[name].meaning : HINTS[name],
  );
  if (kind !== 'refuted') return { kind: 'unproved', reasons };
  if (unknown.length === 0) return { kind: 'false', reasons };
  const advice = `${unknown.join(' and ')} may rule that out, but the prover assumes only a condition that has 'means'`;
  return { kind: 'unproved', reasons: [...reasons, advice] };
}

function describe(verdict: Verdict | undefined, types: string): string {
  if (verdict?.kind === 'refuted') return `${types}: ${verdict.counterexample}`;
  if (verdict?.kind === 'unchecked') return verdict.reason;
  if (verdict?.kind === 'open') return `Z3 reached its limit at ${types}, where no trial found a counterexample`;
  return 'it never applies: no types fit its pattern, or no values meet its conditions';
}

/** The names of the conditions that the pattern has. */
function conditionsIn({ pattern }: Rule): string[] {
  const visit = (term: Term): string[] => [
    ...('tests' in term ? term.tests : []),
    ...(term.kind === 'operation' ? term.operands.flatMap(visit) : []),
  ];
  return [...new Set(visit(parseTerm(pattern, [])))];
}

/** Looks for a constant that passes a condition's test, and of which its meaning is false. */
function findLie(rule: Rule, name: string, { meaning = '', test }: OwnCondition): string | undefined {
  const analyses = { ranges: new Ranges(builder.module), origins: new Origins(builder.module) };
  const tested = [1, 2].flatMap((length) => instancesOf(rule, length)).flatMap((instance) => instance.tested);
  const types = new Set<ScalarType>(tested.filter(([one]) => one === name).map(([, type]) => type));
  for (const type of types) {
    const x = input(type, 'x');
    const after = buildTerm(builder, parseTerm(meaning, []), [x], type);
    const check = checker({ inputs: [x], conditions: [], before: constant(BOOL, true), after });
    for (const row of [...seeded([x], CONSTANTS), ...(type.bits <= 16 ? allSmall([x]) : [])]) {
      if (typeof check(row) === 'string' && test.call(analyses, constant(type, row[0]), type, 1))
        return `${typeName(type)}: ${showInputs([x], row)} passes the test of ${name}, though ${meaning} is false`;
    }
  }
  return undefined;
}
