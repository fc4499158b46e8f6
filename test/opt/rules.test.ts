/** Every rule, at every type that it fits, against the opcode table on edge values. `npm run prove` does the rest. */
import { describe, expect, it } from 'vitest';
import type { Inst } from '../../src/ir/nodes.js';
import { BOOL, F16, F32, I8, I32, I64, U8, U32, U64 } from '../../src/ir/types.js';
import { everyScalar, type Scalar, type Value } from '../../src/ir/values.js';
import { RULES } from '../../src/opt/rules/index.js';
import { inexact, type Rule, rule, ruleText } from '../../src/opt/rules/rule.js';
import { type Instance, instancesOf } from '../../src/prove/instances.js';
import { picker, REALS, run, sample, scalarsOf } from '../support/expressions.js';

/** What is wrong on some inputs, or whether the rule applied to them. */
function trial(
  { before, assumptions, after }: Instance,
  exact: boolean,
  inputs: Map<Inst, Value | undefined>,
): string | boolean {
  const shown = [...inputs.values()];
  if (!assumptions.every((assumption) => everyScalar(run(assumption, inputs) ?? false, Boolean))) return false;
  const [expected, actual] = [run(before, inputs), run(after, inputs)];
  if (expected === undefined || (!exact && !everyScalar(expected, (x) => Number.isFinite(Number(x))))) return false;
  const agrees = (x: Scalar, i: number, wanted = scalarsOf(expected)[i]): boolean =>
    exact ? Object.is(x, wanted) : Math.abs(Number(x) - Number(wanted)) <= 1e-5 * (1 + Math.abs(Number(x)));
  if (actual !== undefined && scalarsOf(actual).every((x, i) => agrees(x, i))) return true;
  return `${shown.join('; ')}: ${actual}, not ${expected}`;
}

function counterexample(tested: Rule): string | undefined {
  const pick = picker(1);
  const floats = tested.exact ? undefined : REALS;
  const instances = [
    ...instancesOf(tested, 1, [BOOL, I8, U8, I32, U32, I64, U64, F16, F32]),
    ...instancesOf(tested, 3, [BOOL, I32, U32, F32]),
  ];
  let applied = 0;
  // A rule with narrow conditions is given more trials, until some have met them.
  for (let round = 0; round < 40 || (applied < 20 && round < 20000); round++) {
    for (const instance of instances) {
      const inputs = new Map(instance.variables.map((each) => [each, sample(each.type, pick, floats)]));
      const outcome = trial(instance, tested.exact, inputs);
      if (typeof outcome === 'string') return outcome;
      applied += Number(outcome);
    }
  }
  return applied > 0 ? undefined : 'it never applies';
}

describe('rules', () => {
  it.each(RULES.map((each) => [ruleText(each), each] as const))('%s', (_, tested) => {
    expect(counterexample(tested)).toBeUndefined();
  });

  it.each([
    rule('(add a 0)', 'a'),
    rule('(not (lt a b))', '(ge a b)'),
    rule('(rem a:isInt #b:isPositivePowerOfTwo)', '(and a (sub b 1))'),
    rule('(min a:isInt b)', 'a', '(ne a b)'),
    inexact('(pow a 2.0)', '(add a a)'),
  ])('refutes the false $pattern => $replacement', (planted) => {
    expect(counterexample(planted)).toMatch(/, not /);
  });
});
