/**
 * The shared passes and schedules, by the names that `runPass`, a user's pass and `tepui opt` take. A user gives them
 * the options of `compile`, so each row says how a pass gets its own options from those.
 */
import type { Capabilities } from '../features/capabilities.js';
import { ASSIGN_BINDINGS } from '../link/assign-bindings.js';
import { ASSIGN_COLOR_LOCATIONS, ASSIGN_LOCATIONS } from '../link/assign-locations.js';
import { DECLARE_VERTEX_OUTPUTS } from '../link/declare-vertex-outputs.js';
import { GUARD_VARYINGS } from '../link/guard-varyings.js';
import { SELECT_ENTRY_POINT } from '../link/select-entry-point.js';
import { FOLD_MODIFIERS, type FoldModifiersOptions } from '../lower/backend/fold-modifiers.js';
import { LOWER_BUFFERS_TO_OFFSETS } from '../lower/backend/lower-buffers-to-offsets.js';
import { LOWER_GEOMETRY } from '../lower/backend/lower-geometry.js';
import { LOWER_IO_TO_OFFSETS } from '../lower/backend/lower-io-to-offsets.js';
import { LOWER_TO_REGISTERS } from '../lower/backend/lower-to-registers.js';
import { SPLIT_MERGED_VALUES } from '../lower/backend/split-merged-values.js';
import { LOWER_COMPARE_EXCHANGE } from '../lower/buffers/lower-compare-exchange.js';
import { DEFER_DEMOTION } from '../lower/control/defer-demotion.js';
import { DEFER_RETURNS } from '../lower/control/defer-returns.js';
import { DEMOTE_MERGED_VALUES } from '../lower/control/demote-merged-values.js';
import { INLINE_BARRIERS } from '../lower/control/inline-barriers.js';
import { LEAVE_LOOPS_AFTER_DISCARD } from '../lower/control/leave-loops-after-discard.js';
import { LEAVE_SSA } from '../lower/control/leave-ssa.js';
import { LEGALIZE_EXITS } from '../lower/control/legalize-exits.js';
import { LOWER_RETURNS } from '../lower/control/lower-returns.js';
import { MERGE_FENCES } from '../lower/control/merge-fences.js';
import { PROVE_BARRIER_UNIFORMITY } from '../lower/control/prove-barrier-uniformity.js';
import { PRUNE_MERGED_VALUES } from '../lower/control/prune-merged-values.js';
import { REMOVE_EXECUTION_MODES } from '../lower/control/remove-execution-modes.js';
import { makeBarriersUniform } from '../lower/control/schedule.js';
import { GUARD_INDICES } from '../lower/guards/guard-indices.js';
import { GUARD_OPERATIONS } from '../lower/guards/guard-operations.js';
import { GUARD_TEXELS } from '../lower/guards/guard-texels.js';
import { addGuards } from '../lower/guards/schedule.js';
import { ZERO_WORKGROUP_MEMORY } from '../lower/guards/zero-workgroup-memory.js';
import { COMBINE_PARAMETERS } from '../lower/images/combine-parameters.js';
import { COMBINE_SAMPLERS } from '../lower/images/combine-samplers.js';
import { LOWER_GATHERS } from '../lower/images/lower-gathers.js';
import { RESHAPE_IMAGES } from '../lower/images/reshape-images.js';
import { SPLIT_SAMPLERS } from '../lower/images/split-samplers.js';
import { APPLY_FIXED_FUNCTION } from '../lower/io/apply-fixed-function.js';
import { LOWER_DRAW_PARAMETERS } from '../lower/io/lower-draw-parameters.js';
import { LOWER_INSTANCE_ID } from '../lower/io/lower-instance-id.js';
import { LOWER_INTERPOLATION } from '../lower/io/lower-interpolation.js';
import { LOWER_LAYER_INPUTS } from '../lower/io/lower-layer-inputs.js';
import { LOWER_NOPERSPECTIVE } from '../lower/io/lower-noperspective.js';
import { LOWER_OPENGL_BUILTINS } from '../lower/io/lower-opengl-builtins.js';
import { FLATTEN_VARYINGS, LOWER_POINT_SPRITES } from '../lower/io/lower-point-sprites.js';
import { MAP_DEPTH_RANGE } from '../lower/io/map-depth-range.js';
import { NUMBER_SUBGROUPS } from '../lower/io/number-subgroups.js';
import { SIGNATURE_TO_GLOBALS } from '../lower/io/signature-to-globals.js';
import { SPLIT_VARYINGS } from '../lower/io/split-varyings.js';
import { SUPPLY_VARYINGS } from '../lower/io/supply-varyings.js';
import { TRIM_VARYINGS } from '../lower/io/trim-varyings.js';
import { WRITE_POINT_SIZE } from '../lower/io/write-point-size.js';
import { keepPreciseRoundings } from '../lower/numbers/fence-roundings.js';
import { LOWER_NUMBERS } from '../lower/numbers/lower-numbers.js';
import { SHIELD_CONSTANTS } from '../lower/numbers/shield-constants.js';
import { LOWER_OPERAND_TYPES } from '../lower/operations/lower-operand-types.js';
import { LOWER_OPERATIONS } from '../lower/operations/lower-operations.js';
import { REMOVE_PRINTS } from '../lower/operations/remove-prints.js';
import { SPILL_INDEXED_VALUES } from '../lower/operations/spill-indexed-values.js';
import { MARK_PRECISION } from '../lower/precision/mark-precision.js';
import { BUILD_DEFAULT_UNIFORM_BLOCK } from '../lower/resources/build-default-uniform-block.js';
import { INLINE_OVERRIDE_DEFAULTS } from '../lower/resources/inline-override-defaults.js';
import { INLINE_RESOURCE_ARGUMENTS } from '../lower/resources/inline-resource-arguments.js';
import { LOWER_ATOMIC_COUNTERS } from '../lower/resources/lower-atomic-counters.js';
import { LOWER_PUSH_CONSTANTS } from '../lower/resources/lower-push-constants.js';
import { SCATTER_PUSH_CONSTANTS } from '../lower/resources/scatter-push-constants.js';
import { SPLIT_RESOURCE_ARRAYS } from '../lower/resources/split-resource-arrays.js';
import { SUBSTITUTE_OVERRIDES } from '../lower/resources/substitute-overrides.js';
import { LOWER_IMAGES } from '../lower/software/lower-images.js';
import { LOWER_SPECIAL_FUNCTIONS } from '../lower/software/lower-special-functions.js';
import { lowerInSoftware } from '../lower/software/schedule.js';
import type { Costs } from '../opt/costs.js';
import { ELIMINATE_DEAD_CODE } from '../opt/eliminate-dead-code.js';
import { INLINE_ALL_CALLS, INLINE_FUNCTIONS } from '../opt/inline-functions.js';
import { INLINE_UNIFORMS } from '../opt/inline-uniforms.js';
import { LOCALIZE_GLOBALS } from '../opt/localize-globals.js';
import { MERGE_IFS } from '../opt/merge-ifs.js';
import { MOVE_CODE } from '../opt/move-code.js';
import { PROMOTE_VARIABLES } from '../opt/promote-variables.js';
import { PROPAGATE_PRECISE } from '../opt/propagate-precise.js';
import { PROPAGATE_RESTRICT } from '../opt/propagate-restrict.js';
import { LATE_FOREST } from '../opt/rules/index.js';
import { SCALARIZE } from '../opt/scalarize.js';
import { buildSsa, earlyRules, optimize, optimizeLate, withRules } from '../opt/schedule.js';
import { SIMPLIFY, SIMPLIFY_LATE } from '../opt/simplify.js';
import { SPLIT_AGGREGATES } from '../opt/split-aggregates.js';
import { TRIM_PARAMETERS } from '../opt/trim-parameters.js';
import { UNROLL_LOOPS } from '../opt/unroll-loops.js';
import type { Pass, ProgramPass } from '../pass/pass.js';
import type { Runner } from '../pass/runner.js';
import { lowerToCapabilities } from '../targets/lower-to-capabilities.js';
import { adaptCoordinates, linkByLocation, lowerFeatures, prepare } from '../targets/schedules.js';
import type { Context, Milestones } from '../targets/target.js';

