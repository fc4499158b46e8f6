/**
 * Makes a separately compiled fragment shader declare the same varyings as its vertex shader, if that is known, so that
 * the two are sure to agree on locations. The fragment shader gains the vertex shader's other outputs as inputs, and
 * loses the unused inputs that have no output.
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
  // A fragment shader that reads a varying which this vertex shader lacks is meant for another vertex shader.
  if ([...unmatched].some(({ decorations }) => decorations.referenced)) return false;
  module.variables = module.variables.filter((variable) => !unmatched.has(variable));

  const read = new Set(inputs.map(varyingName));
  for (const output of vertex.outputs) {
    // An output with a declared location may already be matched by an input of another name.
    if (read.has(varyingName(output)) || (hasLocation(output) && byName.length < inputs.length)) continue;
    const decorations = { ...output.decorations, ...PLACEHOLDER };
    module.addVariable(output.name, 'input', output.type, decorations, module.entry.span);
  }
  return unmatched.size > 0 || varyingsOf(module, 'input').length > inputs.length;
}

export const DECLARE_VERTEX_OUTPUTS: Pass<LinkOptions> = { name: 'declare-vertex-outputs', run: declareVertexOutputs };
