/** The passes that take a program to what GLSL ES 3.00 can express, in order. */

import { ASSIGN_BINDINGS } from '../../link/assign-bindings.js';
import { ASSIGN_COLOR_LOCATIONS } from '../../link/assign-locations.js';
import { CHECK_FEEDBACK } from '../../link/check-feedback.js';
import { CHECK_REQUIRED_OVERRIDES } from '../../link/check-required-overrides.js';
import { DEFER_DEMOTION } from '../../lower/control/defer-demotion.js';
import { LEAVE_SSA } from '../../lower/control/leave-ssa.js';
import { LEGALIZE_EXITS } from '../../lower/control/legalize-exits.js';
import { addGuards } from '../../lower/guards/schedule.js';
import { COMBINE_PARAMETERS } from '../../lower/images/combine-parameters.js';
import { COMBINE_SAMPLERS } from '../../lower/images/combine-samplers.js';
import { LOWER_GATHERS } from '../../lower/images/lower-gathers.js';
import { RESHAPE_IMAGES } from '../../lower/images/reshape-images.js';
import { LOWER_INTERPOLATION } from '../../lower/io/lower-interpolation.js';
import { LOWER_LAYER_INPUTS } from '../../lower/io/lower-layer-inputs.js';
import { LOWER_OPENGL_BUILTINS } from '../../lower/io/lower-opengl-builtins.js';
import { TRIM_VARYINGS } from '../../lower/io/trim-varyings.js';
import { WRITE_POINT_SIZE } from '../../lower/io/write-point-size.js';
import { LOWER_NUMBERS } from '../../lower/numbers/lower-numbers.js';
import { SHIELD_CONSTANTS } from '../../lower/numbers/shield-constants.js';
import { LOWER_OPERATIONS } from '../../lower/operations/lower-operations.js';
import { MARK_PRECISION } from '../../lower/precision/mark-precision.js';
import { LOWER_PUSH_CONSTANTS } from '../../lower/resources/lower-push-constants.js';
import { SPLIT_RESOURCE_ARRAYS } from '../../lower/resources/split-resource-arrays.js';
import { SUBSTITUTE_OVERRIDES } from '../../lower/resources/substitute-overrides.js';
import { optimize, optimizeLate } from '../../opt/schedule.js';
import type { Runner } from '../../pass/runner.js';
import { lowerFeatures, prepare } from '../schedules.js';
import type { Context, Milestones } from '../target.js';
import { ADD_DRAW_BASES } from './passes/add-draw-bases.js';
import { LOWER_BLOCK_LAYOUTS } from './passes/lower-block-layouts.js';
import { LOWER_LEVEL_COUNTS } from './passes/lower-level-counts.js';
import { LOWER_OFFSETS } from './passes/lower-offsets.js';
import { LOWER_SHADOW_LOOKUPS } from './passes/lower-shadow-lookups.js';
import { LOWER_VECTOR_LOGIC } from './passes/lower-vector-logic.js';
import { LOWER_VIEW_INDEX } from './passes/lower-view-index.js';
import { MATCH_UNIFORM_PRECISION } from './passes/match-uniform-precision.js';
import { MERGE_END_COMPONENTS } from './passes/merge-end-components.js';
import { RAISE_PRECISION } from './passes/raise-precision.js';
import { RENAME_CONFLICTS } from './passes/rename-conflicts.js';
import { SIMPLIFY_INTERFACE } from './passes/simplify-interface.js';
import { STORAGE_TO_TEXTURES } from './passes/storage-to-textures.js';

export function legalize(run: Runner, context: Context, { noteInterface, check }: Milestones): void {
  // The first passes depend on what the author wrote, so they run before the optimizer changes it.
  run(CHECK_FEEDBACK, { hint: "give its name to 'transformFeedbackVaryings'" });
  run(MATCH_UNIFORM_PRECISION);
  run(MARK_PRECISION, { followsOperands: true });
  run(CHECK_REQUIRED_OVERRIDES);
  run(SUBSTITUTE_OVERRIDES, context.capabilities);
  run(SPLIT_RESOURCE_ARRAYS, context.capabilities);
  prepare(run, context);
  optimize(run, context);
  // WebGL gives zeros for a texel outside its texture, as WGSL allows. Dawn clamps instead, and filters at a
  // picture's edge show the difference. Levels stay unguarded, since their count would cost a uniform.
  addGuards(run, context, { texels: 'levels' });

  // The bases are draw parameters, which the next step turns into uniforms.
  run(ADD_DRAW_BASES);
  run(WRITE_POINT_SIZE);
  lowerFeatures(run, context, 'zero');
  run(COMBINE_PARAMETERS);
  run(COMBINE_SAMPLERS);
  // The interpolation functions need an extension, which is asked for only where there is no other way.
  if (context.capabilities.interpolationFunctions) run(LOWER_INTERPOLATION, { byExtension: true });
  run(LOWER_OPENGL_BUILTINS);
  run(LOWER_LAYER_INPUTS);
  // WebGL matches varyings and uniforms by name, so only the colour outputs get locations.
  run(RENAME_CONFLICTS, { dialect: context.dialect });
  run(ASSIGN_COLOR_LOCATIONS);
  if (context.optimize) run(TRIM_VARYINGS, { keepOutputs: true });
  noteInterface();

  run(ASSIGN_BINDINGS, { linking: context, aliasing: true });
  run(LOWER_PUSH_CONSTANTS);
  // These two name their uniforms after bindings. A buffer's narrow and wide numbers are then only values to lower.
  run(STORAGE_TO_TEXTURES);
  run(LOWER_LEVEL_COUNTS);
  if (run(LOWER_NUMBERS, context.capabilities)) run(LOWER_OPERATIONS, context.capabilities);
  // Gathers and shadow lookups are lowered after reshaping, since they depend on each image's final dimensions.
  run(RESHAPE_IMAGES, context.capabilities);
  run(LOWER_GATHERS);
  run(LOWER_OFFSETS);
  run(LOWER_SHADOW_LOOKUPS);
  run(LOWER_BLOCK_LAYOUTS);
  run(SIMPLIFY_INTERFACE, context.capabilities);
  run(MERGE_END_COMPONENTS);
  run(LOWER_VIEW_INDEX);
  run(DEFER_DEMOTION);
  optimizeLate(run, context);

  // The check comes after the optimizer, so that dead code is not refused.
  check();

  // The last passes give the code the shape that GLSL requires. The optimizer would undo them.
  run(LOWER_VECTOR_LOGIC);
  run(SHIELD_CONSTANTS);
  run(LEAVE_SSA, context);
  run(LEGALIZE_EXITS);
  // An operation takes its precision from its operands, so this must see the variables that hold them.
  run(RAISE_PRECISION);
}
