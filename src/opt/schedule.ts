/** The order of the optimizer's passes. A target's `legalize` calls these before and after its lowerings. */

import type { Runner } from '../pass/runner.js';
import type { Context } from '../target/context.js';
import { ELIMINATE_DEAD_CODE } from './eliminate-dead-code.js';
import { INLINE_FUNCTIONS } from './inline-functions.js';
import { LOCALIZE_GLOBALS } from './localize-globals.js';
import { MERGE_IFS } from './merge-ifs.js';
import { MOVE_CODE } from './move-code.js';
import { PROMOTE_VARIABLES } from './promote-variables.js';
import { SCALARIZE } from './scalarize.js';
import { SIMPLIFY, SIMPLIFY_LATE } from './simplify.js';
import { SPLIT_AGGREGATES } from './split-aggregates.js';
import { TRIM_PARAMETERS } from './trim-parameters.js';
import { UNROLL_LOOPS } from './unroll-loops.js';

/** An unrolled loop may let the one around it be counted, or make it worth unrolling. */
const DEEPEST_UNROLLING = 3;

export function optimize(run: Runner, context: Context): void {
  if (!context.optimize) return;
  buildSsa(run, context);
  cleanUp(run, context);
  run.perModule((run) => unroll(run, context));
  run(TRIM_PARAMETERS);
  run(MERGE_IFS, context);
}

/** Lowerings emit simple code, and leave the tidying to this. */
export function optimizeLate(run: Runner, context: Context): void {
  if (context.optimize) buildSsa(run, context);
  run(SCALARIZE, context);
  if (!context.optimize) return;
  run(SIMPLIFY_LATE, context);
  run(ELIMINATE_DEAD_CODE, context);
  run(MOVE_CODE, context);
}

function buildSsa(run: Runner, context: Context): void {
  run(INLINE_FUNCTIONS, context);
  run(LOCALIZE_GLOBALS);
  run(SPLIT_AGGREGATES);
  run(PROMOTE_VARIABLES);
}

function cleanUp(run: Runner, context: Context): void {
  run(SIMPLIFY, context);
  run(ELIMINATE_DEAD_CODE, context);
}

function unroll(run: Runner, context: Context): void {
  for (let depth = 0; depth < DEEPEST_UNROLLING && run(UNROLL_LOOPS, context); depth++) {
    cleanUp(run, context);
    run(SPLIT_AGGREGATES);
    if (run(PROMOTE_VARIABLES)) cleanUp(run, context);
  }
}
