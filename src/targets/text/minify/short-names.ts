/**
 * Gives each symbol and field the shortest name that is free.
 *
 *   fn area(size: vec2f) { let width = size.x; … }   =>   fn e(t: vec2f) { let r = t.x; … }
 *
 * Every scope starts again from the first name, and hides what it does not mention, so that similar code comes out
 * alike.
 */
import type { Expression } from '../expression.js';
import { LETTERS } from './name-supply.js';
import { type Clause, walkHead } from './outline.js';

/** Maps a symbol to the earlier variable whose name and storage it shares. */
export type Aliases = Map<Expression, Expression>;

/** A group of nodes that get the same name. */
interface Named {
  readonly nodes: Set<Expression>;
  /** The positions of its mentions, counted in clauses. */
  readonly positions: number[];
  /** The first of `positions` that is still ahead. */
  next: number;
  /** Whether a scope that does not mention it may give its name to something else. */
  readonly mayBeHidden: boolean;
}

interface Scope {
  readonly declared: Named[];
  readonly nested: Scope[];
  /** The positions of the scope's first and last clauses. */
  readonly start: number;
  end: number;
  /** Dawn resolves a name in a `continuing` block to the one in the loop's body, even if the block hides that. */
  readonly hidesNothing?: boolean;
}

/**
 * `globals` are the names that are declared at module scope, and `nameAt` gives the free names from the shortest on.
 * No local gets the name of one of `neverHidden`.
 */
export function shortNames(
  clauses: readonly Clause[],
  globals: readonly Expression[],
  aliases: Aliases,
  neverHidden: ReadonlySet<Expression>,
  nameAt: (index: number) => string,
): Map<Expression, string> {
  const { root, fields } = resolve(clauses, globals, aliases, neverHidden);
  const names = new Map<Expression, string>();
  const rename = ({ nodes }: Named, index: number): void => {
    for (const node of nodes) names.set(node, nameAt(index));
  };
  fields.forEach(rename);
  /** The current holder of each name, by the name's index. */
  const holders: (Named | undefined)[] = [];
  const assign = (scope: Scope, outerBound: number, least: number): void => {
    const hidden = new Map<number, Named | undefined>();
    const first = scope.hidesNothing ? outerBound : least;
    let index = first;
    let waiting = 0;
    const assignNestedBefore = (position: number): void => {
      while (scope.nested[waiting]?.start < position)
        assign(scope.nested[waiting++], Math.max(index, outerBound), first);
    };
    for (const named of scope.declared) {
      // Module scope may have no order, so all its names are given before any local's.
      if (scope !== root) assignNestedBefore(named.positions[0]);
      while (holders[index]?.mayBeHidden === false || isMentioned(holders[index], named.positions[0], scope.end)) {
        // Looking through every long name for one to hide would take quadratic time.
        if (++index >= LETTERS.length) index = Math.max(index, outerBound);
      }
      hidden.set(index, holders[index]);
      holders[index] = named;
      rename(named, index++);
    }
    assignNestedBefore(Infinity);
    for (const [at, named] of hidden) holders[at] = named;
  };
  assign(root, 0, 0);
  return names;
}

/** Whether there is a mention between two positions. `from` must not decrease from one call to the next. */
function isMentioned(named: Named | undefined, from: number, to: number): boolean {
  if (!named) return false;
  while (named.positions[named.next] < from) named.next++;
  return named.positions[named.next] <= to;
}

/** Builds the tree of scopes. A local is declared at its first mention. Fields that are spelled alike share a name. */
function resolve(
  clauses: readonly Clause[],
  globals: readonly Expression[],
  aliases: Aliases,
  neverHidden: ReadonlySet<Expression>,
): { root: Scope; fields: Named[] } {
  const root: Scope = { declared: [], nested: [], start: 0, end: Infinity };
  const fields: Named[] = [];
  const known = new Map<Expression | string, Named>();
  const lookUp = (node: Expression, scope: Scope): Named => {
    const key = node.kind === 'field' ? node.text : (aliases.get(node) ?? node);
    let named = known.get(key);
    if (!named) {
      named = { nodes: new Set(), positions: [], next: 0, mayBeHidden: !neverHidden.has(node) };
      known.set(key, named);
      (node.kind === 'field' ? fields : scope.declared).push(named);
    }
    named.nodes.add(node);
    return named;
  };
  for (const name of globals) if (name.kind === 'symbol') lookUp(name, root);
  let position = 0;
  const visit = (clause: Clause, outer: Scope): void => {
    const { body, loopPart } = clause;
    const start = ++position;
    const scope = body ? { declared: [], nested: [], start, end: 0, hidesNothing: loopPart === 'continuing' } : outer;
    const mentioned: Named[] = [];
    walkHead(clause, (node) => {
      if (node.kind === 'symbol' || node.kind === 'field') mentioned.push(lookUp(node, scope));
    });
    for (const named of mentioned) named.positions.push(position);
    if (!body) return;
    outer.nested.push(scope);
    for (const inner of body) visit(inner, scope);
    // A target's compiler may move a loop's test and step into its body, so the body must not hide what they mention.
    if (loopPart === 'while') for (const named of mentioned) named.positions.push(position);
    scope.end = loopPart === 'do' ? position + 1 : position;
  };
  for (const clause of clauses) visit(clause, root);
  return { root, fields };
}
