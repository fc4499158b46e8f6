/** The one place that orders the passes. It knows no source language and no target, only capabilities. */
import type { Module } from '../ir/module.js';
import { assignBindings } from '../link/assign-bindings.js';
import { assignColorLocations, assignLocations } from '../link/assign-locations.js';
import { checkInitializers } from '../link/check-initializers.js';
import { checkProgram, inStageOrder } from '../link/check-program.js';
import { checkProvokingVertex } from '../link/check-provoking-vertex.js';
import { checkSpecialization } from '../link/check-specialization.js';
import { declareVertexOutputs } from '../link/declare-vertex-outputs.js';
import { guardVaryings } from '../link/guard-varyings.js';
import { typeMemory } from '../lower/buffers/lower-buffer-layout.js';
import { lowerCompareExchange } from '../lower/buffers/lower-compare-exchange.js';
import { checkEsLimits } from '../lower/check-es-limits.js';
import { checkNeeds } from '../lower/check-needs.js';
import { deferDemotion } from '../lower/control/defer-demotion.js';
import { leaveLoopsAfterDiscard } from '../lower/control/leave-loops-after-discard.js';
import { leaveSsa } from '../lower/control/leave-ssa.js';
import { legalizeExits } from '../lower/control/legalize-exits.js';
import { legalizeMergedExits } from '../lower/control/legalize-merged-exits.js';
import { mergeFences } from '../lower/control/merge-fences.js';
import { proveBarrierUniformity } from '../lower/control/prove-barrier-uniformity.js';
import { removeExecutionModes } from '../lower/control/remove-execution-modes.js';
import { combineSamplers } from '../lower/images/combine-samplers.js';
import { typeComparisons } from '../lower/images/infer-depth-textures.js';
import { lowerGathers } from '../lower/images/lower-gathers.js';
import { lowerImageOperands } from '../lower/images/lower-image-operands.js';
import { lowerShadowLookups } from '../lower/images/lower-shadow-lookups.js';
import { reshapeImages } from '../lower/images/reshape-images.js';
import { splitSamplers } from '../lower/images/split-samplers.js';
import { adaptCoordinates } from '../lower/io/adapt-coordinates.js';
import { applyFixedFunction } from '../lower/io/apply-fixed-function.js';
import { fitVaryings } from '../lower/io/fit-varyings.js';
import { lowerBuiltins } from '../lower/io/lower-builtins.js';
import { lowerDrawParameters } from '../lower/io/lower-draw-parameters.js';
import { lowerInterpolation } from '../lower/io/lower-interpolation.js';
import { lowerOpenGlBuiltins } from '../lower/io/lower-opengl-builtins.js';
import { lowerViewIndex } from '../lower/io/lower-view-index.js';
import { mapDepthRange } from '../lower/io/map-depth-range.js';
import { mergeComponents } from '../lower/io/merge-components.js';
import { numberSubgroups } from '../lower/io/number-subgroups.js';
import { removeUnusedInputs } from '../lower/io/remove-unused-inputs.js';
import { simplifyInterface } from '../lower/io/simplify-interface.js';
import { splitVaryings } from '../lower/io/split-varyings.js';
import { supplyVaryings } from '../lower/io/supply-varyings.js';
import { trimVaryings } from '../lower/io/trim-varyings.js';
import { fenceRoundings } from '../lower/numbers/fence-roundings.js';
import { lowerHalfBits } from '../lower/numbers/lower-half-bits.js';
import { lowerNumbers } from '../lower/numbers/lower-numbers.js';
import { shieldConstants } from '../lower/numbers/shield-constants.js';
import { lowerOperandTypes } from '../lower/operations/lower-operand-types.js';
import { lowerOperations } from '../lower/operations/lower-operations.js';
import { lowerLaneLogic } from '../lower/operations/lower-vector-logic.js';
import { removePrints } from '../lower/operations/remove-prints.js';
import { spillIndexedValues } from '../lower/operations/spill-indexed-values.js';
import { markPrecision } from '../lower/precision/mark-precision.js';
import { matchUniformPrecision } from '../lower/precision/match-uniform-precision.js';
import { raisePrecision } from '../lower/precision/raise-precision.js';
import { gatherUniforms } from '../lower/resources/build-default-uniform-block.js';
import { checkStage, checkSupport } from '../lower/resources/check-support.js';
import { inlineResourceArguments } from '../lower/resources/inline-resource-arguments.js';
import { gatherCounters } from '../lower/resources/lower-atomic-counters.js';
import { lowerPushConstants } from '../lower/resources/lower-push-constants.js';
import { separateNamesakes } from '../lower/resources/rename-conflicts.js';
import { restrictAccess } from '../lower/resources/restrict-access.js';
import { scatterPushConstants } from '../lower/resources/scatter-push-constants.js';
import { splitResourceArrays } from '../lower/resources/split-resource-arrays.js';
import { freezeOverrides } from '../lower/resources/substitute-overrides.js';
import { eliminateDeadCode } from '../opt/eliminate-dead-code.js';
import { inlineFunctions } from '../opt/inline-functions.js';
import { fixUniforms } from '../opt/inline-uniforms.js';
import { localizeGlobals } from '../opt/localize-globals.js';
import { mergeIfs } from '../opt/merge-ifs.js';
import { moveCode } from '../opt/move-code.js';
import { promoteVariables } from '../opt/promote-variables.js';
import { propagatePrecise } from '../opt/propagate-precise.js';
import { scalarize } from '../opt/scalarize.js';
import { simplify, simplifyLate } from '../opt/simplify.js';
import { splitAggregates } from '../opt/split-aggregates.js';
import { trimParameters } from '../opt/trim-parameters.js';
import { unrollLoops } from '../opt/unroll-loops.js';
import { noteInterface, reflectProgram } from '../reflect/reflect.js';
import type { Reflection } from '../reflect/reflection.js';
import type { Capabilities, Capability } from '../target/capabilities.js';
import type { Context, Pass, ProgramPass } from '../target/context.js';
import { OptionError } from './options.js';

