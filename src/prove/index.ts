/** The prover, as `tepui prove` uses it. `docs/internals/proofs.md` says what a proof shows. */
import type { Rule } from '../opt/rules/rule.js';
import { type Judgement, judgeRule } from './judge-rule.js';
import { loadSolver } from './smt/node-solver.js';
import { FULL } from './subject.js';

/** Starts Z3, and returns a function that judges a rule. `effort` scales the limit that the built-in rules get. */
export async function startProver(effort: number): Promise<(rule: Rule) => Judgement> {
  await loadSolver();
  return (rule) => judgeRule(rule, { ...FULL, limit: FULL.limit * effort });
}
