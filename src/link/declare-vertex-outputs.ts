/**
 * Two stages that are compiled apart are sure to agree if they declare the same varyings. So a fragment shader whose
 * vertex shader is known is given that shader's varyings, and loses the unused ones that only it has.
 *
 *   out vec3 normal; out vec2 uv;  ||  in vec2 uv; in float unused;   =>   …  ||  in vec3 normal; in vec2 uv;
 */

import { hasLocation } from '../interface/match-varyings.js';
import { varyingName, varyingsOf } from '../interface/slots.js';
import type { Module } from '../ir/module.js';
import type { Pass } from '../pass/pass.js';
import type { LinkOptions } from './options.js';

const PLACEHOLDER = { placeholder: true, referenced: false, invariant: undefined, feedback: undefined };

export function declareVertexOutputs(module: Module, { vertexStage }: LinkOptions): boolean {
  const inputs = varyingsOf(module, 'input');
  const byName = inputs.filter((input) => !hasLocation(input));
  const vertex = byName.length > 0 ? vertexStage?.() : undefined;
  if (!vertex) return false;

  const written = new Set(vertex.outputs.map(varyingName));
  const unmatched = new Set(byName.filter((input) => !written.has(varyingName(input))));
  // If the fragment shader reads what this vertex shader does not have, it is meant for another one.
  if ([...unmatched].some(({ decorations }) => decorations.referenced)) return false;
  module.variables = module.variables.filter((variable) => !unmatched.has(variable));

  const read = new Set(inputs.map(varyingName));
  for (const output of vertex.outputs) {
    // The fragment shader may have an input of another name at a location that the source gives.
    if (read.has(varyingName(output)) || (hasLocation(output) && byName.length < inputs.length)) continue;
    const decorations = { ...output.decorations, ...PLACEHOLDER };
    module.addVariable(output.name, 'input', output.type, decorations, module.entry.span);
  }
  return unmatched.size > 0 || varyingsOf(module, 'input').length > inputs.length;
}

export const DECLARE_VERTEX_OUTPUTS: Pass<LinkOptions> = { name: 'declare-vertex-outputs', run: declareVertexOutputs };
