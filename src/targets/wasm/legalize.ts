/** The passes that leave the WebAssembly emitter only 32-bit numbers in plain buffers, and few operations on them. */

import { ASSIGN_BINDINGS, PORTABLE_BINDINGS } from '../../link/assign-bindings.js';
import { GUARD_VARYINGS } from '../../link/guard-varyings.js';
import { linkByLocation } from '../../link/schedule.js';
import { CHECK_NEEDS } from '../../lower/check-needs.js';
import { LEAVE_LOOPS_AFTER_DISCARD } from '../../lower/control/leave-loops-after-discard.js';
import { RESHAPE_IMAGES } from '../../lower/images/reshape-images.js';
import { SUPPLY_VARYINGS } from '../../lower/io/supply-varyings.js';
import { LOWER_NUMBERS } from '../../lower/numbers/lower-numbers.js';
import { CHECK_SUPPORT } from '../../lower/resources/check-support.js';
import { INLINE_RESOURCE_ARGUMENTS } from '../../lower/resources/inline-resource-arguments.js';
import { LOWER_PUSH_CONSTANTS } from '../../lower/resources/lower-push-constants.js';
import { SPLIT_RESOURCE_ARRAYS } from '../../lower/resources/split-resource-arrays.js';
import { SUBSTITUTE_OVERRIDES } from '../../lower/resources/substitute-overrides.js';
import { applyOptions, lowerFeatures } from '../../lower/schedule.js';
import { LOWER_IN_SOFTWARE } from '../../lower/software/index.js';
import { PROPAGATE_PRECISE } from '../../opt/propagate-precise.js';
import { optimize, optimizeLate } from '../../opt/schedule.js';
import type { Runner } from '../../pass/runner.js';
import type { Context } from '../../target/context.js';

export function legalize(run: Runner, context: Context, noteInterface: () => void): void {
  if (!context.capabilities.specializedTypes) run(SUBSTITUTE_OVERRIDES, context.capabilities);
  run(SPLIT_RESOURCE_ARRAYS, context.capabilities);
  run(INLINE_RESOURCE_ARGUMENTS);
  applyOptions(run, context);
  run(PROPAGATE_PRECISE, {});
  optimize(run, context);

  lowerFeatures(run, context);
  run(SUPPLY_VARYINGS);
  linkByLocation(run, context);
  run(GUARD_VARYINGS, context);
  noteInterface();

  run(ASSIGN_BINDINGS, { linking: context, limit: PORTABLE_BINDINGS });
  run(LOWER_PUSH_CONSTANTS);
  run(LOWER_NUMBERS, context);
  run(RESHAPE_IMAGES, context.capabilities);
  run(LEAVE_LOOPS_AFTER_DISCARD);
  // The lowerings above may sample images and call transcendental functions, so this is the last.
  run(LOWER_IN_SOFTWARE, context);
  optimizeLate(run, context);
  run(CHECK_SUPPORT, context);
  run(CHECK_NEEDS, context);
}
