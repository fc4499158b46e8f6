/** The part of minifying that the languages share: short numbers, short names and no layout. */
import type { Expression } from '../expression.js';
import type { Output } from '../output.js';
import type { RendererClass } from '../renderer.js';
import type { SyntaxTree } from '../tree.js';
import { CompactOutput } from './compact-output.js';
import { Census, nameSupply } from './name-supply.js';
import { shortenOperands } from './numbers.js';
import { outline, walkClause } from './outline.js';
import { type Aliases, shortNames } from './short-names.js';

/** Shortens the numbers in the tree, and returns the output to render it to. */
export function minify(
  tree: SyntaxTree,
  Renderer: RendererClass,
  isReserved: (word: string) => boolean,
  aliases: Aliases = new Map(),
  neverHidden: ReadonlySet<Expression> = new Set(),
): Output {
  const items = tree.flat();
  const clauses = outline(items);
  for (const clause of clauses) walkClause(clause, shortenOperands);
  // Only the renderer knows which keywords the text will have.
  const census = new Census();
  new Renderer(census).module(tree);
  const globals = items.flatMap((item) => ('name' in item ? item.name : []));
  return new CompactOutput(shortNames(clauses, globals, aliases, neverHidden, nameSupply(census, isReserved)));
}
