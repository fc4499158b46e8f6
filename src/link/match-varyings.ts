/** Pairs the outputs of one stage with the inputs of the next. */
import type { Module } from '../ir/module.js';
import type { Variable } from '../ir/nodes.js';
import { varyingName, varyingsOf } from '../target/slots.js';

export function hasLocation({ decorations, type }: Variable): boolean {
  return decorations.location !== undefined || (type.kind === 'struct' && type.members[0].location !== undefined);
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