type AnyPass = Pass | { joint: ProgramPass };
type Extras = Readonly<Record<string, AnyPass>>;

/** A pass, and when it runs: always, when optimizing, when the target lacks a capability, or as a test of those says. */
type Step = readonly [name: string, pass: AnyPass | 'extra', when?: When];
type When = 'optimize' | Capability | ((has: Capabilities) => boolean);

/** These make up for nothing that WGSL lacks. Steps only name them, so that a bundle can do without them. */
const EXTRAS: Extras = {
  'match-uniform-precision': { joint: matchUniformPrecision },
  'mark-precision': markPrecision,
  'inline-resource-arguments': inlineResourceArguments,
  'lower-operand-types': lowerOperandTypes,
  'combine-samplers': combineSamplers,
  'separate-namesakes': { joint: separateNamesakes },
  'supply-varyings': { joint: supplyVaryings },
  'assign-color-locations': assignColorLocations,
  'lower-gathers': lowerGathers,
  'lower-shadow-lookups': lowerShadowLookups,
  'simplify-interface': { joint: simplifyInterface },
  'lower-view-index': lowerViewIndex,
  'check-es-limits': checkEsLimits,
  'lower-lane-logic': lowerLaneLogic,
  'spill-indexed-values': spillIndexedValues,
  'raise-precision': raisePrecision,
  'legalize-merged-exits': legalizeMergedExits,
};

const keepPrecise: Pass = (module, { capabilities }) => {
  const declared = propagatePrecise(module);
  if (!capabilities.strictFloats) fenceRoundings(module, declared);
};

/** These go by what the author wrote, which the optimizer would blur. */
const PREPARE: readonly Step[] = [
  ['check-program', { joint: checkProgram }],
  ['check-specialization', { joint: checkSpecialization }],
  ['check-stage', checkStage],
  ['match-uniform-precision', 'extra', 'explicitPrecision'],
  ['mark-precision', 'extra', 'fullPrecision'],
  ['freeze-overrides', freezeOverrides, 'specializedTypes'],
  ['split-resource-arrays', splitResourceArrays],
  ['inline-resource-arguments', 'extra', 'allArguments'],
  ['fix-uniforms', { joint: fixUniforms }],
  ['apply-fixed-function', applyFixedFunction],
  ['adapt-coordinates', { joint: adaptCoordinates }],
  ['map-depth-range', { joint: mapDepthRange }],
  ['propagate-precise', keepPrecise],
];

