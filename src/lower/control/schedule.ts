/** Schedules for the control-flow lowerings that take several passes. */
import { isUnstructured } from '../../analysis/structured-jumps.js';
import { Uniformity } from '../../analysis/uniformity.js';
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { someInst } from '../../ir/walk.js';
import { ELIMINATE_DEAD_CODE } from '../../opt/eliminate-dead-code.js';
import { INLINE_ALL_CALLS } from '../../opt/inline-functions.js';
import { PROMOTE_VARIABLES } from '../../opt/promote-variables.js';
import { buildSsa, cleanUp, type OptimizerOptions } from '../../opt/schedule.js';
import type { Runner } from '../../pass/runner.js';
import { findSpine, hasUnprovenBarrier } from './barriers.js';
import { DEFER_RETURNS } from './defer-returns.js';
import { DEMOTE_MERGED_VALUES } from './demote-merged-values.js';
import { LEAVE_SSA } from './leave-ssa.js';
import { LEGALIZE_EXITS } from './legalize-exits.js';
import { MASK_INVOCATIONS } from './mask-invocations.js';
import { PROVE_BARRIER_UNIFORMITY } from './prove-barrier-uniformity.js';
import { PRUNE_MERGED_VALUES } from './prune-merged-values.js';

/**
 * Puts every barrier in control flow that a static analysis can prove uniform, whereas GLSL only requires uniformity at
 * run time. Masking works on any code but costs the most, so it handles only what the other two passes leave.
 */
export function makeBarriersUniform(run: Runner, options: OptimizerOptions): void {
  // The uniformity analysis follows SSA values only, so these passes run even if the optimizer is off.
  const tidy = (run: Runner): void => {
    buildSsa(run);
    cleanUp(run, options);
  };
  run.perModule(
    (run) => {
      if (run(INLINE_ALL_CALLS) || !options.optimize) tidy(run);
      if (run(DEFER_RETURNS)) tidy(run);
      run(PROVE_BARRIER_UNIFORMITY);
      run.perModule((run, spine) => {
        run(LEAVE_SSA, {});
        run(MASK_INVOCATIONS, { spine });
        tidy(run);
      }, findDivergentSpine);
    },
    (module) => !module.isLibrary && module.stage === 'compute' && hasUnprovenBarrier(module),
  );
}

function findDivergentSpine(module: Module): Set<Inst> | false {
  const spine = findSpine(module, Uniformity.of(module));
  return spine.size > 0 && spine;
}

/** Legalizes exits for a target that can express results and loop parameters, for example as phis. */
export function legalizeExitsInSsa(run: Runner, options: OptimizerOptions): void {
  const hasUnstructuredJump = ({ functions }: Module): boolean =>
    functions.some(({ body }) => someInst(body, isUnstructured));
  run.perModule((run) => {
    run(DEMOTE_MERGED_VALUES);
    run(LEGALIZE_EXITS);
    if (!options.optimize) return;
    run(PROMOTE_VARIABLES);
    run(PRUNE_MERGED_VALUES);
    run(ELIMINATE_DEAD_CODE, options);
  }, hasUnstructuredJump);
}
