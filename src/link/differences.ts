/** Describes how two shaders' declarations of one variable differ, for the messages of link errors. */

import { glslTypeName } from '../interface/type-names.js';
import type { Member, Type } from '../ir/types.js';

/**
 * Describes how the two types of `name` differ, or returns undefined if they match. Each shader has its own struct
 * types, so structs are compared member by member.
 */
export function typeDifference(
  name: string,
  a: Type,
  b: Type,
  memberDifference?: (path: string, a: Member, b: Member) => string | undefined,
): string | undefined {
  if (a === b) return undefined;
  const differs = `'${name}' is ${glslTypeName(a)} in one and ${glslTypeName(b)} in the other`;
  if (a.kind === 'array' && b.kind === 'array') {
    return a.length === b.length ? typeDifference(`${name}[]`, a.element, b.element, memberDifference) : differs;
  }
  if (a.kind !== 'struct' || b.kind !== 'struct') return differs;
  const names = [a, b].map(({ members }) => members.map((member) => member.name).join(', '));
  if (names[0] !== names[1]) return `'${name}' has the members (${names[0]}) in one and (${names[1]}) in the other`;
  for (const [i, member] of a.members.entries()) {
    const path = `${name}.${member.name}`;
    const difference =
      typeDifference(path, member.type, b.members[i].type, memberDifference) ??
      memberDifference?.(path, member, b.members[i]);
    if (difference) return difference;
  }
  return undefined;
}

/** Describes how a qualifier of `name` differs, or returns undefined if it does not. `absent` words a missing one. */
export function qualifierDifference(name: string, a: unknown, b: unknown, absent: string): string | undefined {
  return a === b ? undefined : `'${name}' is ${a ?? absent} in one and ${b ?? absent} in the other`;
}
