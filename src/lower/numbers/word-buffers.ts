/**
 * Prepares the buffers that hold number types which are being replaced, so that every byte keeps its offset.
 *
 *   buffer { uint8_t q[]; };  q[i]   =>   buffer { uint words[]; };  uint8_t(words[i >> 2] >> 8 * (i & 3))
 *
 * An 8-bit or 16-bit number has no room to grow, so its buffer becomes an array of words. A 64-bit number is as large
 * as the two words that replace it, so its buffer usually keeps its members, and only the layout is updated.
 */

import { Builder } from '../../ir/builder.js';
import { elementLayout, type Layout, layoutOf, matrixOrder, partLayout } from '../../ir/layout.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { containsType, hasScalar, partType } from '../../ir/type-queries.js';
import { arrayOf, type ScalarType, type Space, structOf, type Type } from '../../ir/types.js';
import { isInt64 } from '../../ir/values.js';
import type { Reporter } from '../../pass/pass.js';
import { redirectAccesses, type VirtualPointer } from '../buffers/virtual-pointers.js';
import { PAIR, WordBuffer, wordsType } from '../buffers/word-buffer.js';
import { retype } from '../resources/retype.js';

type Replaced = (type: Type) => boolean;

/** The type that the variable's layout describes. For an array of blocks, this is one element. */
function blockOf({ type, decorations }: Variable): Type {
  return type.kind === 'array' && !decorations.layout?.element ? type.element : type;
}

/**
 * Whether the block can keep its members. 64-bit vectors and matrices become arrays, but only a storage buffer packs
 * arrays tightly enough, and no array is row-major.
 */
function keepsMembers(type: Type, layout: Layout, space: Space, isReplaced: Replaced): boolean {
  const keeps = (index: number): boolean =>
    keepsMembers(partType(type, index), partLayout(layout, index).layout, space, isReplaced);
  if (type.kind === 'struct') return type.members.every((_, i) => keeps(i));
  if (type.kind === 'array') return keeps(0);
  if (!hasScalar(type) || !isReplaced(type.scalar)) return true;
  if (type.scalar.bits < 64 || (type.kind === 'matrix' && matrixOrder(layout).rowMajor)) return false;
  return type.kind === 'scalar' || space === 'storage';
}

function withPairs(type: Type, layout: Layout, isPair: Replaced): Layout {
  if (!containsType(type, isPair)) return layout;
  if (type.kind === 'scalar') return layoutOf(PAIR, 'std430');
  if (!layout.members) return { ...layout, element: withPairs(partType(type, 0), elementLayout(layout), isPair) };
  const members = layout.members.map((member, i) => ({
    ...member,
    layout: withPairs(partType(type, i), member.layout, isPair),
  }));
  return { ...layout, members };
}

function viewAsWords(b: Builder, variable: Variable): VirtualPointer {
  const { type, space, pointer, decorations } = variable;
  const [block, layout] = [blockOf(variable), variable.layout];
  const name = block.kind === 'struct' ? block.name : 'Words';
  const words = structOf(name, [{ name: 'words', type: wordsType(space, layout.size, false) }]);
  const isArray = type.kind === 'array' && type !== block;
  retype(pointer, space, isArray ? arrayOf(words, type.length, type.override) : words);
  decorations.layout = layoutOf(words, 'std430');
  // The block needs an instance name, since every such block has a member called `words`.
  decorations.anonymous = undefined;
  // Reflection has already recorded the default values, which the application uploads.
  variable.initializer = null;
  const inBlock = (start: () => Inst): VirtualPointer =>
    new WordBuffer(b, () => b.access(start(), 0), space === 'uniform').pointer(block, layout);
  return isArray ? { type, part: (index) => inBlock(() => b.access(pointer, index)) } : inBlock(() => pointer);
}

export function prepareBuffers(module: Module, scalars: readonly ScalarType[], report: Reporter): void {
  const isReplaced: Replaced = (type) => type.kind === 'scalar' && scalars.includes(type);
  const becomesPair: Replaced = (type) => isReplaced(type) && scalars.some(isInt64);
  const repacked: Variable[] = [];
  for (const variable of module.variables) {
    const { space, decorations } = variable;
    const block = blockOf(variable);
    if (!decorations.layout || !containsType(block, isReplaced)) continue;
    if (!keepsMembers(block, decorations.layout, space, isReplaced)) repacked.push(variable);
    else decorations.layout = withPairs(block, decorations.layout, becomesPair);
  }
  holdAsWords(module, repacked, report);
}

/** Declares the blocks as arrays of words, which fit any layout. No function may take a pointer into one. */
export function holdAsWords(module: Module, blocks: readonly Variable[], report: Reporter): void {
  if (blocks.length === 0) return;
  const b = new Builder(module);
  redirectAccesses(b, new Map(blocks.map((variable) => [variable.pointer, viewAsWords(b, variable)])), report);
}
