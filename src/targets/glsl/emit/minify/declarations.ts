/** Rewrites declarations so that each type is written fewer times. All of these change the list that they are given. */
import { getOrInsert } from '../../../../ir/collections.js';
import { type Expression, infix, located } from '../../../text/expression.js';
import { outline, walkClause } from '../../../text/minify/outline.js';
import type { Aliases } from '../../../text/minify/short-names.js';
import { type Declaration, type Statement, simple } from '../../../text/statements.js';
import type { Item } from '../../../text/tree.js';

/** A key that is equal for declarations that can share qualifiers and type. A layout or `invariant` is never shared. */
function typeKey({ qualifiers, type }: Declaration): string | undefined {
  if (qualifiers.some(({ kind, text }) => kind === 'call' || text === 'invariant')) return undefined;
  return [...qualifiers, type].map((leaf) => leaf?.text).join(' ');
}

/** `float a; float b = 1.;` becomes `float a, b = 1.;`. */
export function joinDeclarations(list: (Statement | Item)[]): void {
  let joined: Declaration[] = [];
  let previous: string | undefined;
  for (const node of list.splice(0)) {
    const key = node.kind === 'declare' ? typeKey(node) : undefined;
    if (node.kind !== 'declare') list.push(node);
    else if (key && key === previous) joined.push(node);
    else {
      joined = [];
      node.joined = joined;
      list.push(node);
    }
    previous = key;
  }
}

/** Brings the uniforms of one type together. Attributes keep their order, which drivers number them by. */
export function groupUniforms(section: Item[]): void {
  const groups = new Map<string | Item, Item[]>();
  for (const item of section.splice(0)) {
    const key = (item.kind === 'declare' && item.qualifiers[0]?.text === 'uniform' && typeKey(item)) || item;
    getOrInsert(groups, key, () => []).push(item);
  }
  for (const item of [...groups.values()].flat()) section.push(item);
}

/**
 * Assigns to a variable that is no longer needed, instead of declaring another of its type.
 *
 *   vec2 a = f(); vec2 b = a * g(a); return b * b;   =>   vec2 a = f(); a *= g(a); return a * a;
 *
 * Both are of one scope, so no loop can come round to the old value.
 */
export function reuseVariables(body: Statement[], aliases: Aliases): void {
  const clauses = outline(body);
  const lastMention = new Map<Expression, number>();
  for (const [i, clause] of clauses.entries()) {
    walkClause(clause, (node) => {
      if (node.kind === 'symbol') lastMention.set(node, i);
    });
  }
  /** Variables with their types, by the clause that last mentions them. */
  const expiring = new Map<number | undefined, [type: string | undefined, name: Expression][]>();
  const spare = new Map<string | undefined, Expression[]>();
  const assignments = new Map<Statement, Statement>();
  for (const [i, { declaration }] of clauses.entries()) {
    for (const [type, name] of expiring.get(i) ?? []) getOrInsert(spare, type, () => []).push(name);
    if (!declaration || declaration.length !== undefined) continue;
    const { name, value, span } = declaration;
    const type = typeKey(declaration);
    // A variable without a value must start at zero.
    const reused = value && spare.get(type)?.pop();
    getOrInsert(expiring, lastMention.get(name), () => []).push([type, reused ?? name]);
    if (!value || !reused) continue;
    aliases.set(name, reused);
    assignments.set(declaration, simple('assign', assignment(name, value, aliases), span));
  }
  for (const [i, statement] of body.entries()) body[i] = assignments.get(statement) ?? statement;
}

/** `a = a + b * c` becomes `a += b * c`. */
function assignment(name: Expression, value: Expression, aliases: Aliases): Expression {
  const [left, right] = value.operands;
  const updates =
    value.kind === 'infix' && '+-*/'.includes(value.text) && (aliases.get(left) ?? left) === aliases.get(name);
  return updates ? located(infix(name, `${value.text}=`, right), value.span) : infix(name, '=', value);
}
