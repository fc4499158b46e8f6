/** Suggests names for values that the author did not name. */

import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { BOOL } from '../../ir/types.js';

/** Names a value after the memory that it is loaded from or stored to, or else after its kind. */
export function hintFor(value: Inst): string {
  const { op, args, next } = value;
  if ((op === Op.load || op === Op.opaque) && args[0].name) return `${args[0].name}_value`;
  const place = op === Op.load ? args[0] : next?.op === Op.store && next.args[1] === value ? next.args[0] : undefined;
  const name = place && nameOfPlace(place);
  if (name) return name.replace(/^gl_/, '');
  if (value.type === BOOL) return 'holds';
  return op === Op.sample || op === Op.fetch ? 'texel' : 't';
}

/** The last member in a path, or else its variable. */
function nameOfPlace(pointer: Inst): string {
  if (pointer.op !== Op.access) return pointer.op === Op.global ? pointer.name : '';
  const [{ pointee }, index] = pointer.args;
  return pointee.kind === 'struct' ? pointee.members[index.number].name : nameOfPlace(pointer.args[0]);
}
