/** Names each capability that the final code still needs and the target lacks, at the place that first needs it. */

import type { Capabilities, Capability } from '../features/capabilities.js';
import { findNeeds, NEEDS, type Need } from '../features/needs.js';
import type { Module } from '../ir/module.js';
import type { Pass } from '../pass/pass.js';
import type { Context } from '../target/context.js';

/**
 * The needs that no earlier check is sure to have met. Where a target lacks the broader capability beside one as well,
 * `check-support` has spoken, or a lowering has done away with the need.
 */
export const REFINEMENTS: readonly (readonly [need: Need, of?: Capability])[] = [
  ['int8', 'storage8'],
  ['int16', 'storage16'],
  ['float16'],
  ['storage8', 'untypedMemory'],
  ['storage16', 'untypedMemory'],
  ['subgroups'],
  ['demote'],
  ['descriptorIndexing', 'resourceArrays'],
  ['int64Atomics', 'int64'],
  ['imageReadWithoutFormat', 'allImageFormats'],
  ['imageWriteWithoutFormat', 'allImageFormats'],
  ['int64Images', 'allImageFormats'],
  ['multiview', 'allBuiltins'],
  ['vertexLayers', 'allBuiltins'],
  ['sampleShading'],
  ['clipDistances'],
  ['dualSourceBlending'],
];

/** The refinements that each set of capabilities lacks. */
const known = new WeakMap<Capabilities, Need[]>();

export function checkNeeds(module: Module, context: Context): void {
  const { capabilities } = context;
  const lacking =
    known.get(capabilities) ??
    REFINEMENTS.filter(([need, broader]) => !capabilities[need] && (!broader || capabilities[broader])).map(
      ([need]) => need,
    );
  known.set(capabilities, lacking);
  if (lacking.length === 0) return;
  const needs = findNeeds(module);
  for (const need of lacking) {
    const span = needs.get(need);
    if (span !== undefined)
      context.diagnostics.error(span, `${context.targetName} lacks the capability '${need}': ${NEEDS[need]}`);
  }
}

export const CHECK_NEEDS: Pass<Context> = { name: 'check-needs', run: checkNeeds };
