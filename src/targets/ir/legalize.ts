/** The view of the IR shows the optimized program. It lowers only the features that the caller takes away. */

import { CHECK_NEEDS } from '../../lower/check-needs.js';
import { RESHAPE_IMAGES } from '../../lower/images/reshape-images.js';
import { TRIM_VARYINGS } from '../../lower/io/trim-varyings.js';
import { LOWER_NUMBERS } from '../../lower/numbers/lower-numbers.js';
import { CHECK_SUPPORT } from '../../lower/resources/check-support.js';
import { LOWER_PUSH_CONSTANTS } from '../../lower/resources/lower-push-constants.js';
import { SPLIT_RESOURCE_ARRAYS } from '../../lower/resources/split-resource-arrays.js';
import { SUBSTITUTE_OVERRIDES } from '../../lower/resources/substitute-overrides.js';
import { applyOptions, lowerFeatures } from '../../lower/schedule.js';
import { PROPAGATE_PRECISE } from '../../opt/propagate-precise.js';
import { optimize, optimizeLate } from '../../opt/schedule.js';
import type { Runner } from '../../pass/runner.js';
import type { Context } from '../../target/context.js';

export function legalize(run: Runner, context: Context, noteInterface: () => void): void {
  if (!context.capabilities.specializedTypes) run(SUBSTITUTE_OVERRIDES, context.capabilities);
  run(SPLIT_RESOURCE_ARRAYS, context.capabilities);
  applyOptions(run, context);
  run(PROPAGATE_PRECISE, {});
  optimize(run, context);

  lowerFeatures(run, context);
  if (context.optimize) run(TRIM_VARYINGS, { keepOutputs: true });
  noteInterface();

  if (!context.capabilities.pushConstants) run(LOWER_PUSH_CONSTANTS);
  run(LOWER_NUMBERS, context);
  run(RESHAPE_IMAGES, context.capabilities);
  optimizeLate(run, context);
  run(CHECK_SUPPORT, context);
  run(CHECK_NEEDS, context);
}
