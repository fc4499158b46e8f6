/**
 * Turns a uniform block into an array of words if it has a layout that WebGPU allows and Vulkan does not. Without an
 * optional feature, Vulkan wants the matrices, arrays and structs of a uniform block on multiples of 16 bytes.
 *
 *   var<uniform> turn: mat2x2f;   =>   var<uniform> turn: array<vec4u, 1>;
 *
 * Other sources state such a layout only where their author has asked for that feature, so their blocks stay.
 */
import { alignUp, elementLayout, type Layout, partLayout } from '../../../ir/layout.js';
import type { Module } from '../../../ir/module.js';
import { isScalarOrVector, partType } from '../../../ir/type-queries.js';
import type { Type } from '../../../ir/types.js';
import { holdAsWords } from '../../../lower/numbers/word-buffers.js';
import type { Pass, Reporter } from '../../../pass/pass.js';

const EXTENDED_ALIGNMENT = 16;

function hasExtendedAlignment(type: Type, layout: Layout): boolean {
  if (isScalarOrVector(type)) return true;
  if (type.kind !== 'struct')
    return layout.stride % EXTENDED_ALIGNMENT === 0 && hasExtendedAlignment(partType(type, 0), elementLayout(layout));
  let free = 0;
  return type.members.every((member, i) => {
    const { offset, layout: inner } = partLayout(layout, i);
    if (offset < free) return false;
    if (isScalarOrVector(member.type)) return true;
    // Nothing may lie in the padding after a matrix, an array or a struct.
    free = alignUp(offset + inner.size, EXTENDED_ALIGNMENT);
    return offset % EXTENDED_ALIGNMENT === 0 && hasExtendedAlignment(member.type, inner);
  });
}

export function lowerUniformLayouts(module: Module, _: unknown, report: Reporter): boolean {
  if (!module.rules.followsWebGpu) return false;
  const blocks = module.variables.filter(
    ({ space, type, decorations: { layout } }) => space === 'uniform' && layout && !hasExtendedAlignment(type, layout),
  );
  holdAsWords(module, blocks, report);
  return blocks.length > 0;
}

export const LOWER_UNIFORM_LAYOUTS: Pass = { name: 'lower-uniform-layouts', run: lowerUniformLayouts };
