/** The minifier for WGSL. */

import { minify } from '../../text/minify/index.js';
import type { Output } from '../../text/output.js';
import type { SyntaxTree } from '../../text/tree.js';
import { WgslRenderer } from './render.js';
import { isReserved } from './reserved.js';

/** WGSL's grammar leaves nothing to shorten beyond what the languages share. */
export function minifyWgsl(tree: SyntaxTree): Output {
  return minify(tree, WgslRenderer, isReserved);
}
