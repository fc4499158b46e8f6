/**
 * The schedule for a module that follows WebGPU's rules already. Its interface is final and WGSL can express all that
 * it does, so there is nothing to link, assign, guard or emulate.
 */

import { CHECK_INTRINSICS } from '../../../features/check-intrinsics.js';
import { CHECK_SPECIALIZATION } from '../../../link/check-specialization.js';
import { SELECT_EXPORTS } from '../../../link/select-exports.js';
import { LEAVE_SSA } from '../../../lower/control/leave-ssa.js';
import { LEGALIZE_EXITS } from '../../../lower/control/legalize-exits.js';
import { SHIELD_CONSTANTS } from '../../../lower/numbers/shield-constants.js';
import { LOWER_OPERATIONS } from '../../../lower/operations/lower-operations.js';
import { INLINE_UNIFORMS } from '../../../opt/inline-uniforms.js';
import { optimize, optimizeLate } from '../../../opt/schedule.js';
import type { Runner } from '../../../pass/runner.js';
import type { Context } from '../../target.js';
import { NAME_EXPORTS } from '../../text/name-exports.js';
import { CHECK_COMPATIBILITY } from '../check-compatibility.js';
import { WGSL_INTRINSICS } from '../emit/operations.js';
import { WGSL } from '../features.js';
import { GATHER_OUTPUTS } from '../passes/gather-outputs.js';
import { KEEP_STATIC_USE } from '../passes/keep-static-use.js';
import { LOWER_FLOAT16_BITS } from '../passes/lower-float16-bits.js';

/** WGSL's `quantizeToF16` may keep subnormals, which is too weak for SPIR-V's, but is what this source asked for. */
const NATIVE = { ...WGSL, quantizeToF16: true };

export function legalizeModule(run: Runner, context: Context): void {
  if (context.exports) {
    run(SELECT_EXPORTS, context);
    run(NAME_EXPORTS, { hasOverloads: false, isReserved: () => false });
  }
  run(CHECK_SPECIALIZATION, context);
  run(INLINE_UNIFORMS, context);
  optimize(run, context);
  // Only a user's passes and rules can have brought in an operation that WGSL lacks.
  run(LOWER_OPERATIONS, NATIVE);
  optimizeLate(run, context);

  // The optimizer would undo the rest.
  run(KEEP_STATIC_USE);
  if (context.compatibility) run(CHECK_COMPATIBILITY);
  run(LOWER_FLOAT16_BITS, { keepsBitcasts: true });
  run(SHIELD_CONSTANTS);
  if (context.optimize && !context.minify) run(GATHER_OUTPUTS);
  run(LEAVE_SSA, context);
  run(LEGALIZE_EXITS);
  run(CHECK_INTRINSICS, WGSL_INTRINSICS);
}
