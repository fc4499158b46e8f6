/** Reads the decorations that say how a buffer or an image may be accessed. */
import type { Decorations } from '../../ir/interface.js';
import { Decoration } from '../../spirv/enums.generated.js';
import type { Annotations } from './annotations.js';

/** Notes the decoration, if it is about access. */
export function addAccess(decorations: Decorations, kind: Decoration): void {
  if (kind === Decoration.NonWritable) decorations.readonly = true;
  else if (kind === Decoration.NonReadable) decorations.writeonly = true;
  else if (kind === Decoration.Restrict) decorations.restrict = true;
  else if (kind === Decoration.Volatile) decorations.coherent = decorations.volatile = true;
  // Memory that another variable may name too can change between two reads, as coherent memory can.
  else if (kind === Decoration.Aliased) decorations.coherent = decorations.aliased = true;
  else if (kind === Decoration.Coherent) decorations.coherent = true;
}

const IF_ON_ALL = [Decoration.NonWritable, Decoration.NonReadable, Decoration.Restrict];
const IF_ON_ANY = [Decoration.Coherent, Decoration.Volatile, Decoration.Aliased];

/** Moves the decorations of a block's members to the block: a promise if all make it, and a demand if any does. */
export function addFromMembers(decorations: Decorations, members: readonly Annotations[]): void {
  for (const kind of IF_ON_ALL) if (members.every((member) => member.has(kind))) addAccess(decorations, kind);
  for (const kind of IF_ON_ANY) if (members.some((member) => member.has(kind))) addAccess(decorations, kind);
}
