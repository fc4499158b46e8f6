/** Pairs the outputs of one stage with the inputs of the next. */
import type { Module } from '../ir/module.js';
import type { Declaration, Variable } from '../ir/nodes.js';
import { firstComponent, varyingName, varyingsOf } from './slots.js';

/**
 * Whether a varying has a location, on itself or on its members. In a block without its own location, either all
 * members have one or none has. The block may be in an array, with an element for each vertex.
 */
export function hasLocation({ decorations, type }: Declaration): boolean {
  const block = type.kind === 'array' ? type.element : type;
  return decorations.location !== undefined || (block.kind === 'struct' && block.members[0]?.location !== undefined);
}

/** Maps each input to the output of the same name. Names are ignored where both ends have a location. */
export function matchByName(producer: Module, consumer: Module): Map<Variable, Variable> {
  const outputs = new Map(varyingsOf(producer, 'output').map((output) => [varyingName(output), output]));
  const matches = new Map<Variable, Variable>();
  for (const input of varyingsOf(consumer, 'input')) {
    const output = outputs.get(varyingName(input));
    if (output && !(hasLocation(input) && hasLocation(output))) matches.set(input, output);
  }
  return matches;
}

/** Maps each input to the output that matches it by name, or else to the one at the same location and component. */
export function matchVaryings(producer: Module, consumer: Module): Map<Variable, Variable> {
  const located = (module: Module, space: 'input' | 'output'): Variable[] =>
    varyingsOf(module, space).filter(({ decorations }) => decorations.location !== undefined);
  const outputs = new Map(located(producer, 'output').map((output) => [firstComponent(output.decorations), output]));
  const matches = matchByName(producer, consumer);
  for (const input of located(consumer, 'input')) {
    const output = matches.get(input) ?? outputs.get(firstComponent(input.decorations));
    if (output) matches.set(input, output);
  }
  return matches;
}
