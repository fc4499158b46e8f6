/**
 * Makes fragment inputs of the compatibility profile read as zero if the previous stage does not declare them, for
 * targets on which every input needs an output. A `gl_TexCoord` output that is too short is padded with zeros.
 *
 *   out vec4 gl_TexCoord[1]  ||  in vec4 gl_TexCoord[3], gl_Color
 *   =>   out vec4 gl_TexCoord[3]  ||  in vec4 gl_TexCoord[3]
 */

import { matchByName } from '../../interface/match-varyings.js';
import { varyingsOf } from '../../interface/slots.js';
import type { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { partCount } from '../../ir/type-queries.js';
import type { ProgramPass } from '../../pass/pass.js';
import { retypePaths } from '../resources/retype.js';
import { adjustOutput, readAsZero, VEC4 } from './io-to-temporaries.js';

export function supplyVaryings(modules: readonly Module[]): boolean {
  const [producer, fragment] = modules.slice(-2);
  if (fragment?.stage !== 'fragment') return false;
  const inputs = varyingsOf(fragment, 'input').filter(
    ({ decorations }) => decorations.predeclared && decorations.location === undefined,
  );
  if (inputs.length === 0) return false;
  const outputs = matchByName(producer, fragment);
  const count = producer.variables.length;
  for (const input of inputs) {
    const output = outputs.get(input);
    if (!output) readAsZero(fragment, input);
    else if (partCount(output.type) < partCount(input.type)) {
      const zero = producer.number(VEC4, 0);
      const padded = (b: Builder, all: Inst): Inst => {
        const zeros = new Array(partCount(input.type) - partCount(all.type)).fill(zero);
        return b.construct(input.type, [...b.parts(all), ...zeros]);
      };
      adjustOutput(producer, output, padded, input.type);
    }
  }
  retypePaths(producer);
  retypePaths(fragment);
  return producer.variables.length > count || inputs.some((input) => !outputs.has(input));
}

export const SUPPLY_VARYINGS: ProgramPass = { name: 'supply-varyings', runOnProgram: supplyVaryings };
