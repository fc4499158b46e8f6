/** The order of the passes that link the stages of a target whose varyings are matched by location. */

import { TRIM_VARYINGS } from '../lower/io/trim-varyings.js';
import type { Runner } from '../pass/runner.js';
import type { Context } from '../target/context.js';
import { ASSIGN_LOCATIONS } from './assign-locations.js';
import { DECLARE_VERTEX_OUTPUTS } from './declare-vertex-outputs.js';

export function linkByLocation(run: Runner, context: Context): void {
  run(DECLARE_VERTEX_OUTPUTS, context);
  run(ASSIGN_LOCATIONS, context);
  // Trimming comes after locations are assigned, so that they do not depend on what the optimizer finds unused.
  if (context.optimize) run(TRIM_VARYINGS, { keepOutputs: false });
}
