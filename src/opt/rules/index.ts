/** Applies the algebraic rules: finds the first that fits an instruction, and builds its replacement. */
import type { Builder } from '../../ir/builder.js';
import type { Inst } from '../../ir/nodes.js';
import type { Context } from '../../target/context.js';
import { ARITHMETIC_RULES } from './arithmetic.js';
import { BIT_FIELD_RULES } from './bit-fields.js';
import { BIT_RULES } from './bits.js';
import { DIVISION_RULES } from './division.js';
import { FLOAT_RULES } from './floats.js';
import { LATE_RULES } from './late.js';
import { LOGIC_RULES } from './logic.js';
import { Matcher, movesLanes } from './matcher.js';
import { type Rule, ruleText } from './rule.js';
import { buildTerm } from './term.js';
import { Forest } from './tree.js';

const EARLY_RULES: readonly Rule[] = [
  ARITHMETIC_RULES,
  DIVISION_RULES,
  FLOAT_RULES,
  BIT_RULES,
  BIT_FIELD_RULES,
  LOGIC_RULES,
].flat();

export const RULES: readonly Rule[] = [...EARLY_RULES, ...LATE_RULES];

/** A builder may apply rules to what it builds. One rewrite sets off no more than this many, so rewriting always ends. */
export const MOST_REWRITES = 64;

export const EARLY_FOREST = new Forest(EARLY_RULES);

/** These would hide patterns from the other rules, so they wait for the last sweep. */
export const LATE_FOREST = new Forest(LATE_RULES);

/** Serves one builder, for one pass. */
export class Rewriter {
  readonly matcher: Matcher;
  private depth = 0;
  private rewrites = 0;

  constructor(
    private readonly builder: Builder,
    private readonly context: Context,
  ) {
    this.matcher = new Matcher(builder.module, context);
  }

  /** Gives the value that takes the instruction's place, built at the builder's cursor. */
  apply(forest: Forest, inst: Inst): Inst | undefined {
    const tree = forest.treeFor(inst);
    if (!tree || movesLanes(inst)) return undefined;
    const { builder, matcher } = this;
    if (this.depth === 0) this.rewrites = 0;
    const match = this.rewrites < MOST_REWRITES && matcher.match(tree, inst);
    if (!match) return undefined;
    this.context.onRule?.(ruleText(match.rule));
    const { flags } = builder;
    this.rewrites++;
    this.depth++;
    const value = buildTerm(builder, match.replacement, matcher.bind(builder), inst.type);
    this.depth--;
    builder.flags = flags;
    return value;
  }
}
