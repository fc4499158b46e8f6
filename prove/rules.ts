/** The claims that a rule makes: one for each choice of types, built by the engine from the text that ships. */
import { OPCODES } from '../src/ir/opcodes/table.js';
import { scalarOf } from '../src/ir/types.js';
import { type Rule, ruleText } from '../src/opt/rules/rule.js';
import { type Instance, instancesOf } from '../test/support/rule-instances.js';
import { type Claim, everyLane, term, valuesIn } from './claim.js';
import type { Subject } from './subject.js';

/** A rule that is inexact for floats must still be exact for whatever else it matches. */
function claimOf({ variables, assumptions, before, after }: Instance, exact: boolean): Claim {
  return {
    inputs: variables,
    conditions: assumptions.map((lanes) => everyLane(term(lanes)).inst),
    before,
    after,
    overReals: !exact && valuesIn(before).some(({ type }) => scalarOf(type).class === 'float'),
  };
}

function lanesInteract({ before, after, assumptions }: Instance): boolean {
  return valuesIn(before, after, ...assumptions).some(({ op, args }) => args.length > 0 && !OPCODES[op].lanewise);
}

/** Vectors of a lane-by-lane rule say no more than its scalars do, but making them checks that their types fit. */
export function ruleSubject(rule: Rule): Subject {
  const claims = (): Claim[] => {
    const scalars = instancesOf(rule);
    const pairs = instancesOf(rule, 2);
    const needsVectors = scalars.length === 0 || pairs.some(lanesInteract);
    const vectors = needsVectors ? [...pairs, ...instancesOf(rule, 3), ...instancesOf(rule, 4)] : [];
    return [...scalars, ...vectors].map((instance) => claimOf(instance, rule.exact));
  };
  return { name: ruleText(rule), claims };
}
