/** Describes the types of buffer reference, so that an application can lay out the memory that it hands to a shader. */
import { typeNamerFor } from '../interface/type-names.js';
import type { Module } from '../ir/module.js';
import { Op } from '../ir/op.js';
import { containsType } from '../ir/type-queries.js';
import { ADDRESSES, type AddressType, type Type } from '../ir/types.js';
import { walkModule } from '../ir/walk.js';
import { describeMembers } from './members.js';
import type { ReferenceType } from './reflection.js';

/** Lists the types that the variables hold, then those that the code follows, and then those that these lead to. */
export function describeReferences(module: Module): ReferenceType[] | undefined {
  if (!module.mayMention({ scalars: ADDRESSES })) return undefined;
  const found = new Set<AddressType>();
  const collect = (whole: Type): boolean =>
    containsType(whole, (part) => {
      if (part.kind === 'address') found.add(part);
      return false;
    });
  for (const { type, space } of module.variables) if (space !== 'private') collect(type);
  walkModule(module, ({ op, args }) => void (op === Op.dereference && collect(args[0].type)));
  const nameOf = typeNamerFor(module);
  const described: ReferenceType[] = [];
  for (const { name, referent } of found) {
    if (!referent) continue;
    const { type, align } = referent;
    const layout = referent.decorations.layout;
    const members = type.kind === 'struct' ? describeMembers(type, layout, nameOf) : [];
    described.push({ name, type: nameOf(type), ...(align > 1 && { align }), size: layout.size, members });
    collect(type);
  }
  return described.length > 0 ? described : undefined;
}
