/** Minifies GLSL, which can share types between declarations, and leave out the last `break` of a switch. */
import { minify } from '../../../text/minify/index.js';
import type { Aliases } from '../../../text/minify/short-names.js';
import type { Output } from '../../../text/output.js';
import { nestedIn, type Statement } from '../../../text/statements.js';
import type { SyntaxTree } from '../../../text/tree.js';
import { GlslRenderer } from '../render.js';
import { isBuiltinFunction, isKeyword } from '../reserved.js';
import { groupUniforms, joinDeclarations, reuseVariables } from './declarations.js';

export function minifyGlsl(tree: SyntaxTree): Output {
  const items = tree.flat();
  const bodies = items.flatMap((item) => (item.kind === 'function' ? listsIn(item.body) : []));
  const aliases: Aliases = new Map();
  for (const body of bodies) reuseVariables(body, aliases);
  for (const section of tree) groupUniforms(section);
  const structs = items.filter((item) => item.kind === 'struct');
  // Once a loop's counter has hidden a struct, Mesa no longer finds that struct's constructor after the loop.
  const neverHidden = new Set(structs.map(({ name }) => name));
  const out = minify(tree, GlslRenderer, (word) => isKeyword(word) || isBuiltinFunction(word), aliases, neverHidden);
  // Declarations are joined after naming, which takes each of them to declare one name.
  const members = structs.map((struct) => struct.members);
  for (const list of [...tree, ...members, ...bodies]) joinDeclarations(list);
  for (const statement of bodies.flat()) dropLastBreak(statement);
  return out;
}

/** A list of statements and all the lists in it, each before those that it holds. */
function listsIn(statements: Statement[]): Statement[][] {
  return [statements, ...statements.flatMap(nestedIn).flatMap(listsIn)];
}

/** The last case keeps a `break` that is all it has, since a label must have a statement after it. */
function dropLastBreak(statement: Statement): void {
  const last = statement.kind === 'switch' ? statement.cases.at(-1)?.body : undefined;
  if (last && last.length > 1 && last.at(-1)?.kind === 'break') last.pop();
}
