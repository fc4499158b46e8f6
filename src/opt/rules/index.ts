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

/** What is kept for as long as a builder lives, which is for one pass. */
interface State {
  readonly matcher: Matcher;
  depth: number;
  rewrites: number;
}

const states = new WeakMap<Builder, State>();

function stateOf(builder: Builder, context: Context): State {
  let state = states.get(builder);
  if (!state) {
    state = { matcher: new Matcher(builder.module, context), depth: 0, rewrites: 0 };
    states.set(builder, state);
  }
  return state;
}

/** Gives the value that takes the instruction's place, built at the builder's cursor. */
export type Rewriter = (builder: Builder, inst: Inst, context: Context) => Inst | undefined;

export function rewriterOf(rules: readonly Rule[]): Rewriter {
  const forest = new Forest(rules);
  return (builder, inst, context) => {
    const tree = forest.treeFor(inst);
    if (!tree || movesLanes(inst)) return undefined;
    const state = stateOf(builder, context);
    if (state.depth === 0) state.rewrites = 0;
    const match = state.rewrites < MOST_REWRITES && state.matcher.match(tree, inst);
    if (!match) return undefined;
    context.onRule?.(ruleText(match.rule));
    const { flags } = builder;
    state.rewrites++;
    state.depth++;
    const value = buildTerm(builder, match.replacement, state.matcher.bind(builder), inst.type);
    state.depth--;
    builder.flags = flags;
    return value;
  };
}

export const applyRules = rewriterOf(EARLY_RULES);

/** These would hide patterns from the other rules, so they wait for the last sweep. */
export const applyLateRules = rewriterOf(LATE_RULES);
