/** The runs of passes that targets share, because the options and the capabilities alone decide them. */

import { ASSIGN_LOCATIONS } from '../link/assign-locations.js';
import { CHECK_INITIALIZERS } from '../link/check-initializers.js';
import { CHECK_PROVOKING_VERTEX } from '../link/check-provoking-vertex.js';
import { DECLARE_VERTEX_OUTPUTS } from '../link/declare-vertex-outputs.js';
import { REMOVE_EXECUTION_MODES } from '../lower/control/remove-execution-modes.js';
import { SPLIT_SAMPLERS } from '../lower/images/split-samplers.js';
import { ADAPT_COORDINATES } from '../lower/io/adapt-coordinates.js';
import { APPLY_FIXED_FUNCTION } from '../lower/io/apply-fixed-function.js';
import { LOWER_DRAW_PARAMETERS } from '../lower/io/lower-draw-parameters.js';
import { LOWER_INSTANCE_ID } from '../lower/io/lower-instance-id.js';
import { LOWER_INTERPOLATION } from '../lower/io/lower-interpolation.js';
import { MAP_DEPTH_RANGE } from '../lower/io/map-depth-range.js';
import { NUMBER_SUBGROUPS } from '../lower/io/number-subgroups.js';
import { TRIM_VARYINGS } from '../lower/io/trim-varyings.js';
import { keepPreciseRoundings } from '../lower/numbers/fence-roundings.js';
import { LOWER_OPERATIONS } from '../lower/operations/lower-operations.js';
import { REMOVE_PRINTS } from '../lower/operations/remove-prints.js';
import { BUILD_DEFAULT_UNIFORM_BLOCK } from '../lower/resources/build-default-uniform-block.js';
import { LOWER_ATOMIC_COUNTERS } from '../lower/resources/lower-atomic-counters.js';
import { SCATTER_PUSH_CONSTANTS } from '../lower/resources/scatter-push-constants.js';
import { INLINE_UNIFORMS } from '../opt/inline-uniforms.js';
import { PROPAGATE_PRECISE } from '../opt/propagate-precise.js';
import type { Runner } from '../pass/runner.js';
import type { Context } from './target.js';

/**
 * Runs the passes that must precede the optimizer: it folds the caller's uniforms and OpenGL state, and obeys
 * `precise`.
 */
export function prepare(run: Runner, context: Context): void {
  run(INLINE_UNIFORMS, context);
  const { clipPlanes, twoSidedColor, drawBuffers, depthRange } = context;
  const { conventions } = context.target;
  // Each of the next three passes sees outputs as the one before leaves them, and inputs as the one after does. So the
  // planes clip the position that the source wrote, and colours are picked by the facing that the source means.
  run(APPLY_FIXED_FUNCTION, { clipPlanes, twoSidedColor, drawBuffers });
  adaptCoordinates(run, context);
  run(MAP_DEPTH_RANGE, { depthRange, targetRange: conventions?.depthRange });
  if (context.capabilities.strictFloats) run(PROPAGATE_PRECISE, {});
  else keepPreciseRoundings(run);
}

export function adaptCoordinates(run: Runner, { flipY, target: { conventions } }: Context): void {
  const rowsAlongY = conventions !== undefined && !conventions.rowsAgainstY;
  run(ADAPT_COORDINATES, { flipY, upperLeftOrigin: conventions?.origin !== 'lower-left', rowsAlongY });
}

/**
 * Lowers the features that the device lacks. Several of them add resources, so it comes before bindings are assigned.
 */
export function lowerFeatures(run: Runner, context: Context, instancesFrom: 'base' | 'zero' = 'base'): void {
  const has = context.capabilities;
  const { conventions, frontEnd } = context.target;
  const provokingVertex = context.target.provokingVertex
    ? context.target.provokingVertex(context)
    : conventions?.provokingVertex;
  if (!has.uniformInitializers) run(CHECK_INITIALIZERS);
  if (provokingVertex) run(CHECK_PROVOKING_VERTEX, { provokingVertex });
  run(REMOVE_EXECUTION_MODES, has);
  if (!has.debugPrint) run(REMOVE_PRINTS);
  run(LOWER_OPERATIONS, has);
  // The instance id may read the base instance, so it is lowered before the draw parameters.
  if (!has.drawParameters) run(LOWER_INSTANCE_ID, { countsFrom: instancesFrom, baseInstance: context.baseInstance });
  // The next two passes make loose uniforms, which the default uniform block then takes in.
  if (!has.drawParameters) run(LOWER_DRAW_PARAMETERS, has);
  if (!has.pushConstants && has.looseUniforms) run(SCATTER_PUSH_CONSTANTS);
  if (!has.looseUniforms) run(BUILD_DEFAULT_UNIFORM_BLOCK);
  // Counters become a storage buffer, and numbering takes subgroup operations. A target without those refuses both.
  if (!has.atomicCounters && has.storageResources) run(LOWER_ATOMIC_COUNTERS);
  if (!has.combinedSamplers) run(SPLIT_SAMPLERS);
  if (!has.interpolationFunctions) run(LOWER_INTERPOLATION, { byExtension: false });
  if (!has.subgroupIds && has.subgroups) run(NUMBER_SUBGROUPS, { undefinedMemory: frontEnd?.leavesMemoryUndefined });
}

/** Links the stages for a target that matches varyings by location. */
export function linkByLocation(run: Runner, context: Context): void {
  run(DECLARE_VERTEX_OUTPUTS, context);
  run(ASSIGN_LOCATIONS, context);
  // Trimming comes after locations are assigned, so that they do not depend on what the optimizer finds unused.
  if (context.optimize) run(TRIM_VARYINGS, { keepOutputs: false });
}
