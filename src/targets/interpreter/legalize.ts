/** The interpreter runs any IR. These passes give every resource and varying a number that a caller can bind it by. */

import { ASSIGN_BINDINGS, PORTABLE_BINDINGS } from '../../link/assign-bindings.js';
import { GUARD_VARYINGS } from '../../link/guard-varyings.js';
import { RESHAPE_IMAGES } from '../../lower/images/reshape-images.js';
import { SUPPLY_VARYINGS } from '../../lower/io/supply-varyings.js';
import { LOWER_NUMBERS } from '../../lower/numbers/lower-numbers.js';
import { LOWER_OPERATIONS } from '../../lower/operations/lower-operations.js';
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
  // The lowerings above may sample images and call transcendental functions, so this is the last.
  lowerInSoftware(run, context.capabilities);
  optimizeLate(run, context);
  check();
}
