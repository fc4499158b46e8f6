/** Collects the qualifiers of a declaration. Each kind of declaration then checks which of them it allows. */
import { NONE } from '../../../ir/nodes.js';
import { innermostElement, type Type } from '../../../ir/types.js';
import type { Span } from '../../../source/files.js';
import { ANY_QUALIFIER_ORDER, SHADER4 } from '../language/gates.js';
import type { Checker } from './checker.js';
import type { LayoutField, LayoutQualifiers } from './layout-qualifiers.js';

export class Qualifiers {
  storage: 'in' | 'out' | 'inout' | 'attribute' | 'varying' | 'uniform' | 'buffer' | 'shared' | undefined = undefined;
  const: 'const' | undefined = undefined;
  interpolation: 'smooth' | 'flat' | 'noperspective' | 'pervertexEXT' | undefined = undefined;
  auxiliary: 'centroid' | 'sample' | 'patch' | 'perprimitiveEXT' | undefined = undefined;
  invariant: 'invariant' | undefined = undefined;
  precise: 'precise' | undefined = undefined;
  precision: 'lowp' | 'mediump' | 'highp' | undefined = undefined;
  memory: string[] | undefined = undefined;
  layout: LayoutQualifiers | undefined = undefined;
  /** A bit for each of `GROUPS` that is present. */
  ranks = 0;

  constructor(public span: Span) {}
}

/** The groups of qualifiers, in the order that GLSL requires before 4.20 and ES 3.10. */
const GROUPS = ['precise', 'invariant', 'interpolation', 'auxiliary', 'const', 'storage', 'precision'] as const;
export type QualifierGroup = (typeof GROUPS)[number] | 'memory';

const GROUP_WORDS = [
  'precise',
  'invariant',
  'smooth flat noperspective pervertexEXT',
  'centroid sample patch perprimitiveEXT',
  'const',
  'in out inout attribute varying uniform buffer shared',
  'lowp mediump highp',
];
const RANKS = new Map(GROUP_WORDS.flatMap((words, rank) => words.split(' ').map((word) => [word, rank] as const)));

export function addQualifier(c: Checker, q: Qualifiers, word: string, span: Span): void {
  const rank = RANKS.get(word);
  if (rank === undefined) {
    if (word === 'nonuniformEXT') c.unit.modes.nonUniformResources = true;
    else q.memory = [...(q.memory ?? []), word];
    return;
  }
  // EXT_gpu_shader4 declares the outputs of a fragment shader as `varying out`.
  if (word === 'out' && q.storage === 'varying' && c.has(`fragment&${SHADER4}`)) q.storage = undefined;
  const group = GROUPS[rank];
  const earlier = q[group];
  if (q.ranks >> rank > 1) c.require(ANY_QUALIFIER_ORDER, span, `'${word}' at this place among the qualifiers`);
  q.ranks |= 1 << rank;
  if (earlier) c.error(span, earlier === word ? `'${word}' is repeated` : `'${word}' cannot go with '${earlier}'`);
  else (q as Record<typeof group, string | undefined>)[group] = word;
}

/** Reports each qualifier that is not among those that `what` may have. */
export function allowOnly(
  c: Checker,
  q: Qualifiers,
  what: string,
  groups: readonly QualifierGroup[],
  fields: readonly LayoutField[] = NONE,
): void {
  if (!q.layout && !q.memory && q.ranks === 0) return;
  for (let rank = 0; rank < GROUPS.length; rank++) {
    if (q.ranks & (1 << rank) && !groups.includes(GROUPS[rank])) refuse(c, q, what, q[GROUPS[rank]] as string);
  }
  // `nontemporal` is only a hint, which uniform blocks take too.
  const memory = q.memory?.find((word) => word !== 'nontemporal');
  if (memory && !groups.includes('memory')) refuse(c, q, what, memory);
  let field: LayoutField;
  for (field in q.layout) {
    if (fields.includes(field)) continue;
    const value = q.layout?.[field];
    refuse(c, q, what, typeof value === 'string' ? value : field);
  }
}

/** Adds the memory qualifiers for a buffer reference, where they describe the memory that it refers to. */
export function groupsFor(type: Type, groups: readonly QualifierGroup[]): readonly QualifierGroup[] {
  return innermostElement(type).kind === 'address' ? [...groups, 'memory'] : groups;
}

function refuse(c: Checker, q: Qualifiers, what: string, word: string): void {
  c.error(q.span, `${what} cannot be qualified with '${word}'`);
}
