/** Applies algebraic rules: finds the first that fits an instruction, and builds its replacement. */
import type { Builder } from '../../ir/builder.js';
import type { Inst } from '../../ir/nodes.js';
import { Matcher, movesComponents } from './matcher.js';
import { type RuleOptions, ruleText } from './rule.js';
import { buildTerm } from './term.js';
import type { Forest, ParsedRule } from './tree.js';

/**
 * A builder may apply rules to what it builds. One rewrite sets off no more than this many, so rewriting always ends.
 */
export const MOST_REWRITES = 64;

/** A rewriter belongs to one builder, and lasts for one pass. */
export class Rewriter {
  readonly matcher: Matcher;
  private depth = 0;
  private rewrites = 0;

  constructor(
    private readonly builder: Builder,
    private readonly options: RuleOptions,
  ) {
    this.matcher = new Matcher(builder.module, options);
  }

  /** Gives the value that takes the instruction's place, built at the builder's cursor. */
  apply(forest: Forest, inst: Inst): Inst | undefined {
    const tree = forest.treeFor(inst);
    if (!tree || movesComponents(inst)) return undefined;
    if (this.depth === 0) this.rewrites = 0;
    const match = this.rewrites < MOST_REWRITES ? this.matcher.match(tree, inst) : undefined;
    return match && this.build(match, inst);
  }

  private build(match: ParsedRule, inst: Inst): Inst {
    const { builder, matcher } = this;
    this.options.onRule?.(ruleText(match.rule));
    const { flags } = builder;
    this.rewrites++;
    this.depth++;
    const bindings = matcher.bind(builder);
    match.rule.checkTypes?.(inst, bindings);
    const value = buildTerm(builder, match.replacement, bindings, inst.type);
    this.depth--;
    builder.flags = flags;
    return value;
  }
}