/** The compilation's options, and what a user's target adds to them. */
export type StepContext = Context & FoldModifiersOptions & { readonly milestones?: Milestones };

/** Runs one pass or one schedule, with the options that it takes from the compilation's. */
export type Step = (run: Runner, context: StepContext) => void;

/** The passes that find their options in the context. */
const WITH_CONTEXT: readonly (Pass<StepContext> | ProgramPass<StepContext>)[] = [
  LOWER_POINT_SPRITES,
  APPLY_FIXED_FUNCTION,
  ASSIGN_LOCATIONS,
  DECLARE_VERTEX_OUTPUTS,
  ELIMINATE_DEAD_CODE,
  FOLD_MODIFIERS,
  GUARD_VARYINGS,
  INLINE_FUNCTIONS,
  INLINE_UNIFORMS,
  LEAVE_SSA,
  LOWER_BUFFERS_TO_OFFSETS,
  LOWER_IO_TO_OFFSETS,
  SELECT_ENTRY_POINT,
];

const WITHOUT_OPTIONS: readonly (Pass | ProgramPass)[] = [
  FLATTEN_VARYINGS,
  LOWER_LAYER_INPUTS,
  LOWER_NOPERSPECTIVE,
  ASSIGN_COLOR_LOCATIONS,
  BUILD_DEFAULT_UNIFORM_BLOCK,
  COMBINE_PARAMETERS,
  COMBINE_SAMPLERS,
  DEFER_DEMOTION,
  DEFER_RETURNS,
  DEMOTE_MERGED_VALUES,
  GUARD_INDICES,
  INLINE_ALL_CALLS,
  INLINE_BARRIERS,
  INLINE_OVERRIDE_DEFAULTS,
  INLINE_RESOURCE_ARGUMENTS,
  LEAVE_LOOPS_AFTER_DISCARD,
  LOCALIZE_GLOBALS,
  LOWER_ATOMIC_COUNTERS,
  LOWER_COMPARE_EXCHANGE,
  LOWER_GATHERS,
  LOWER_GEOMETRY,
  LOWER_IMAGES,
  LOWER_OPENGL_BUILTINS,
  LOWER_OPERAND_TYPES,
  LOWER_PUSH_CONSTANTS,
  LOWER_RETURNS,
  LOWER_TO_REGISTERS,
  MERGE_FENCES,
  PROMOTE_VARIABLES,
  PROVE_BARRIER_UNIFORMITY,
  PRUNE_MERGED_VALUES,
  REMOVE_PRINTS,
  SCALARIZE,
  SCATTER_PUSH_CONSTANTS,
  SHIELD_CONSTANTS,
  SIGNATURE_TO_GLOBALS,
  SPILL_INDEXED_VALUES,
  SPLIT_AGGREGATES,
  SPLIT_MERGED_VALUES,
  SPLIT_SAMPLERS,
  SPLIT_VARYINGS,
  SUPPLY_VARYINGS,
  PROPAGATE_RESTRICT,
  TRIM_PARAMETERS,
  WRITE_POINT_SIZE,
  ZERO_WORKGROUP_MEMORY,
];

