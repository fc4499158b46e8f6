/** The points at which the checker hands a declaration or a name to the code of an extension in `vulkan/`. */
import type { Space, Type } from '../../../ir/types.js';
import type { Span } from '../../../source/files.js';
import type { Checker, Name } from './checker.js';
import type { Qualifiers } from './qualifiers.js';
import type { ScopeSymbol } from './scopes.js';
import type { Declarator } from './structs.js';

export interface Hooks {
  /**
   * If the qualifiers of a global put it in an extension's address space, checks them all and returns that space. `type`
   * is left out for a block.
   */
  spaceOf(c: Checker, q: Qualifiers, type?: Type): Space | undefined;
  /** Sets the modes that the qualifiers of a declaration such as `layout(word) in;` declare. */
  declareModes(c: Checker, q: Qualifiers): void;
  /** Declares a block in an extension's own way, and returns whether it did. */
  declareBlock(
    c: Checker,
    q: Qualifiers,
    name: Name,
    members: readonly Declarator[],
    instance: Declarator | undefined,
  ): boolean;
  /** Looks up a name that is neither a plain variable nor a plain constant. It is asked again at each use. */
  symbol(c: Checker, name: string, span: Span): ScopeSymbol | undefined;
}

// The checker holds its `Extensions`, so their own file cannot import these types without a cycle.
declare module './extensions.js' {
  interface Extensions extends Hooks {}
}
