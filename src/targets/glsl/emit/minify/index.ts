/** What GLSL can leave out. */
import type { Syntax } from '../../../text/minify/index.js';
import { type Clause, eachClause } from '../../../text/minify/outline.js';
import { isBuiltinFunction, isKeyword } from '../reserved.js';
import { groupUniforms, mergeDeclarations, reuseVariables, typeLength } from './declarations.js';
import { dropParentheses } from './parentheses.js';

export const GLSL_SYNTAX: Syntax = { isReserved: (word) => isKeyword(word) || isBuiltinFunction(word), shorten, tidy };

function shorten(clauses: Clause[]): Clause[] {
  eachClause(clauses, (clause) => {
    const { head, body } = clause;
    if (body && head[0].text !== 'struct' && head[0].text !== 'layout') reuseVariables(body);
    clause.head = dropParentheses(head);
  });
  return groupUniforms(clauses);
}

function tidy(given: Clause[]): Clause[] {
  const clauses = mergeDeclarations(given);
  for (const [i, clause] of clauses.entries()) {
    if (!clause.body) continue;
    const keyword = clause.head[0].text;
    const last = clause.body.at(-1)?.body;
    if (keyword === 'switch' && last && last.length > 1 && last.at(-1)?.head[0].text === 'break') last.pop();
    const body = tidy(clause.body);
    clause.body = body;
    if (keyword === 'case' || keyword === 'default') clause.bare = body.every((inner) => typeLength(inner) === 0);
    else if (/^(if|else|for|while|do)$/.test(keyword) && isOneStatement(body))
      clause.bare = clauses[i + 1]?.head[0].text !== 'else' || !takesElse(body);
  }
  return clauses;
}

function isOneStatement(body: readonly Clause[]): boolean {
  return (
    body.length > 0 && typeLength(body[0]) === 0 && body.every(({ head }, i) => i === 0 || head[0].text === 'else')
  );
}

/** Whether an `else` after these clauses would be read as part of them. */
function takesElse(clauses: readonly Clause[]): boolean {
  const { head, body, bare } = clauses[clauses.length - 1];
  return head[0].text === 'if' || head[1]?.text === 'if' || Boolean(bare && body && takesElse(body));
}
