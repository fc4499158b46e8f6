/**
 * The classes that an operation belongs to. Each row of the opcode table lists its own, and `hasTrait` tests them. A
 * pass asks for a trait wherever it means a class of operations, so that a new opcode is handled like the others of its
 * class.
 */
export enum Trait {
  none = 0,

  /** A value that no instruction computes, such as a constant or a parameter. It is in no region's list. */
  leaf = 1 << 0,
  /** An instruction that owns regions: `if`, `switch`, `loop` or `block`. */
  construct = 1 << 1,
  /** An instruction that ends a region. */
  terminator = 1 << 2,
  /** A terminator that targets an enclosing construct. */
  jump = 1 << 3,

  /** An operation that declares, addresses, accesses or synchronizes memory. */
  memory = 1 << 4,
  /** One of the memory operations that an ordinary variable needs: `var`, `access`, `load` or `store`. */
  variable = 1 << 5,
  atomic = 1 << 6,

  /** Every component of the result is a copy of a component of an operand. */
  move = 1 << 7,
  /** A move that only builds a composite or takes one apart, and so costs nothing on a GPU. */
  regroup = 1 << 8,

  /** Arithmetic that integers and floats both have, from `neg` to `clamp`. */
  arithmetic = 1 << 9,
  /** Arithmetic that C writes between its operands: `+`, `-`, `*`, `/` and `%`. */
  infix = 1 << 10,
  /** A quotient or a remainder, which on integers may trap. */
  division = 1 << 11,
  comparison = 1 << 12,
  /** A boolean or bitwise operator, a shift, `any` or `all`. */
  logic = 1 << 13,
  /** An integer function that counts, finds or moves bits, or gives the upper part of a wide result. */
  bitFunction = 1 << 14,
  /** A function of real numbers, applied to each component, such as `floor`, `mix` or `sin`. */
  floatFunction = 1 << 15,
  /** An operation that packs floats into a word. */
  pack = 1 << 16,
  /** A function of whole vectors, such as `dot` or `normalize`. */
  geometric = 1 << 17,
  /** An operation with a matrix as an operand or as its result. */
  matrix = 1 << 18,

  /** An operation such as `min` or `saturate`, which picks one of its operands, or a fixed limit, by comparing them. */
  bound = 1 << 19,
  /** An operation that never rounds, if its operands and its result have the same float format. */
  exact = 1 << 20,
  /** An operation that takes several times as long as an addition. */
  costly = 1 << 21,

  /** An operation that takes `ImageOperands`. */
  image = 1 << 22,
  derivative = 1 << 23,
  /** An operation that evaluates an input at another position in the pixel. */
  interpolation = 1 << 24,
  /** An operation that the invocations of a subgroup or quad execute together. */
  subgroup = 1 << 25,
  /** A subgroup operation that hands a value from one invocation to another, whatever its bits mean. */
  shuffle = 1 << 26,
  /** A subgroup reduction or scan. Its immediate is the `Op` that combines the values. */
  reduction = 1 << 27,
  /** An exponential, a logarithm, `pow`, or a circular or hyperbolic function or its inverse. */
  transcendental = 1 << 28,
}
