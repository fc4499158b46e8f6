/** The minifier for WGSL. */

import { minify } from '../../text/minify/index.js';
import { outline, walkClause } from '../../text/minify/outline.js';
import type { Output } from '../../text/output.js';
import type { SyntaxTree } from '../../text/tree.js';
import { loosenOperands } from './abstract-literals.js';
import { WgslRenderer } from './render.js';
import { isReserved } from './reserved.js';

export function minifyWgsl(tree: SyntaxTree): Output {
  for (const clause of outline(tree.flat())) walkClause(clause, loosenOperands);
  return minify(tree, WgslRenderer, isReserved);
}
