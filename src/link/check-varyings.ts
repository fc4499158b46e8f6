/** Reports GLSL's link errors between the outputs of one stage and the inputs of the next. */

import { hasLocation, matchByName } from '../interface/match-varyings.js';
import { firstComponent, type Slot, slotsOf, typePerVertex, varyingName, varyingsOf } from '../interface/slots.js';
import { glslTypeName } from '../interface/type-names.js';
import type { Builtin, Predeclared } from '../ir/interface.js';
import type { Module } from '../ir/module.js';
import type { Variable } from '../ir/nodes.js';
import type { VaryingQualifier } from '../ir/source-rules.js';
import type { Varying } from '../ir/types.js';
import type { Diagnostics } from '../source/diagnostics.js';
import { qualifierDifference, typeDifference } from './differences.js';

const COLORS: readonly (readonly (Predeclared | undefined)[])[] = [
  ['color', 'frontColor', 'backColor'],
  ['secondaryColor', 'frontSecondaryColor', 'backSecondaryColor'],
];

/** The built-in outputs that built-in inputs are computed from. */
const INVARIANT_SOURCES: Partial<Record<Builtin, Builtin>> = { fragCoord: 'position', pointCoord: 'pointSize' };

export function checkVaryings(producer: Module, consumer: Module, diagnostics: Diagnostics): void {
  const matches = matchByName(producer, consumer);
  const located = new Map<number, Slot>();
  for (const output of varyingsOf(producer, 'output').filter(hasLocation)) {
    for (const slot of slotsOf(output, producer.stage)) located.set(firstComponent(slot), slot);
  }
  const disagree = (input: Variable, difference: string | undefined): void => {
    if (!difference) return;
    diagnostics.error(input.span, `the ${producer.stage} and ${consumer.stage} shaders disagree: ${difference}`);
  };
  for (const input of varyingsOf(consumer, 'input')) {
    const name = varyingName(input);
    const output = matches.get(input);
    if (input.decorations.predeclared) continue;
    if (output) {
      const types = [typePerVertex(output, producer.stage), typePerVertex(input, consumer.stage)] as const;
      const members = (path: string, a: Varying, b: Varying): string | undefined =>
        qualifierDifference(path, describeLocation(a), describeLocation(b), 'at no location') ??
        qualifiersDifference(path, a, b, consumer);
      disagree(
        input,
        typeDifference(name, ...types, members) ??
          qualifiersDifference(name, output.decorations, input.decorations, consumer),
      );
      continue;
    }
    const slots = hasLocation(input) ? slotsOf(input, consumer.stage) : [];
    for (const slot of slots) disagree(input, slotDifference(located.get(firstComponent(slot)), slot));
    if (input.decorations.referenced && !slots.some((slot) => located.has(firstComponent(slot)))) {
      const wanted = slots.length > 0 ? `at location ${slots[0].location}` : 'of that name';
      diagnostics.error(input.span, `'${name}' is read, but the ${producer.stage} shader has no output ${wanted}`);
    }
  }
  for (const [color, ...sources] of COLORS) {
    const input = varyingsOf(consumer, 'input').find(({ decorations }) => decorations.predeclared === color);
    if (!input?.decorations.referenced) continue;
    for (const { name, decorations } of varyingsOf(producer, 'output')) {
      if (!sources.includes(decorations.predeclared) || !decorations.referenced) continue;
      disagree(
        input,
        qualifierDifference(name, decorations.interpolation, input.decorations.interpolation, 'unqualified'),
      );
    }
  }
  if (consumer.rules.matchesInvariantBuiltins) checkInvariantBuiltins(producer, consumer, diagnostics);
}

function rateOf({ patch, perPrimitive }: Varying): string | undefined {
  return patch ? 'patch' : perPrimitive ? 'per primitive' : undefined;
}

function describeLocation({ location }: Varying): string | undefined {
  return location === undefined ? undefined : `at location ${location}`;
}

/** Compares two slots at one location. Vulkan lets an input leave out the last components of its output. */
function slotDifference(output: Slot | undefined, input: Slot): string | undefined {
  if (output && !output.perPrimitive !== !input.perPrimitive)
    return qualifierDifference(`location ${input.location}`, rateOf(output), rateOf(input), 'per vertex');
  if (!output || (output.type.scalar === input.type.scalar && output.type.length >= input.type.length))
    return undefined;
  const types = [output, input].map(({ type }) => glslTypeName(type));
  return qualifierDifference(`location ${input.location}`, types[0], types[1], '');
}

function qualifiersDifference(name: string, output: Varying, input: Varying, consumer: Module): string | undefined {
  const strict = (qualifier: VaryingQualifier): boolean => consumer.rules.matchedQualifiers.includes(qualifier);
  const compare = (read: (end: Varying) => unknown, absent: string): string | undefined =>
    qualifierDifference(name, read(output), read(input), absent);
  return (
    compare(rateOf, 'per vertex') ||
    (strict('interpolation') && compare((end) => end.interpolation ?? 'smooth', '')) ||
    // Drivers have always let `centroid` differ, and shaders rely on it.
    (strict('sampling') && compare((end) => (end.sampling === 'sample' ? 'sample' : undefined), 'unqualified')) ||
    (strict('invariant') && compare((end) => (end.invariant ? 'invariant' : undefined), 'not')) ||
    undefined
  );
}

function checkInvariantBuiltins(producer: Module, consumer: Module, diagnostics: Diagnostics): void {
  for (const { name, span, decorations } of consumer.variables) {
    const source = decorations.builtin && decorations.invariant && INVARIANT_SOURCES[decorations.builtin];
    if (!source) continue;
    if (producer.variables.some((output) => output.decorations.builtin === source && output.decorations.invariant))
      continue;
    const outputName = source === 'position' ? 'gl_Position' : 'gl_PointSize';
    diagnostics.error(span, `'${name}' can only be invariant if '${outputName}' is`);
  }
}
