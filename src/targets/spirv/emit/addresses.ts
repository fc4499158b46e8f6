/** The operations on buffer references, and the alignment of what they lead to. */
import { referentOf } from '../../../ir/addresses.js';
import { partLayout } from '../../../ir/layout.js';
import { constantIndex, type Inst, indicesOf, rootOf } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { containsType } from '../../../ir/type-queries.js';
import { I64, type Type, U64 } from '../../../ir/types.js';
import { Spv } from '../../../spirv/enums.generated.js';
import type { Writer, Writers } from './code.js';

/** The size of the widest scalar or address in a type. */
function scalarAlignment(type: Type): number {
  const holds = (bytes: number): boolean =>
    containsType(type, (part) => part.kind === 'address' || part.scalar?.bits === 8 * bytes);
  return [8, 4, 2].find(holds) ?? 1;
}

/** A power of two that divides the address of a `physical` pointer. Vulkan requires that of its scalars in any case. */
export function alignmentOf(pointer: Inst): number {
  const { align, decorations } = referentOf(rootOf(pointer).args[0].type);
  let layout = decorations.layout;
  let offset = 0;
  let strides = align;
  for (const index of indicesOf(pointer)) {
    const known = index.type === I64 ? undefined : constantIndex(index);
    const part = partLayout(layout, known ?? 0);
    if (known === undefined) strides |= layout.stride;
    offset += part.offset;
    layout = part.layout;
  }
  const bits = offset | strides;
  return Math.max(bits & -bits, scalarAlignment(pointer.pointee));
}

const castAddress: Writer = (code, inst) => {
  const [from] = inst.args;
  if (from.type === U64) return [Spv.ConvertUToPtr, code.id(from)];
  if (inst.type === U64) return [Spv.ConvertPtrToU, code.id(from)];
  return [code.typeOf(from) === code.typeOf(inst) ? Spv.CopyObject : Spv.Bitcast, code.id(from)];
};

export const ADDRESS_WRITERS: Writers = {
  // In SPIR-V an address is a pointer already.
  [Op.dereference]: (code, { args }) => code.id(args[0]),
  [Op.castAddress]: castAddress,
  [Op.offsetAddress]: (code, { args }) => [Spv.PtrAccessChain, ...code.idsOf(args)],
};
