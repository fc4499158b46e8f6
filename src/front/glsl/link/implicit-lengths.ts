/** Gives implicitly sized arrays their final lengths. */
import { asStruct } from '../../../ir/type-queries.js';
import { arrayOf, type Type, withMembers } from '../../../ir/types.js';
import { Holds, holds } from '../check/types.js';
import { OUTERMOST, type VariableSymbol } from '../tree/tree.js';

/** Fills in the array lengths of `type`, whose key in the variable's `extents` is `slot`. */
function settle(variable: VariableSymbol, type: Type, slot: number): Type {
  if (!holds(type, Holds.unsizedArray)) return type;
  if (type.kind === 'array') {
    const extent = variable.extents?.get(slot) ?? 1;
    const length = type.length || (extent === Infinity ? 0 : extent);
    return arrayOf(settle(variable, type.element, 0), length, type.override);
  }
  const struct = asStruct(type);
  const { members } = struct;
  const runtimeSized = variable.space === 'storage' ? members.length - 1 : -1;
  const types = members.map((member, i) => (i === runtimeSized ? member.type : settle(variable, member.type, i)));
  if (members.every((member, i) => member.type === types[i])) return type;
  return withMembers(
    struct,
    members.map((member, i) => ({ ...member, type: types[i] })),
  );
}

/** The variable's type, with each array that has no declared length as long as its largest index needs. */
export function finalType(variable: VariableSymbol): Type {
  return settle(variable, variable.type, OUTERMOST);
}
