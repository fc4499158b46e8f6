/**
 * Replaces the number types that the target lacks with ones that it has, by the representations in this folder.
 *
 *   double    =>   uint64_t   =>   uvec2
 *   float16_t =>   float
 *   int8_t    =>   int
 *
 * Each step may leave types that a later one replaces. The new code may have operations that the target lacks, and a
 * 64-bit varying may become a struct, so the passes that lower those must follow when this one has changed anything.
 */

import { mayMentionUncommon, mentions, UNCOMMON } from '../../analysis/mentions.js';
import type { Capabilities, Capability } from '../../features/capabilities.js';
import { findNeeds, lacksScalar, SCALAR_NEEDS } from '../../features/needs.js';
import type { Module } from '../../ir/module.js';
import { F16, F64, I8, I16, I64, type ScalarType, U8, U16, U64 } from '../../ir/types.js';
import type { ProgramPass, Reporter } from '../../pass/pass.js';
import { inlineRequired, takingPointersInto } from '../inline-required.js';
import { substituteDefaults } from '../resources/substitute-overrides.js';
import { float16AsFloat32 } from './float16.js';
import { float64AsInt64 } from './float64.js';
import { int64AsWords } from './int64.js';
import { narrowIntegers } from './narrow-integers.js';
import { type Representation, represent } from './representation.js';
import { carryVaryings } from './wide-varyings.js';
import { prepareBuffers } from './word-buffers.js';

const STEPS: readonly [family: readonly ScalarType[], (replaced: readonly ScalarType[]) => Representation][] = [
  [[F64], float64AsInt64],
  [[F16], float16AsFloat32],
  [[I64, U64], int64AsWords],
  [[I8, U8, I16, U16], narrowIntegers],
];

export function lowerNumbers(modules: readonly Module[], has: Capabilities, report: Reporter): boolean {
  if (!modules.some(mayMentionUncommon)) return false;
  const scalars = replacedScalars(modules, has);
  const affected = modules.filter(
    (module) => scalars.some((one) => module.mayMention(one)) && mentions(module, scalars),
  );
  for (const module of affected) {
    // A pipeline can only set a specialization constant in its declared type, so these take their defaults.
    substituteDefaults(module, new Set([...module.overrides.keys()].filter(({ type }) => scalars.includes(type))));
    prepareBuffers(module, scalars, report);
    carryVaryings(module, scalars, report);
    for (const [family, representation] of STEPS) {
      const replaced = family.filter((scalar) => scalars.includes(scalar));
      if (mentions(module, replaced)) represent(module, replaced, representation(replaced), report);
    }
  }
  return affected.length > 0;
}

/**
 * Chooses the scalar types to replace. A target that can store 8-bit or 16-bit types keeps them, unless some stage
 * needs one of them replaced. Then all the types that it cannot compute with are replaced, since reading any member of
 * a buffer of words takes arithmetic.
 */
function replacedScalars(modules: readonly Module[], capabilities: Capabilities): ScalarType[] {
  const needOf = (scalar: ScalarType): Capability => SCALAR_NEEDS[scalar.name] as Capability;
  const lacking = UNCOMMON.filter((scalar) => !capabilities[needOf(scalar)]);
  const unstorable = lacking.filter((scalar) => lacksScalar(scalar, capabilities));
  if (unstorable.length === lacking.length) return lacking;
  const narrow = lacking.filter(({ bits }) => bits < 32);
  const needsReplacement = (module: Module): boolean => {
    const needs = findNeeds(module);
    const unstorableNarrow = narrow.filter((scalar) => unstorable.includes(scalar));
    return narrow.some((scalar) => needs.has(needOf(scalar))) || mentions(module, unstorableNarrow);
  };
  return modules.some(needsReplacement) ? lacking : unstorable;
}

export const LOWER_NUMBERS: ProgramPass<Capabilities> = {
  name: 'lower-numbers',
  // Buffers may become words, and wide varyings pairs of words.
  requires: inlineRequired((module, has, program) => {
    const callees = takingPointersInto('uniform', 'storage', 'push', 'input', 'output')(module);
    return callees.length > 0 && mentions(module, replacedScalars(program, has)) ? callees : [];
  }),
  runOnProgram: lowerNumbers,
};
