/** The memory layout of interface blocks. */
import { type Layout, layoutOf, structLayout } from '../../../ir/layout.js';
import type { StructType } from '../../../ir/types.js';
import type { Block } from './tree.js';

/** Computes the member offsets of a uniform, buffer or push constant block. */
export function blockLayout(type: StructType, { packing, members }: Block): Layout {
  const placements = members.map(({ rowMajor, offset, align }, i) => ({
    layout: layoutOf(type.members[i].type, packing, rowMajor),
    offset,
    align,
  }));
  return structLayout(placements, packing);
}
