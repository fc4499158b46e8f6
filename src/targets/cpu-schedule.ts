/** The schedule that the CPU targets share. It gives every resource and varying a number that a caller can bind. */

import { ASSIGN_BINDINGS, PORTABLE_BINDINGS } from '../link/assign-bindings.js';
import { CHECK_REQUIRED_OVERRIDES } from '../link/check-required-overrides.js';
import { ALL_NATIVE, addGuards } from '../lower/guards/schedule.js';
import { RESHAPE_IMAGES } from '../lower/images/reshape-images.js';
import { SUPPLY_VARYINGS } from '../lower/io/supply-varyings.js';
import { LOWER_NUMBERS } from '../lower/numbers/lower-numbers.js';
import { LOWER_OPERATIONS } from '../lower/operations/lower-operations.js';
import { LOWER_PUSH_CONSTANTS } from '../lower/resources/lower-push-constants.js';
import { SPLIT_RESOURCE_ARRAYS } from '../lower/resources/split-resource-arrays.js';
import { SUBSTITUTE_OVERRIDES } from '../lower/resources/substitute-overrides.js';
import type { HandleStates } from '../lower/software/lower-images.js';
import { lowerInSoftware } from '../lower/software/schedule.js';
import { optimize, optimizeLate } from '../opt/schedule.js';
import type { Pass } from '../pass/pass.js';
import type { Runner } from '../pass/runner.js';
import { linkByLocation, lowerFeatures, prepare } from './schedules.js';
import type { Context, Milestones } from './target.js';

/** The passes that one target adds to the schedule. */
interface ExtraPasses {
  /** Runs before the optimizer, once arrays of resources are split. */
  readonly early?: Pass;
  /** Runs after the shared lowerings, before images and special functions become plain code. */
  readonly late?: Pass;
}

export function legalizeForCpu(run: Runner, context: Context, milestones: Milestones): void {
  lowerForCpu(run, context, milestones);
  finishForCpu(run, context);
  milestones.check();
}

/** The first part of the schedule, after which images are still images. */
export function lowerForCpu(run: Runner, context: Context, milestones: Milestones, extra: ExtraPasses = {}): void {
  run(CHECK_REQUIRED_OVERRIDES);
  if (!context.capabilities.specialization) run(SUBSTITUTE_OVERRIDES, context.capabilities);
  run(SPLIT_RESOURCE_ARRAYS, context.capabilities);
  if (extra.early) run(extra.early);
  prepare(run, context);
  optimize(run, context);
  addGuards(run, context, ALL_NATIVE);

  lowerFeatures(run, context);
  run(SUPPLY_VARYINGS);
  linkByLocation(run, context);
  milestones.noteInterface();

  run(ASSIGN_BINDINGS, { linking: context, limit: PORTABLE_BINDINGS });
  run(LOWER_PUSH_CONSTANTS);
  if (run(LOWER_NUMBERS, context.capabilities)) run(LOWER_OPERATIONS, context.capabilities);
  run(RESHAPE_IMAGES, context.capabilities);
  if (extra.late) run(extra.late);
}

/** The lowerings of the first part may sample images and call transcendental functions, so these come last. */
export function finishForCpu(run: Runner, context: Context, states?: HandleStates): void {
  lowerInSoftware(run, context.capabilities, states);
  optimizeLate(run, context);
}
