/** Limits on the size of the input. Each is far above real use, and the error for exceeding one names it. */
export const LIMITS = {
  /** Characters of source, includes counted each time they are read. */
  sourceSize: 32 * 2 ** 20,
  /** Tokens of one shader, once its macros are expanded. */
  tokens: 2 ** 21,
  /** Bytes of SPIR-V. */
  moduleSize: 128 * 2 ** 20,
  /** Tokens that macro expansion may produce or copy in all. */
  expandedTokens: 8 * 2 ** 20,
  includeDepth: 64,
  /** `#include` directives carried out in one shader. */
  includes: 2 ** 14,
  /** Statements, parentheses, types or macro calls inside one another. Passes recurse this deep and no deeper. */
  nesting: 200,
  /** Scalars in one type. */
  typeSize: 2 ** 24,
  /** Scalars in a value, or in a GLSL variable other than a block or shared memory. Passes may split such a value. */
  valueSize: 2 ** 17,
  /** Members of all a shader's structs, blocks and globals, where a struct within counts each time that it is named. */
  members: 2 ** 19,
  /** Scalars of all the constant arrays and structs that a shader constructs or compares, and of its zeros. */
  constantSize: 2 ** 19,
  /** Declarations that the entry points of a WGSL module use, where each entry point counts its own. */
  staticUses: 2 ** 20,
  /** The highest `location`, and the invocations of a workgroup. */
  location: 2 ** 16 - 1,
  workgroupSize: 2 ** 16,
  /** IR instructions that the GLSL of one stage may produce. */
  instructions: 2 ** 20,
  /** Instructions that inlining may add to a module. */
  inlineGrowth: 2 ** 20,
  /** Instructions that unrolling may add to a module. Past that, loops stay loops. */
  unrollGrowth: 2 ** 16,
  /** Variants of one shader, and the combinations of its matrix before any is excluded. */
  variants: 2 ** 14,
  combinations: 2 ** 20,
  /** Macros and constants of a matrix of variants, and its exclusions. */
  axes: 256,
  exclusions: 256,
  /** Errors reported in one run. */
  errors: 50,
} as const;
