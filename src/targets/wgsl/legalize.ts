/** The passes that take a program to what WGSL can express, in order. */

import { F16, type Override } from '../../ir/types.js';
import { ASSIGN_BINDINGS, PORTABLE_BINDINGS } from '../../link/assign-bindings.js';
import { CHECK_FEEDBACK } from '../../link/check-feedback.js';
import { GUARD_VARYINGS } from '../../link/guard-varyings.js';
import { LOWER_COMPARE_EXCHANGE } from '../../lower/buffers/lower-compare-exchange.js';
import { LEAVE_LOOPS_AFTER_DISCARD } from '../../lower/control/leave-loops-after-discard.js';
import { LEAVE_SSA } from '../../lower/control/leave-ssa.js';
import { LEGALIZE_EXITS } from '../../lower/control/legalize-exits.js';
import { MERGE_FENCES } from '../../lower/control/merge-fences.js';
import { makeBarriersUniform } from '../../lower/control/schedule.js';
import { RESHAPE_IMAGES } from '../../lower/images/reshape-images.js';
import { LOWER_INSTANCE_ID } from '../../lower/io/lower-instance-id.js';
import { LOWER_LAYER_INPUTS } from '../../lower/io/lower-layer-inputs.js';
import { LOWER_NOPERSPECTIVE } from '../../lower/io/lower-noperspective.js';
import { LOWER_OPENGL_BUILTINS } from '../../lower/io/lower-opengl-builtins.js';
import { FLATTEN_VARYINGS, LOWER_POINT_SPRITES } from '../../lower/io/lower-point-sprites.js';
import { SPLIT_VARYINGS } from '../../lower/io/split-varyings.js';
import { LOWER_NUMBERS } from '../../lower/numbers/lower-numbers.js';
import { SHIELD_CONSTANTS } from '../../lower/numbers/shield-constants.js';
import { hasLiteral } from '../../lower/numbers/special-floats.js';
import { LOWER_OPERATIONS } from '../../lower/operations/lower-operations.js';
import { LOWER_PUSH_CONSTANTS } from '../../lower/resources/lower-push-constants.js';
import { SPLIT_RESOURCE_ARRAYS } from '../../lower/resources/split-resource-arrays.js';
import { SUBSTITUTE_OVERRIDES } from '../../lower/resources/substitute-overrides.js';
import { optimize, optimizeLate } from '../../opt/schedule.js';
import type { Runner } from '../../pass/runner.js';
import { linkByLocation, lowerFeatures, prepare } from '../schedules.js';
import type { Context, Milestones } from '../target.js';
import { CHECK_COHERENCE } from './check-coherence.js';
import { CHECK_COMPATIBILITY } from './check-compatibility.js';
import { FIT_VARYINGS } from './passes/fit-varyings.js';
import { IMAGES_TO_BUFFERS } from './passes/images-to-buffers.js';
import { INFER_DEPTH_TEXTURES } from './passes/infer-depth-textures.js';
import { LOWER_BUFFER_LAYOUT } from './passes/lower-buffer-layout.js';
import { LOWER_BUILTINS } from './passes/lower-builtins.js';
import { LOWER_FLOAT16_BITS } from './passes/lower-float16-bits.js';
import { LOWER_IMAGE_OPERANDS } from './passes/lower-image-operands.js';
import { MERGE_COMPONENTS } from './passes/merge-components.js';
import { RELAX_FLAT_VARYINGS } from './passes/relax-flat-varyings.js';
import { REMOVE_UNUSED_INPUTS } from './passes/remove-unused-inputs.js';
import { RESTRICT_ACCESS } from './passes/restrict-access.js';
import { SHARE_DEPTH_TEXTURES } from './passes/share-depth-textures.js';

/** An `override` is a scalar of 32 bits or an `f16`, with an id of 16 bits and a default that a literal can give. */
function canDeclare({ type, specId = 0, value }: Override): boolean {
  return (type.bits === 32 || type === F16) && specId <= 0xffff && hasLiteral(value);
}

export function legalize(run: Runner, context: Context, { noteInterface, check }: Milestones): void {
  // The first passes depend on what the author wrote, so they run before the optimizer changes it.
  run(CHECK_FEEDBACK, { hint: 'write it to a buffer in a compute shader' });
  run(SUBSTITUTE_OVERRIDES, { specialization: context.capabilities.specialization, canDeclare });
  run(SPLIT_RESOURCE_ARRAYS, context.capabilities);
  prepare(run, context);
  if (context.pointSprites) {
    // Sprites give the instance index another meaning, so the code must read no other number of its instance.
    run(LOWER_INSTANCE_ID, { countsFrom: 'base', baseInstance: context.baseInstance });
    run(LOWER_POINT_SPRITES, context);
  }
  optimize(run, context);

  lowerFeatures(run, context);
  // Textures and samplers are apart by now, and each gets the type that its uses call for.
  run(INFER_DEPTH_TEXTURES);
  run(SHARE_DEPTH_TEXTURES);
  // Built-ins that become varyings need locations too.
  run(LOWER_BUILTINS);
  run(LOWER_OPENGL_BUILTINS);
  run(LOWER_LAYER_INPUTS);
  linkByLocation(run, context);
  // Only the scalars and vectors that are left after trimming have to fit WebGPU's limit.
  run(SPLIT_VARYINGS);
  if (context.pointSprites) run(FLATTEN_VARYINGS);
  run(FIT_VARYINGS, context);
  if (context.compatibility) run(LOWER_NOPERSPECTIVE);
  run(GUARD_VARYINGS, context);
  noteInterface();

  run(ASSIGN_BINDINGS, { linking: context, limit: PORTABLE_BINDINGS });
  run(LOWER_PUSH_CONSTANTS);
  run(IMAGES_TO_BUFFERS);
  // Numbers come first, since they change the types of varyings and of what buffers hold.
  if (run(LOWER_NUMBERS, context.capabilities)) {
    run(LOWER_OPERATIONS, context.capabilities);
    run(SPLIT_VARYINGS);
  }
  // Of the attributes that share a location, only those that are read can be merged.
  run(REMOVE_UNUSED_INPUTS, { onlyIfAliased: true });
  run(MERGE_COMPONENTS);
  // Access is restricted before the layout is lowered, since a read-only buffer gets no atomics. Compare-and-exchange
  // is made weak after it, since the layout can convert only the result of a strong one.
  run(RESTRICT_ACCESS);
  run(CHECK_COHERENCE);
  run(LOWER_BUFFER_LAYOUT, {});
  run(LOWER_COMPARE_EXCHANGE);
  // Image operands are lowered after reshaping, since they depend on each image's final dimensions.
  run(RESHAPE_IMAGES, context.capabilities);
  run(LOWER_IMAGE_OPERANDS);
  run(LEAVE_LOOPS_AFTER_DISCARD);
  optimizeLate(run, context);

  // The check comes after the optimizer, so that dead code is not refused.
  run(MERGE_FENCES);
  run(REMOVE_UNUSED_INPUTS, { onlyIfAliased: false });
  check();
  if (context.compatibility) {
    run(RELAX_FLAT_VARYINGS);
    run(CHECK_COMPATIBILITY);
  }

  // The last passes give the code the shape that WGSL requires. The optimizer would undo them.
  makeBarriersUniform(run, context);
  run(LOWER_FLOAT16_BITS, {});
  run(SHIELD_CONSTANTS);
  run(LEAVE_SSA, context);
  run(LEGALIZE_EXITS);
}
