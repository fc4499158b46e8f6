/** The rules for which types each address space can hold, for variables and for pointers. */
import type { Span } from '../../../source/files.js';
import type { Expression } from '../parse/syntax.js';
import { isHostShareable } from '../types/queries.js';
import { type Access, type AddressSpace, Trait, type Type } from '../types/types.js';
import type { Checker } from './checker.js';
import { quoted } from './conversions.js';
import { enumerant } from './names.js';
import { ACCESS_MODES } from './predeclared.js';

/** The access mode of a variable or a pointer. Only the storage address space lets one be written. */
export function accessMode(c: Checker, space: AddressSpace, syntax: Expression | undefined): Access {
  if (!syntax) return space === 'function' || space === 'private' || space === 'workgroup' ? 'read_write' : 'read';
  const access = enumerant(c, syntax, 'access mode', ACCESS_MODES);
  if (space !== 'storage') c.fail(syntax.span, "only the address space 'storage' takes an access mode");
  if (access === 'write') c.fail(syntax.span, "a storage buffer cannot be 'write' only", "write 'read_write'");
  return access;
}

/** For each trait that not every address space can hold: what it is called, and the spaces that can. */
const CONFINED: readonly [Trait, string, readonly AddressSpace[]][] = [
  [Trait.vectorAtomic, 'atomic vectors', ['storage']],
  [Trait.atomic, 'atomics', ['storage', 'workgroup']],
  [Trait.buffer, 'buffer types', ['storage', 'uniform', 'workgroup']],
  [Trait.runtimeSized, 'runtime-sized types', ['storage']],
  [Trait.overrideSized, 'types whose length is an override', ['workgroup']],
];

/** A pointer may lead to a runtime-sized type in a uniform or workgroup buffer, which a variable cannot have. */
export function checkStoreType(
  c: Checker,
  type: Type,
  space: AddressSpace,
  access: Access,
  span: Span,
  isPointer: boolean,
): void {
  const { traits } = type;
  if (traits === Trait.none) return;
  if (traits & (Trait.unstorable | Trait.handle))
    c.fail(span, `the address space '${space}' cannot hold ${quoted(type)}`);
  const isView = isPointer && (space === 'uniform' || space === 'workgroup');
  for (const [trait, name, spaces] of CONFINED) {
    if (!(traits & trait) || spaces.includes(space) || (isView && trait === Trait.runtimeSized)) continue;
    c.fail(span, `the address space '${space}' cannot hold ${name}`, `use '${spaces.join("' or '")}'`);
  }
  if ((space === 'uniform' || space === 'storage' || space === 'immediate') && !isHostShareable(type)) {
    const message = `the address space '${space}' cannot hold ${quoted(type)}, since 'bool' has no layout for the host`;
    c.fail(span, message, "use 'u32' in its place");
  }
  if (space === 'immediate' && traits & Trait.array) c.fail(span, "the address space 'immediate' cannot hold arrays");
  if (traits & Trait.atomic && access !== 'read_write')
    c.fail(span, 'a storage buffer with atomics must be writable', "write '<storage, read_write>'");
}
