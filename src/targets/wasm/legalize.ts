/** The passes that leave the WebAssembly emitter only 32-bit numbers in plain buffers, and few operations on them. */

import { INLINE_BARRIERS } from '../../lower/control/inline-barriers.js';
import { LEAVE_LOOPS_AFTER_DISCARD } from '../../lower/control/leave-loops-after-discard.js';
import { INLINE_RESOURCE_ARGUMENTS } from '../../lower/resources/inline-resource-arguments.js';
import type { Runner } from '../../pass/runner.js';
import { legalizeForCpu } from '../cpu-schedule.js';
import type { Context, Milestones } from '../target.js';

export function legalize(run: Runner, context: Context, milestones: Milestones): void {
  legalizeForCpu(run, context, milestones, { early: INLINE_RESOURCE_ARGUMENTS, late: LEAVE_LOOPS_AFTER_DISCARD });
  // A kernel suspends its invocations at a barrier, which it can do only in the entry point.
  run(INLINE_BARRIERS);
}