const SIMPLIFY: readonly Step[] = [
  ['simplify', simplify, 'optimize'],
  ['eliminate-dead-code', eliminateDeadCode, 'optimize'],
];

const GATHER: readonly Step[] = [
  ['inline-functions', inlineFunctions, 'optimize'],
  ['localize-globals', localizeGlobals, 'optimize'],
  ['split-aggregates', splitAggregates, 'optimize'],
  ['promote-variables', promoteVariables, 'optimize'],
];

/** An unrolled loop may let the one around it be counted, or be worth it. */
const DEEPEST_UNROLLING = 3;

const unrollAndTidy: Pass = (module, context) => {
  for (let depth = 0; depth < DEEPEST_UNROLLING && unrollLoops(module, context); depth++) {
    run(SIMPLIFY, [module], context);
    splitAggregates(module);
    if (promoteVariables(module)) run(SIMPLIFY, [module], context);
  }
};

const OPTIMIZE: readonly Step[] = [
  ...GATHER,
  ...SIMPLIFY,
  ['unroll-loops', unrollAndTidy, 'optimize'],
  ['trim-parameters', trimParameters, 'optimize'],
  ['merge-ifs', mergeIfs, 'optimize'],
];

/** Lowerings emit simple code, and leave the tidying to this. */
const OPTIMIZE_AGAIN: readonly Step[] = [
  ...GATHER,
  ['scalarize', scalarize],
  ['simplify-late', simplifyLate, 'optimize'],
  ['eliminate-dead-code', eliminateDeadCode, 'optimize'],
  ['move-code', moveCode, 'optimize'],
];

/** These settle the interface, which reflection then notes while it still has the author's types. */
const LINK: readonly Step[] = [
  ['check-initializers', checkInitializers, 'uniformInitializers'],
  ['check-provoking-vertex', { joint: checkProvokingVertex }],
  ['remove-execution-modes', removeExecutionModes],
  ['remove-prints', removePrints, 'debugPrint'],
  ['lower-operations', lowerOperations],
  ['lower-operand-types', 'extra', 'allOperandTypes'],
  ['lower-draw-parameters', lowerDrawParameters, 'drawParameters'],
  ['scatter-push-constants', scatterPushConstants, 'pushConstants'],
  ['gather-uniforms', { joint: gatherUniforms }, 'looseUniforms'],
  ['gather-counters', { joint: gatherCounters }, 'atomicCounters'],
  ['split-samplers', splitSamplers, 'combinedSamplers'],
  ['combine-samplers', 'extra', 'separateSamplers'],
  ['type-comparisons', { joint: typeComparisons }, 'untypedComparison'],
  ['lower-interpolation', lowerInterpolation, (has) => !has.interpolationFunctions || !has.beyondEs3],
  ['number-subgroups', numberSubgroups, 'subgroupIds'],
  ['lower-builtins', { joint: lowerBuiltins }, 'allBuiltins'],
  ['lower-opengl-builtins', lowerOpenGlBuiltins, 'openGlBuiltins'],
  ['supply-varyings', 'extra', (has) => has.interfaceVariables && !has.implicitLocations],
  ['declare-vertex-outputs', declareVertexOutputs, 'implicitLocations'],
  ['assign-locations', { joint: assignLocations }, 'implicitLocations'],
  ['separate-namesakes', 'extra', 'locatedVaryings'],
  ['assign-color-locations', 'extra', 'locatedVaryings'],
  ['trim-varyings', { joint: trimVaryings }, 'optimize'],
  ['split-varyings', splitVaryings, 'interfaceVariables'],
  ['fit-varyings', { joint: fitVaryings }, 'interfaceVariables'],
  ['guard-varyings', { joint: guardVaryings }, 'implicitLocations'],
];