/** The lowerings that remove only what the target lacks. */
const WITH_CAPABILITIES: readonly (Pass<Capabilities> | ProgramPass<Capabilities>)[] = [
  LOWER_DRAW_PARAMETERS,
  LOWER_NUMBERS,
  LOWER_OPERATIONS,
  LOWER_SPECIAL_FUNCTIONS,
  REMOVE_EXECUTION_MODES,
  RESHAPE_IMAGES,
  SPLIT_RESOURCE_ARRAYS,
  SUBSTITUTE_OVERRIDES,
];

const WITH_COSTS: readonly Pass<Costs>[] = [MERGE_IFS, MOVE_CODE, UNROLL_LOOPS];

function row<Options>(
  pass: Pass<Options> | ProgramPass<Options>,
  optionsOf: (context: StepContext) => NoInfer<Options>,
): [string, Step] {
  return [pass.name, (run, context) => void run(pass, optionsOf(context))];
}

const SCHEDULES: Readonly<Record<string, Step>> = {
  prepare,
  optimize,
  'optimize-late': optimizeLate,
  'build-ssa': buildSsa,
  'add-guards': addGuards,
  'lower-features': lowerFeatures,
  'lower-in-software': (run, { capabilities }) => lowerInSoftware(run, capabilities),
  'lower-to-capabilities': (run, context) => lowerToCapabilities(run, context, context.milestones),
  'link-by-location': linkByLocation,
  'make-barriers-uniform': makeBarriersUniform,
  'adapt-coordinates': adaptCoordinates,
  'fence-roundings': keepPreciseRoundings,
  // The jumps that this pass rewrites may carry no values, which a user should not have to know.
  'legalize-exits': (run) => {
    run(DEMOTE_MERGED_VALUES);
    run(LEGALIZE_EXITS);
  },
};

export const SHARED_PASSES: ReadonlyMap<string, Step> = new Map([
  ...Object.entries(SCHEDULES),
  ...WITHOUT_OPTIONS.map((pass) => row(pass, () => undefined)),
  ...WITH_CONTEXT.map((pass) => row(pass, (context) => context)),
  ...WITH_CAPABILITIES.map((pass) => row(pass, ({ capabilities }) => capabilities)),
  ...WITH_COSTS.map((pass) => row(pass, ({ costs }) => costs)),
  row(SIMPLIFY, (context) => withRules(context, earlyRules(context), false)),
  row(SIMPLIFY_LATE, (context) => withRules(context, [...earlyRules(context), LATE_FOREST], !context.scalarize)),
  row(ASSIGN_BINDINGS, (context) => ({ linking: context, aliasing: true })),
  row(LOWER_INSTANCE_ID, ({ baseInstance }) => ({ countsFrom: 'base' as const, baseInstance })),
  row(LOWER_INTERPOLATION, () => ({ byExtension: false })),
  row(MAP_DEPTH_RANGE, ({ depthRange, target }) => ({ depthRange, targetRange: target.conventions?.depthRange })),
  row(GUARD_TEXELS, () => ({ checksLevels: false })),
  row(GUARD_OPERATIONS, ({ capabilities }) => ({ capabilities })),
  row(MARK_PRECISION, () => ({ followsOperands: true })),
  row(NUMBER_SUBGROUPS, () => ({ undefinedMemory: true })),
  row(PROPAGATE_PRECISE, () => ({})),
  row(TRIM_VARYINGS, () => ({ keepOutputs: true })),
]);
