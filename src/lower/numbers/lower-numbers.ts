/**
 * Replaces the number types that the target lacks with ones that it has, by the representations in `numbers/`.
 *
 *   double    =>   uint64_t   =>   uvec2
 *   float16_t =>   float
 *   int8_t    =>   int
 *
 * Each may leave types that a later one replaces, and operations that the target lacks, so the lowerings compose. It
 * comes after reflection has noted the author's types.
 */

import { mayMentionUncommon, mentions, UNCOMMON } from '../../analysis/mentions.js';
import { findNeeds, lacksScalar, type Need, SCALAR_NEEDS } from '../../features/needs.js';
import type { Module } from '../../ir/module.js';
import { F16, F64, I8, I16, I64, type ScalarType, U8, U16, U64 } from '../../ir/types.js';
import type { ProgramPass } from '../../pass/pass.js';
import type { Context } from '../../target/context.js';
import { splitVaryings } from '../io/split-varyings.js';
import { lowerOperandTypes } from '../operations/lower-operand-types.js';
import { lowerOperations } from '../operations/lower-operations.js';
import { giveDefaults } from '../resources/substitute-overrides.js';
import { halves } from './float16.js';
import { doubles } from './float64.js';
import { longs } from './int64.js';
import { narrowIntegers } from './narrow-integers.js';
import { type Representation, represent } from './representation.js';
import { carryVaryings } from './wide-varyings.js';
import { prepareBuffers } from './word-buffers.js';

const STEPS: readonly [family: readonly ScalarType[], (replaced: readonly ScalarType[]) => Representation][] = [
  [[F64], doubles],
  [[F16], halves],
  [[I64, U64], longs],
  [[I8, U8, I16, U16], narrowIntegers],
];

export function lowerNumbers(modules: readonly Module[], context: Context): void {
  if (modules.some(mayMentionUncommon)) replaceNumbers(modules, context);
}

function replaceNumbers(modules: readonly Module[], context: Context): void {
  const scalars = replacedScalars(modules, context);
  for (const module of modules) {
    if (!scalars.some((scalar) => module.mayMention(scalar)) || !mentions(module, scalars)) continue;

    // A pipeline can only give a specialization constant a value of its own type.
    giveDefaults(module, new Set([...module.overrides.keys()].filter(({ type }) => scalars.includes(type))));
    prepareBuffers(module, scalars, context);
    carryVaryings(module, scalars, context);
    for (const [family, representation] of STEPS) {
      const replaced = family.filter((scalar) => scalars.includes(scalar));
      if (mentions(module, replaced)) represent(module, replaced, representation(replaced), context);
    }
    // What is new has yet to go through these.
    if (!context.capabilities.allOperandTypes) lowerOperandTypes(module);
    lowerOperations(module, context);
    if (!context.capabilities.interfaceVariables) splitVaryings(module);
  }
}

/**
 * A target that can store the narrow types keeps them, unless some stage needs a replacement. Then all that it cannot
 * compute with go, since a buffer that has become words gives its other members by arithmetic too.
 */
function replacedScalars(modules: readonly Module[], { capabilities }: Context): ScalarType[] {
  const needOf = (scalar: ScalarType): Need => SCALAR_NEEDS[scalar.name] as Need;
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

export const LOWER_NUMBERS: ProgramPass<Context> = { name: 'lower-numbers', runOnProgram: lowerNumbers };
