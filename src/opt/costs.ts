/** What the optimizer takes to be cheap on a target. Costs decide which code is better, and never which is right. */
export interface Costs {
  /**
   * Every value that outlives a branch, or that is used twice, needs a named variable. The optimizer then moves code
   * only where that saves much work.
   */
  readonly namesValues: boolean;
  /** One operation that does the work of two, such as `fma`, is cheaper than the two. */
  readonly fusesOperations: boolean;
  /** The cost that may be executed speculatively to remove a branch, in the units of `analysis/cost.ts`. */
  readonly speculation: number;
  /** By how many operations unrolling may make a loop grow. */
  readonly unrollGrowth: number;
  /** If given, any function is inlined whose copies add at most this many operations, even a lowering's routine. */
  readonly inlineGrowth?: number;
  /** If given, a function of more operations stays one even if it is called once, unless the output is minified. */
  readonly largestInlined?: number;
}

/**
 * The costs for code that people read. A large `select` reads worse than an `if`, and a `for` better than its unrolled
 * copies. A function of more than a dozen lines or so tells a reader more by its name than by its body.
 */
export const READABLE_COSTS: Costs = {
  namesValues: true,
  fusesOperations: false,
  speculation: 4,
  unrollGrowth: 0,
  largestInlined: 32,
};

/** The costs for code that only a machine reads, in which a loop's labels and branches count as six operations. */
export const MACHINE_COSTS: Costs = { namesValues: false, fusesOperations: false, speculation: 12, unrollGrowth: 6 };
