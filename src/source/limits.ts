/** How large an input may be. Each limit is far above real use; past one, the error names it. */
export const LIMITS = {
  /** Characters of source, includes counted each time they are read. */
  sourceSize: 32 * 2 ** 20,
  /** Bytes of SPIR-V. */
  moduleSize: 128 * 2 ** 20,
  /** Tokens that macro expansion may produce or copy in all. */
  expandedTokens: 8 * 2 ** 20,
  includeDepth: 64,
  /** Statements, parentheses, types or macro calls inside one another. Passes recurse this deep and no deeper. */
  nesting: 200,
  /** Scalars in one type. */
  typeSize: 2 ** 24,
  /** Instructions that inlining may add to a module. */
  inlineGrowth: 2 ** 20,
  /** Instructions that unrolling may add to a module. Past that, loops stay loops. */
  unrollGrowth: 2 ** 16,
  /** Errors reported in one run. */
  errors: 50,
} as const;
