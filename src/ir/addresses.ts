/** Queries on buffer references, and the building of their operations. */
import type { Builder } from './builder.js';
import type { Decorations } from './interface.js';
import type { Inst } from './nodes.js';
import { Op, Reach, Sharing } from './op.js';
import { ADDRESSES, pointerTo, type Referent, type Type } from './types.js';

/** Whether a type is an address, contains one or points to one. */
export function holdsAddress({ scalars }: Type): boolean {
  return (scalars & ADDRESSES) !== 0;
}

/** The referent of a type that is known to be a defined address. */
export function referentOf(type: Type): Referent {
  if (type.kind !== 'address' || !type.referent) throw new TypeError('this type refers to nothing');
  return type.referent;
}

/** The `Sharing` that the decorations of a variable or of a referent give its accesses. */
export function declaredSharing({ coherent, volatile, reach = Reach.queueFamily }: Decorations): number {
  return (coherent ? reach : Reach.unstated) | (volatile ? Sharing.volatile : 0);
}

/** `sharing` is a `Sharing`. */
export function dereference(b: Builder, address: Inst, sharing: number): Inst {
  return b.emit(Op.dereference, pointerTo('physical', referentOf(address.type).type), [address], sharing);
}

export function castAddress(b: Builder, value: Inst, to: Type): Inst {
  return value.type === to ? value : b.emit(Op.castAddress, to, [value]);
}
