/** The passes that leave the WebAssembly emitter only 32-bit numbers in plain buffers, and few operations on them. */

import { ASSIGN_BINDINGS, PORTABLE_BINDINGS } from '../../link/assign-bindings.js';
import { GUARD_VARYINGS } from '../../link/guard-varyings.js';
import { INLINE_BARRIERS } from '../../lower/control/inline-barriers.js';
import { LEAVE_LOOPS_AFTER_DISCARD } from '../../lower/control/leave-loops-after-discard.js';
import { RESHAPE_IMAGES } from '../../lower/images/reshape-images.js';
import { SUPPLY_VARYINGS } from '../../lower/io/supply-varyings.js';
import { LOWER_NUMBERS } from '../../lower/numbers/lower-numbers.js';
import { LOWER_OPERATIONS } from '../../lower/operations/lower-operations.js';
import { INLINE_RESOURCE_ARGUMENTS } from '../../lower/resources/inline-resource-arguments.js';
import { LOWER_PUSH_CONSTANTS } from '../../lower/resources/lower-push-constants.js';
import { SPLIT_RESOURCE_ARRAYS } from '../../lower/resources/split-resource-arrays.js';
import { SUBSTITUTE_OVERRIDES } from '../../lower/resources/substitute-overrides.js';
import { lowerInSoftware } from '../../lower/software/schedule.js';
import { optimize, optimizeLate } from '../../opt/schedule.js';
import type { Runner } from '../../pass/runner.js';
import { linkByLocation, lowerFeatures, prepare } from '../schedules.js';
import type { Context, Milestones } from '../target.js';

export function legalize(run: Runner, context: Context, { noteInterface, check }: Milestones): void {
  if (!context.capabilities.specialization) run(SUBSTITUTE_OVERRIDES, context.capabilities);
  run(SPLIT_RESOURCE_ARRAYS, context.capabilities);
  run(INLINE_RESOURCE_ARGUMENTS);
  prepare(run, context);
  optimize(run, context);

  lowerFeatures(run, context);
  run(SUPPLY_VARYINGS);
  linkByLocation(run, context);
  run(GUARD_VARYINGS, context);
  noteInterface();

  run(ASSIGN_BINDINGS, { linking: context, limit: PORTABLE_BINDINGS });
  run(LOWER_PUSH_CONSTANTS);
  if (run(LOWER_NUMBERS, context.capabilities)) run(LOWER_OPERATIONS, context.capabilities);
  run(RESHAPE_IMAGES, context.capabilities);
  run(LEAVE_LOOPS_AFTER_DISCARD);
  // The lowerings above may sample images and call transcendental functions, so this is the last.
  lowerInSoftware(run, context.capabilities);
  optimizeLate(run, context);
  check();
  // A kernel suspends its invocations at a barrier, which it can do only in the entry point.
  run(INLINE_BARRIERS);
}
