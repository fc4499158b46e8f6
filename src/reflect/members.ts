/** Describes the members of a block and their layout, for reflection. */

import type { TypeNamer } from '../interface/type-names.js';
import { elementLayout, type Layout, matrixOrder, partLayout } from '../ir/layout.js';
import type { Member, StructType, Type } from '../ir/types.js';
import { isZeroValue, partsOf, type Value } from '../ir/values.js';
import { jsonScalar } from './json.js';
import type { BlockMember, JsonScalar } from './reflection.js';

function scalarsOf(value: Value): JsonScalar[] {
  return typeof value === 'object' ? value.flatMap(scalarsOf) : [jsonScalar(value)];
}

export function describeMembers(block: StructType, layout: Layout, nameOf: TypeNamer, initial?: Value): BlockMember[] {
  return block.members.map((member, i) => {
    const placed = partLayout(layout, i);
    const described = describeMember(member, placed.offset, placed.layout, nameOf);
    const value = initial && partsOf(initial)[i];
    if (value !== undefined && !isZeroValue(value)) described.default = scalarsOf(value);
    return described;
  });
}

function describeMember(member: Member, offset: number, whole: Layout, nameOf: TypeNamer): BlockMember {
  const array: BlockMember['array'] = [];
  let { type } = member;
  let layout = whole;
  for (; type.kind === 'array'; type = type.element) {
    array.push({ length: type.length, stride: layout.stride });
    layout = elementLayout(layout);
  }
  const described: BlockMember = { name: member.name, type: nameOf(type), offset, size: whole.size };
  if (array.length > 0) described.array = array;
  if (type.kind === 'struct') described.members = describeMembers(type, layout, nameOf);
  if (type.kind === 'address') described.reference = true;
  if (type.kind === 'matrix') {
    const { vectorStride, rowMajor } = matrixOrder(layout);
    described.matrixStride = vectorStride;
    described.rowMajor = rowMajor;
  }
  if (member.location !== undefined) described.location = member.location;
  return described;
}

/** The minimum size of a buffer, in which a runtime-sized array counts as one element. */
export function minimumSize(type: Type, layout: Layout): number {
  if (type.kind === 'array' && type.length === 0) return layout.stride;
  if (type.kind !== 'struct') return layout.size;
  const last = partLayout(layout, type.members.length - 1);
  const end = last.offset + minimumSize(type.members[type.members.length - 1].type, last.layout);
  return Math.max(layout.size, end);
}
