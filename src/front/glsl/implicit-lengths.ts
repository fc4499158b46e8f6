import { arrayOf, structOf, type Type } from '../../ir/types.js';
import { Holds, holds } from './check/types.js';
import { OUTERMOST, type VariableSymbol } from './tree.js';

/** The variable's type, with each array that has no declared length as long as its largest index needs. */
export function finalType({ type: declared, extents, space }: VariableSymbol): Type {
  const settle = (type: Type, slot: number): Type => {
    if (!holds(type, Holds.unsizedArray)) return type;
    if (type.kind === 'array') {
      const extent = extents?.get(slot) ?? 1;
      return arrayOf(settle(type.element, 0), type.length || (extent === Infinity ? 0 : extent), type.override);
    }
    if (type.kind !== 'struct') return type;
    const runtimeSized = space === 'storage' ? type.members.length - 1 : -1;
    return structOf(
      type.name,
      type.members.map((member, i) => (i === runtimeSized ? member : { ...member, type: settle(member.type, i) })),
    );
  };
  return settle(declared, OUTERMOST);
}
