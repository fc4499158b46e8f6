/** The whole outline of a compilation, for a target that has no reason to order the shared passes differently. */

import { ASSIGN_BINDINGS } from '../link/assign-bindings.js';
import { CHECK_REQUIRED_OVERRIDES } from '../link/check-required-overrides.js';
import { addGuards } from '../lower/guards/schedule.js';
import { RESHAPE_IMAGES } from '../lower/images/reshape-images.js';
import { LOWER_NUMBERS } from '../lower/numbers/lower-numbers.js';
import { LOWER_OPERATIONS } from '../lower/operations/lower-operations.js';
import { LOWER_PUSH_CONSTANTS } from '../lower/resources/lower-push-constants.js';
import { SPLIT_RESOURCE_ARRAYS } from '../lower/resources/split-resource-arrays.js';
import { SUBSTITUTE_OVERRIDES } from '../lower/resources/substitute-overrides.js';
import { LOWER_SPECIAL_FUNCTIONS } from '../lower/software/lower-special-functions.js';
import { optimize, optimizeLate } from '../opt/schedule.js';
import type { Runner } from '../pass/runner.js';
import { linkByLocation, lowerFeatures, prepare } from './schedules.js';
import type { Context, Milestones } from './target.js';

/** Optimizes, links, and lowers whatever the capabilities lack. What has no lowering is reported at the end. */
export function lowerToCapabilities(run: Runner, context: Context, milestones: Milestones | undefined): void {
  const has = context.capabilities;
  if (!has.specialization) run(CHECK_REQUIRED_OVERRIDES);
  if (!has.specialization) run(SUBSTITUTE_OVERRIDES, has);
  run(SPLIT_RESOURCE_ARRAYS, has);
  prepare(run, context);
  optimize(run, context);
  addGuards(run, context);

  lowerFeatures(run, context);
  linkByLocation(run, context);
  milestones?.noteInterface();

  run(ASSIGN_BINDINGS, { linking: context, aliasing: true });
  if (!has.pushConstants) run(LOWER_PUSH_CONSTANTS);
  // Both of these lowerings build operations that the target may lack too.
  const hadNumbers = run(LOWER_NUMBERS, has);
  if (run(LOWER_SPECIAL_FUNCTIONS, has) || hadNumbers) run(LOWER_OPERATIONS, has);
  run(RESHAPE_IMAGES, has);
  optimizeLate(run, context);
  milestones?.check();
}
