/** The view of the IR shows the optimized program. It lowers only the features that the caller takes away. */

import { ALL_NATIVE, addGuards } from '../../lower/guards/schedule.js';
import { RESHAPE_IMAGES } from '../../lower/images/reshape-images.js';
import { TRIM_VARYINGS } from '../../lower/io/trim-varyings.js';
import { LOWER_NUMBERS } from '../../lower/numbers/lower-numbers.js';
import { LOWER_OPERATIONS } from '../../lower/operations/lower-operations.js';
import { LOWER_PUSH_CONSTANTS } from '../../lower/resources/lower-push-constants.js';
import { SPLIT_RESOURCE_ARRAYS } from '../../lower/resources/split-resource-arrays.js';
import { SUBSTITUTE_OVERRIDES } from '../../lower/resources/substitute-overrides.js';
import { optimize, optimizeLate } from '../../opt/schedule.js';
import type { Runner } from '../../pass/runner.js';
import { lowerFeatures, prepare } from '../schedules.js';
import type { Context, Milestones } from '../target.js';
import { STATE_PRECISION } from './passes/state-precision.js';

export function legalize(run: Runner, context: Context, { noteInterface, check }: Milestones): void {
  if (!context.capabilities.specialization) run(SUBSTITUTE_OVERRIDES, context.capabilities);
  run(SPLIT_RESOURCE_ARRAYS, { ...context.capabilities, keepsNested: true });
  run(STATE_PRECISION);
  prepare(run, context);
  optimize(run, context);
  addGuards(run, context, ALL_NATIVE);

  lowerFeatures(run, context);
  if (context.optimize) run(TRIM_VARYINGS, { keepOutputs: true });
  noteInterface();

  if (!context.capabilities.pushConstants) run(LOWER_PUSH_CONSTANTS);
  if (run(LOWER_NUMBERS, context.capabilities)) run(LOWER_OPERATIONS, context.capabilities);
  run(RESHAPE_IMAGES, context.capabilities);
  optimizeLate(run, context);
  check();
}
