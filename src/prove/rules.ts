/** The claims that a rule makes: one for each choice of types, built by the engine from the text that ships. */
import type { Inst } from '../ir/nodes.js';
import { OPCODES } from '../ir/opcodes/table.js';
import { type Rule, ruleText } from '../opt/rules/rule.js';
import { type Claim, everyComponent, isFloat, term, valuesIn } from './claim.js';
import { type Instance, instancesOf } from './instances.js';
import type { Subject } from './subject.js';
import { differsByTarget, onEveryTarget } from './targets.js';

/** A rule that is inexact for floats must still be exact for whatever else it matches. */
function claimOf({ variables, assumptions, before, after }: Instance, exact: boolean): Claim {
  return {
    inputs: variables,
    conditions: assumptions.map((components) => everyComponent(term(components)).inst),
    before,
    after,
    overReals: !exact && valuesIn(before).some(isFloat),
  };
}

function componentsInteract({ before, after, assumptions }: Instance): boolean {
  return valuesIn(before, after, ...assumptions).some(({ op, args }) => args.length > 0 && !OPCODES[op].componentwise);
}

/** Vectors of a component-by-component rule say no more than its scalars do, but making them checks that their types fit. */
export function ruleSubject(rule: Rule): Subject {
  const claims = (): Claim[] => {
    const scalars = instancesOf(rule);
    const pairs = instancesOf(rule, 2);
    const needsVectors = scalars.length === 0 || pairs.some(componentsInteract);
    const vectors = needsVectors ? instancesOf(rule, 'any') : [];
    return [...scalars, ...vectors].map((instance) => claimOf(instance, rule.exact));
  };
  return { name: ruleText(rule), claims };
}

/** Adding 0 turns -0 into 0, and changes nothing else. */
const withOneZero = (value: Inst): Inst => (isFloat(value) ? term(value).add(0).inst : value);

/**
 * The claims that a rule keeps NaNs, infinities and the signs of zeros, on every target. An exact rule needs them only
 * for the operations on which targets differ, since its other claims cover every bit.
 */
export function specialsSubject(rule: Rule): Subject {
  const keep = (claim: Claim): Claim => {
    const [before, after] = [claim.before, claim.after].map((side) =>
      rule.changesZeroSign ? withOneZero(side) : side,
    );
    return onEveryTarget({ ...claim, before, after, overReals: true, withSpecials: true });
  };
  const isAtRisk = ({ overReals, before, after }: Claim): boolean =>
    overReals || valuesIn(before, after).some(differsByTarget);
  const { name, claims } = ruleSubject(rule);
  return { name, claims: () => claims().filter(isAtRisk).map(keep) };
}
