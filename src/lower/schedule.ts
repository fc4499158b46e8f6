/** Runs of lowerings that every target calls, because the options and the capabilities alone decide them. */

import { CHECK_INITIALIZERS } from '../link/check-initializers.js';
import { CHECK_PROVOKING_VERTEX } from '../link/check-provoking-vertex.js';
import { INLINE_UNIFORMS } from '../opt/inline-uniforms.js';
import type { Runner } from '../pass/runner.js';
import type { Context } from '../target/context.js';
import { REMOVE_EXECUTION_MODES } from './control/remove-execution-modes.js';
import { SPLIT_SAMPLERS } from './images/split-samplers.js';
import { ADAPT_COORDINATES } from './io/adapt-coordinates.js';
import { APPLY_FIXED_FUNCTION } from './io/apply-fixed-function.js';
import { LOWER_DRAW_PARAMETERS } from './io/lower-draw-parameters.js';
import { LOWER_INSTANCE_ID } from './io/lower-instance-id.js';
import { LOWER_INTERPOLATION } from './io/lower-interpolation.js';
import { MAP_DEPTH_RANGE } from './io/map-depth-range.js';
import { NUMBER_SUBGROUPS } from './io/number-subgroups.js';
import { LOWER_OPERATIONS } from './operations/lower-operations.js';
import { REMOVE_PRINTS } from './operations/remove-prints.js';
import { BUILD_DEFAULT_UNIFORM_BLOCK } from './resources/build-default-uniform-block.js';
import { LOWER_ATOMIC_COUNTERS } from './resources/lower-atomic-counters.js';
import { SCATTER_PUSH_CONSTANTS } from './resources/scatter-push-constants.js';

/** Compiles the caller's fixed uniforms and OpenGL state into the code. It comes before the optimizer, which folds them. */
export function applyOptions(run: Runner, context: Context): void {
  run(INLINE_UNIFORMS, context);
  const { clipPlanes, twoSidedColor, drawBuffers, flipY, depthRange, capabilities } = context;
  // Each of these sees outputs as the one before leaves them, and inputs as the one after does. So the planes clip the
  // position that the source wrote, and the colours are picked by the facing that the source means.
  run(APPLY_FIXED_FUNCTION, { clipPlanes, twoSidedColor, drawBuffers });
  run(ADAPT_COORDINATES, { flipY, upperLeftOrigin: capabilities.upperLeftOrigin });
  run(MAP_DEPTH_RANGE, { depthRange, capabilities });
}

/** Lowers the features that the device lacks. Several of them add resources, so it comes before bindings are assigned. */
export function lowerFeatures(run: Runner, context: Context, instancesFrom: 'base' | 'zero' = 'base'): void {
  const has = context.capabilities;
  if (!has.uniformInitializers) run(CHECK_INITIALIZERS);
  run(CHECK_PROVOKING_VERTEX, has);
  run(REMOVE_EXECUTION_MODES, has);
  if (!has.debugPrint) run(REMOVE_PRINTS, context);
  run(LOWER_OPERATIONS, context);
  // This may read the base instance, which is one of the parameters of a draw.
  if (!has.drawParameters) run(LOWER_INSTANCE_ID, { countsFrom: instancesFrom, baseInstance: context.baseInstance });
  // These two make loose uniforms, which the default uniform block then takes in.
  if (!has.drawParameters) run(LOWER_DRAW_PARAMETERS, has);
  if (!has.pushConstants && has.looseUniforms) run(SCATTER_PUSH_CONSTANTS);
  if (!has.looseUniforms) run(BUILD_DEFAULT_UNIFORM_BLOCK);
  if (!has.atomicCounters) run(LOWER_ATOMIC_COUNTERS);
  if (!has.combinedSamplers) run(SPLIT_SAMPLERS);
  if (!has.interpolationFunctions) run(LOWER_INTERPOLATION, { byExtension: false });
  if (!has.subgroupIds) run(NUMBER_SUBGROUPS);
}
