/**
 * Turns each uniform block that std140 cannot lay out into an array of words. GLSL ES 3.00 has no other layout whose
 * offsets are known, and no `offset` qualifier.
 *
 *   layout(std430) uniform Blur { float weights[4]; };   =>   layout(std140) uniform Blur { uvec4 words[1]; };
 */
import type { Module } from '../../../ir/module.js';
import type { Variable } from '../../../ir/nodes.js';
import { asStruct } from '../../../ir/type-queries.js';
import { inlineRequired, takingPointersInto } from '../../../lower/inline-required.js';
import { holdAsWords } from '../../../lower/numbers/word-buffers.js';
import type { Pass, Reporter } from '../../../pass/pass.js';
import { std140Members } from '../std140.js';

function defiesStd140({ space, type, decorations: { layout } }: Variable): boolean {
  return space === 'uniform' && layout !== undefined && !std140Members(asStruct(type), layout);
}

export function lowerBlockLayouts(module: Module, _: unknown, report: Reporter): boolean {
  const blocks = module.variables.filter(defiesStd140);
  holdAsWords(module, blocks, report);
  return blocks.length > 0;
}

export const LOWER_BLOCK_LAYOUTS: Pass = {
  name: 'lower-block-layouts',
  requires: inlineRequired(takingPointersInto('uniform')),
  run: lowerBlockLayouts,
};