const LOWER: readonly Step[] = [
  ['assign-bindings', { joint: assignBindings }, 'implicitBindings'],
  ['lower-push-constants', lowerPushConstants, 'pushConstants'],
  ['lower-numbers', { joint: lowerNumbers }],
  ['merge-components', { joint: mergeComponents }, 'interfaceVariables'],
  ['restrict-access', { joint: restrictAccess }, 'unrestrictedAccess'],
  ['type-memory', typeMemory, 'untypedMemory'],
  ['lower-compare-exchange', lowerCompareExchange, 'strongCompareExchange'],
  ['reshape-images', reshapeImages],
  ['lower-image-operands', lowerImageOperands, 'allImageOperands'],
  ['lower-gathers', 'extra', 'beyondEs3'],
  ['lower-shadow-lookups', 'extra', 'beyondEs3'],
  ['simplify-interface', 'extra', 'locatedVaryings'],
  ['lower-view-index', 'extra', 'beyondEs3'],
  ['defer-demotion', deferDemotion, 'demote'],
  ['leave-loops-after-discard', leaveLoopsAfterDiscard, 'terminatingDiscard'],
  ['lower-in-software', (module, context) => context.software?.(module, context)],
];

/** These give code the shape that the target's language asks for. The optimizer would undo them, so they come last. */
const FINISH: readonly Step[] = [
  ['merge-fences', mergeFences, 'fences'],
  ['remove-unused-inputs', removeUnusedInputs, 'interfaceVariables'],
  ['check-support', checkSupport],
  ['check-needs', checkNeeds],
  ['check-es-limits', 'extra', 'beyondEs3'],
  ['lower-lane-logic', 'extra', 'laneLogic'],
  ['prove-barrier-uniformity', proveBarrierUniformity, 'unprovenUniformity'],
  ['lower-half-bits', lowerHalfBits, 'halfBits'],
  ['shield-constants', shieldConstants, 'lenientConstants'],
  ['leave-ssa', leaveSsa, 'mergedValues'],
  ['legalize-exits', legalizeExits, (has) => !has.multiLevelExits && !has.mergedValues],
  ['legalize-merged-exits', 'extra', (has) => !has.multiLevelExits && has.mergedValues],
  ['spill-indexed-values', 'extra', 'indexedValues'],
  ['raise-precision', 'extra', 'explicitPrecision'],
];

export const PASS_NAMES: readonly string[] = [
  ...new Set([PREPARE, OPTIMIZE, LINK, LOWER, OPTIMIZE_AGAIN, FINISH].flat().map(([name]) => name)),
];

function isDue(when: When, { optimize, capabilities }: Context): boolean {
  return typeof when === 'function' ? when(capabilities) : when === 'optimize' ? optimize : !capabilities[when];
}

function run(steps: readonly Step[], modules: readonly Module[], context: Context, extras: Extras = {}): void {
  const { diagnostics, afterPass } = context;
  for (let i = 0; i < steps.length; i++) {
    const { 0: name, 1: own, 2: when } = steps[i];
    if (when && !isDue(when, context)) continue;
    const pass = own === 'extra' ? extras[name] : own;
    if (!pass) throw new OptionError(`these options need the pass ${name}, which only the entry 'tepui' has`);
    if (typeof pass === 'function') for (let j = 0; j < modules.length; j++) pass(modules[j], context);
    else pass.joint(modules, context);
    diagnostics.throwIfFailed();
    if (afterPass) for (const module of modules) afterPass(name, module);
  }
}

/**
 * Takes a front end's modules, one shader or the stages of a program, to ones that the target's back end can print.
 * Gives the reflection of each.
 */
export function runPipeline(modules: readonly Module[], context: Context): Reflection[] {
  return runLeanPipeline(modules, context, EXTRAS);
}

/** For the entries that only make WGSL. */
export function runLeanPipeline(modules: readonly Module[], context: Context, extras: Extras = {}): Reflection[] {
  const stages = inStageOrder(modules);
  const overrides = modules.map((module) => [...module.overrides.keys()]);
  for (const steps of [PREPARE, OPTIMIZE, LINK]) run(steps, stages, context, extras);
  const declared = modules.map((module, i) => noteInterface(module, overrides[i]));
  for (const steps of [LOWER, OPTIMIZE_AGAIN, FINISH]) run(steps, stages, context, extras);
  return reflectProgram(declared);
}
