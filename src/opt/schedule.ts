/** The order of the optimizer's passes. A target's `legalize` calls these schedules before and after its lowerings. */

import type { Runner } from '../pass/runner.js';
import { type DeadCodeOptions, ELIMINATE_DEAD_CODE } from './eliminate-dead-code.js';
import { INLINE_FUNCTIONS, type InlineOptions } from './inline-functions.js';
import { LOCALIZE_GLOBALS } from './localize-globals.js';
import { MERGE_IFS } from './merge-ifs.js';
import { MOVE_CODE } from './move-code.js';
import { PROMOTE_VARIABLES } from './promote-variables.js';
import { EARLY_FOREST, LATE_FOREST } from './rules/index.js';
import type { RuleOptions } from './rules/rule.js';
import type { Forest } from './rules/tree.js';
import { SCALARIZE } from './scalarize.js';
import { SIMPLIFY, SIMPLIFY_LATE, type SimplifyOptions } from './simplify.js';
import { SPLIT_AGGREGATES } from './split-aggregates.js';
import { TRIM_PARAMETERS } from './trim-parameters.js';
import { UNROLL_LOOPS } from './unroll-loops.js';

export interface OptimizerOptions extends RuleOptions, InlineOptions, DeadCodeOptions {
  readonly optimize: boolean;
  /** Splits operations on vectors into operations on scalars, even without `optimize`. */
  readonly scalarize?: boolean;
  /** A user's rules. They apply only before the lowerings, so they may create operations that the target lacks. */
  readonly userRules?: Forest;
  /** Called at the end of `optimize`, which is where a user's passes may run. */
  readonly onOptimized?: () => void;
}

/** An unrolled loop may let the one around it be counted, or make it worth unrolling. */
const MAX_UNROLL_ROUNDS = 3;

export function optimize(run: Runner, options: OptimizerOptions): void {
  const { userRules } = options;
  if (options.optimize) {
    const rules = earlyRules(options);
    run(INLINE_FUNCTIONS, options);
    buildSsa(run);
    cleanUp(run, options, rules);
    run.perModule((run) => unroll(run, options, rules));
    run(TRIM_PARAMETERS);
    run(MERGE_IFS, options.costs);
  } else if (userRules) run(SIMPLIFY, withRules(options, [userRules], false));
  options.onOptimized?.();
}

/** The rules for a sweep before the lowerings, of which a user's come first. */
export function earlyRules({ userRules }: OptimizerOptions): Forest[] {
  return userRules ? [userRules, EARLY_FOREST] : [EARLY_FOREST];
}

/** Optimizes after the lowerings, which emit simple code and rely on this to tidy it. */
export function optimizeLate(run: Runner, options: OptimizerOptions): void {
  if (options.optimize) {
    run(INLINE_FUNCTIONS, options);
    buildSsa(run);
  }
  if (options.scalarize) run(SCALARIZE);
  if (!options.optimize) return;
  run(SIMPLIFY_LATE, withRules(options, [EARLY_FOREST, LATE_FOREST], !options.scalarize));
  run(ELIMINATE_DEAD_CODE, options);
  run(MOVE_CODE, options.costs);
}

/** Promotes as many variables as possible to SSA values. */
export function buildSsa(run: Runner): void {
  run(LOCALIZE_GLOBALS);
  run(SPLIT_AGGREGATES);
  run(PROMOTE_VARIABLES);
}

export function cleanUp(run: Runner, options: OptimizerOptions, rules = [EARLY_FOREST]): void {
  run(SIMPLIFY, withRules(options, rules, false));
  run(ELIMINATE_DEAD_CODE, options);
}

export function withRules(options: RuleOptions, rules: readonly Forest[], vectorize: boolean): SimplifyOptions {
  const { capabilities, costs, exactFloat, onRule } = options;
  return { capabilities, costs, exactFloat, onRule, rules, vectorize };
}

function unroll(run: Runner, options: OptimizerOptions, rules: Forest[]): void {
  for (let depth = 0; depth < MAX_UNROLL_ROUNDS && run(UNROLL_LOOPS, options.costs); depth++) {
    cleanUp(run, options, rules);
    run(SPLIT_AGGREGATES);
    if (run(PROMOTE_VARIABLES)) cleanUp(run, options, rules);
  }
}
