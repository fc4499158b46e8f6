/** Matches instructions against the rules, and builds the replacement of the first that fits. */
import type { Builder } from '../../ir/builder.js';
import { Flag, type Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { OPCODES } from '../../ir/opcodes/table.js';
import { scalarOf, type Type } from '../../ir/types.js';
import type { Value } from '../../ir/values.js';
import { resolve } from '../../ir/walk.js';
import type { Context } from '../../target/context.js';
import { ARITHMETIC_RULES } from './arithmetic.js';
import { LOGIC_RULES } from './logic.js';
import { parseTerm, type Rule, type Term } from './rule.js';

export const RULES: readonly Rule[] = [...ARITHMETIC_RULES, ...LOGIC_RULES];

interface ParsedRule {
  readonly pattern: Term;
  readonly replacement: Term;
  readonly exact: boolean;
  /** An opcode that one of the operands must have, if there is any. Most instructions fail this first test. */
  readonly needs: Op | undefined;
}

/** By the opcode at the root of the pattern. Filled on first use. */
let index: ParsedRule[][] | undefined;

function opcodeOf(term: Term): Op | undefined {
  if (term.kind === 'operation') return term.op;
  return term.kind === 'number' || term.constant ? Op.constant : undefined;
}

function hasOperand({ args }: Inst, op: Op): boolean {
  for (let i = 0; i < args.length; i++) if (args[i].op === op) return true;
  return false;
}

function buildIndex(): ParsedRule[][] {
  const byOp = OPCODES.map((): ParsedRule[] => []);
  for (const rule of RULES) {
    const names: string[] = [];
    const pattern = parseTerm(rule.pattern, names);
    if (pattern.kind !== 'operation') throw new Error(`the pattern ${rule.pattern} is not an operation`);
    byOp[pattern.op].push({
      pattern,
      replacement: parseTerm(rule.replacement, names),
      exact: rule.exact,
      needs: pattern.operands.map(opcodeOf).find((op) => op !== undefined),
    });
  }
  return byOp;
}

/** The values of the variables, by slot. Slots are numbered in the order that a match fills them. */
type Bindings = Inst[];

export function applyRules(builder: Builder, inst: Inst, { exactFloat }: Context): Inst | undefined {
  index ??= buildIndex();
  const rules = index[inst.op];
  if (rules.length === 0) return undefined;
  const bindings: Bindings = [];
  for (const { pattern, replacement, exact, needs } of rules) {
    if ((!exact && exactFloat) || (needs !== undefined && !hasOperand(inst, needs))) continue;
    if (matches(pattern, inst, bindings, exact, 0) >= 0) return buildTerm(builder, replacement, bindings, inst.type);
  }
  return undefined;
}

/** Given that `bound` slots are filled, gives how many are after the match, or -1 if there is none. */
function matches(term: Term, value: Inst, bindings: Bindings, exact: boolean, bound: number): number {
  if (term.kind === 'number')
    return value.op === Op.constant && isAll(value.value, term.value, value.type) ? bound : -1;
  if (term.kind === 'variable') {
    if (term.slot < bound) return bindings[term.slot] === value ? bound : -1;
    if (term.constant && value.op !== Op.constant) return -1;
    for (const test of term.tests) if (!test(value)) return -1;
    bindings[term.slot] = value;
    return bound + 1;
  }
  if (value.op !== term.op || (!exact && value.flags & Flag.precise)) return -1;
  for (let swap = 0; swap <= Number(OPCODES[term.op].commutative); swap++) {
    let filled = bound;
    for (let i = 0; filled >= 0 && i < term.operands.length; i++) {
      filled = matches(term.operands[i], resolve(value.args[i < 2 ? i ^ swap : i]), bindings, exact, filled);
    }
    if (filled >= 0) return filled;
  }
  return -1;
}

/** -0 is not 0, and an unsigned -1 is all ones. */
function isAll(value: Value, n: number, type: Type): boolean {
  if (typeof value === 'object') return value.every((lane) => isAll(lane, n, type));
  if (typeof value === 'bigint') return Number(BigInt.asIntN(64, value)) === n;
  const { class: kind, bits } = scalarOf(type);
  return Object.is(Number(value), kind === 'uint' && n < 0 ? n + 2 ** bits : n);
}

export function buildTerm(builder: Builder, term: Term, bindings: Bindings, type: Type): Inst {
  if (term.kind === 'variable') return bindings[term.slot];
  if (term.kind === 'number') return builder.number(type, term.value);
  const built = term.operands.map((operand) =>
    operand.kind === 'number' ? undefined : buildTerm(builder, operand, bindings, type),
  );
  const sibling = built.findLast((operand) => operand)?.type ?? type;
  return builder.op(
    term.op,
    ...built.map((operand, i) => operand ?? buildTerm(builder, term.operands[i], bindings, sibling)),
  );
}
