/** Checks a variable's decorations. Those of IR text and of a user's pass have met no type checker. */
import type { Decorations } from './interface.js';
import type { Layout } from './layout.js';
import type { Variable } from './nodes.js';
import { partCount, partType } from './type-queries.js';
import { innermostElement, type Type } from './types.js';

const isCount = (value: unknown): boolean => typeof value === 'number' && Number.isInteger(value) && value >= 0;
const isString = (value: unknown): boolean => typeof value === 'string';
const isOneOf =
  (...choices: unknown[]) =>
  (value: unknown): boolean =>
    choices.includes(value);

/** The decorations that passes compute with, or print. */
const ACCEPTS: { readonly [Name in keyof Decorations]?: (value: unknown) => boolean } = {
  location: isCount,
  component: isOneOf(0, 1, 2, 3),
  index: isOneOf(0, 1),
  set: isCount,
  binding: isCount,
  offset: isCount,
  stream: isCount,
  attachment: isCount,
  reach: isOneOf(1, 2, 3, 4, 5),
  builtin: isString,
  block: isString,
  path: Array.isArray,
  interpolation: isOneOf('smooth', 'flat', 'noperspective', 'pervertex'),
  precision: isOneOf('low', 'medium', 'high'),
};

function fits(layout: Layout | undefined, type: Type): boolean {
  if (!layout || ![layout.size, layout.align, layout.stride].every(isCount)) return false;
  if (type.kind === 'scalar' || type.kind === 'atomic' || type.kind === 'address') return true;
  if (type.kind === 'vector' || type.kind === 'matrix' || type.kind === 'array')
    return fits(layout.element, partType(type, 0));
  const { members } = layout;
  if (type.kind !== 'struct' || members?.length !== partCount(type)) return false;
  return type.members.every((member, i) => isCount(members[i]?.offset) && fits(members[i].layout, member.type));
}

/** Returns what is wrong with the decorations, if anything is. */
export function faultInDecorations({
  decorations,
  type,
  space,
}: Pick<Variable, 'decorations' | 'type' | 'space'>): string | undefined {
  const given = new Map<string, unknown>(Object.entries(decorations));
  for (const [name, accepts] of Object.entries(ACCEPTS))
    if (given.get(name) !== undefined && !accepts(given.get(name))) return `has an invalid ${name}`;
  const { layout } = decorations;
  if (layout === undefined) return ['storage', 'push', 'shaderRecord'].includes(space) ? 'has no layout' : undefined;
  // An array of blocks has the layout of one block.
  return fits(layout, type) || fits(layout, innermostElement(type))
    ? undefined
    : 'has a layout that does not fit its type';
}
