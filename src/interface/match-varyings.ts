/** Pairs the outputs of one stage with the inputs of the next. */
import type { Module } from '../ir/module.js';
import type { Declaration, Variable } from '../ir/nodes.js';
import { firstComponent, varyingName, varyingsOf } from './slots.js';

/** In a block with none of its own, all the members have one or none has. It may be an array, with a block for each vertex. */
export function hasLocation({ decorations, type }: Declaration): boolean {
  const block = type.kind === 'array' ? type.element : type;
  return decorations.location !== undefined || (block.kind === 'struct' && block.members[0]?.location !== undefined);
}

/** The output for each input that is matched by name. Where both ends have a location, names do not count. */
export function matchByName(producer: Module, consumer: Module): Map<Variable, Variable> {
  const outputs = new Map(varyingsOf(producer, 'output').map((output) => [varyingName(output), output]));
  const matches = new Map<Variable, Variable>();
  for (const input of varyingsOf(consumer, 'input')) {
    const output = outputs.get(varyingName(input));
    if (output && !(hasLocation(input) && hasLocation(output))) matches.set(input, output);
  }
  return matches;
}

/** The output for each input that has one of its name, or else one that starts where it does. */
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
