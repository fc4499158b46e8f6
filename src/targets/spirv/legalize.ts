/** The passes that take a program to what SPIR-V for Vulkan can express, in order. */

import { CHECK_COOPERATIVE_MATRICES } from '../../features/check-cooperative-matrices.js';
import { ASSIGN_BINDINGS } from '../../link/assign-bindings.js';
import { CHECK_REQUIRED_OVERRIDES } from '../../link/check-required-overrides.js';
import { GUARD_VARYINGS } from '../../link/guard-varyings.js';
import { legalizeExitsInSsa } from '../../lower/control/schedule.js';
import { addGuards } from '../../lower/guards/schedule.js';
import { RESHAPE_IMAGES } from '../../lower/images/reshape-images.js';
import { LOWER_INSTANCE_ID } from '../../lower/io/lower-instance-id.js';
import { LOWER_OPENGL_BUILTINS } from '../../lower/io/lower-opengl-builtins.js';
import { SUPPLY_VARYINGS } from '../../lower/io/supply-varyings.js';
import { WRITE_POINT_SIZE } from '../../lower/io/write-point-size.js';
import { LOWER_NUMBERS } from '../../lower/numbers/lower-numbers.js';
import { LOWER_OPERAND_TYPES } from '../../lower/operations/lower-operand-types.js';
import { LOWER_OPERATIONS } from '../../lower/operations/lower-operations.js';
import { SPILL_INDEXED_VALUES } from '../../lower/operations/spill-indexed-values.js';
import { MARK_PRECISION } from '../../lower/precision/mark-precision.js';
import { INLINE_OVERRIDE_DEFAULTS } from '../../lower/resources/inline-override-defaults.js';
import { INLINE_RESOURCE_ARGUMENTS } from '../../lower/resources/inline-resource-arguments.js';
import { LOWER_PUSH_CONSTANTS } from '../../lower/resources/lower-push-constants.js';
import { SPLIT_RESOURCE_ARRAYS } from '../../lower/resources/split-resource-arrays.js';
import { SUBSTITUTE_OVERRIDES } from '../../lower/resources/substitute-overrides.js';
import { PROPAGATE_RESTRICT } from '../../opt/propagate-restrict.js';
import { optimize, optimizeLate } from '../../opt/schedule.js';
import type { Runner } from '../../pass/runner.js';
import { linkByLocation, lowerFeatures, prepare } from '../schedules.js';
import type { Context, Milestones } from '../target.js';
import { CHECK_RAY_AND_MESH_CONSTANTS } from './check-ray-and-mesh-constants.js';
import type { SpirvOptions } from './options.js';
import { BUILD_ADDRESS_CONSTANTS } from './passes/build-address-constants.js';
import { FREEZE_COMPLEX_SIZES } from './passes/freeze-complex-sizes.js';
import { LOWER_UNIFORM_LAYOUTS } from './passes/lower-uniform-layouts.js';
import { PREFER_NUMBERS } from './passes/prefer-numbers.js';
import { SHIFT_BINDINGS } from './passes/shift-bindings.js';

export function legalize(
  run: Runner,
  context: Context,
  { noteInterface, check }: Milestones,
  options: SpirvOptions,
): void {
  run(CHECK_COOPERATIVE_MATRICES, context.capabilities);
  // The first passes depend on what the author wrote, so they run before the optimizer changes it.
  run(MARK_PRECISION, { followsOperands: false });
  if (context.optimize) run(PROPAGATE_RESTRICT);
  if (context.capabilities.specialization) {
    run(INLINE_OVERRIDE_DEFAULTS);
    run(FREEZE_COMPLEX_SIZES);
  } else {
    run(CHECK_REQUIRED_OVERRIDES);
    run(SUBSTITUTE_OVERRIDES, context.capabilities);
  }
  run(SPLIT_RESOURCE_ARRAYS, context.capabilities);
  run(INLINE_RESOURCE_ARGUMENTS);
  prepare(run, context);
  // By now `precise` has been propagated, so this does not spread to the operands.
  run(PREFER_NUMBERS, options);
  optimize(run, context);
  addGuards(run, context);

  lowerFeatures(run, context);
  // The lowerings of operations may have made sums of matrices and the like.
  run(LOWER_OPERAND_TYPES);
  run(LOWER_INSTANCE_ID, { countsFrom: 'base', baseInstance: context.baseInstance });
  run(LOWER_OPENGL_BUILTINS);
  run(WRITE_POINT_SIZE);
  run(SUPPLY_VARYINGS);
  linkByLocation(run, context);
  run(GUARD_VARYINGS, context);
  noteInterface();

  run(SHIFT_BINDINGS, options.bindingBases ?? []);
  run(ASSIGN_BINDINGS, { linking: context, aliasing: true });
  if (!context.capabilities.pushConstants) run(LOWER_PUSH_CONSTANTS);
  run(LOWER_UNIFORM_LAYOUTS);
  if (run(LOWER_NUMBERS, context.capabilities)) {
    run(LOWER_OPERAND_TYPES);
    run(LOWER_OPERATIONS, context.capabilities);
  }
  run(RESHAPE_IMAGES, context.capabilities);
  optimizeLate(run, context);

  // The checks come after the optimizer, so that dead code is not refused.
  run(CHECK_RAY_AND_MESH_CONSTANTS);
  check();

  // The last passes give the code the shape that SPIR-V requires. The optimizer would undo them.
  legalizeExitsInSsa(run, context);
  run(SPILL_INDEXED_VALUES);
  run(BUILD_ADDRESS_CONSTANTS);
}
