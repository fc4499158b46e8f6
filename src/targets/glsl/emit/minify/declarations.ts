/** Says each type fewer times. */
import { type Clause, eachClause, textOf } from '../../../text/minify/outline.js';
import { compoundAssignment } from './parentheses.js';

/** How many tokens stand before the name that a clause declares: its qualifiers and its type. 0 if it declares none. */
export function typeLength({ head, body }: Clause): number {
  if (body || /^(return|precision|invariant)$/.test(head[0].text)) return 0;
  return Math.max(0, head.findIndex(({ text }) => !/^[$\w]/.test(text)) - 1);
}

function typeOf(clause: Clause): string {
  return textOf(clause.head.slice(0, typeLength(clause)));
}

/** `float a; float b = 1.;` is `float a, b = 1.;`. */
export function mergeDeclarations(clauses: readonly Clause[]): Clause[] {
  const merged: Clause[] = [];
  let previous = '';
  for (const clause of clauses) {
    const type = typeOf(clause);
    if (type && type === previous) {
      const { head } = merged[merged.length - 1];
      head[head.length - 1].text = ',';
      for (const token of clause.head.slice(typeLength(clause))) head.push(token);
    } else merged.push(clause);
    previous = type;
  }
  return merged;
}

/** Brings the uniforms of one type together. Attributes keep their order, which drivers number them by. */
export function groupUniforms(clauses: readonly Clause[]): Clause[] {
  const groups = new Map<string | Clause, Clause[]>();
  for (const clause of clauses) {
    const key = clause.head[0].text === 'uniform' ? typeOf(clause) : clause;
    const group = groups.get(key);
    if (group) group.push(clause);
    else groups.set(key, [clause]);
  }
  return [...groups.values()].flat();
}

/**
 * Assigns to a variable that is no longer needed, instead of declaring another of its type.
 *
 *   vec2 a = f(); vec2 b = a * g(a); return b * b;   =>   vec2 a = f(); a *= g(a); return a * a;
 *
 * Both are of one scope, so no loop can come round to the old value.
 */
export function reuseVariables(body: readonly Clause[]): void {
  const lastMention = new Map<string, number>();
  for (const [i, clause] of body.entries()) {
    eachClause([clause], ({ head }) => {
      for (const { text } of head) if (text[0] === '$') lastMention.set(text, i);
    });
  }
  /** By the clause that last mentions them. */
  const expiring = body.map((): [type: string, name: string][] => []);
  const spare = new Map<string, string[]>();
  const aliases = new Map<string, string>();
  for (const [i, clause] of body.entries()) {
    for (const [type, name] of expiring[i])
      spare
        .set(type, spare.get(type) ?? [])
        .get(type)
        ?.push(name);
    const { head } = clause;
    const length = typeLength(clause);
    const [name, next] = [head[length]?.text, head[length + 1]?.text];
    let reused: string | undefined;
    if (length > 0 && next !== '[') {
      const type = typeOf(clause);
      // Without a value it must start at zero.
      reused = next === '=' ? spare.get(type)?.pop() : undefined;
      if (reused) aliases.set(name, reused);
      expiring[lastMention.get(name) as number].push([type, reused ?? name]);
    }
    eachClause([clause], (inner) => {
      for (const token of inner.head) token.text = aliases.get(token.text) ?? token.text;
    });
    if (!reused) continue;
    head.splice(0, length);
    compoundAssignment(head);
  }
}
