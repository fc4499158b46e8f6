/**
 * Finds the first rule that matches an instruction. It walks a discrimination tree, looking through swizzles, and then
 * tests the rule's conditions.
 */
import { staysInDomain } from '../../analysis/domains.js';
import { Origins } from '../../analysis/origins.js';
import { leastSize, type Range } from '../../analysis/range.js';
import { allComponents, Ranges } from '../../analysis/ranges.js';
import { findVisibleSigns, mayBeMinusZero } from '../../analysis/zero-signs.js';
import type { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import { Flag, type Inst, type Region } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import type { Typed } from '../../ir/opcodes/info.js';
import { commutes, OPCODES } from '../../ir/opcodes/table.js';
import { atLeastAsPrecise } from '../../ir/precision.js';
import { composeSwizzles, IN_ORDER, swizzleAt } from '../../ir/swizzle.js';
import { componentCount, isScalarOrVector, scalarOf } from '../../ir/type-queries.js';
import { BOOL } from '../../ir/types.js';
import { resolve } from '../../ir/walk.js';
import { type Analyses, isTrue } from './predicates.js';
import type { RuleOptions } from './rule.js';
import type { Term } from './term.js';
import { type Candidate, keyOf, type Node, type ParsedRule } from './tree.js';

/**
 * The components of a value that are read: a packed swizzle in the low byte, and their count above it. The matcher
 * looks through swizzles, so each position holds the underlying value and a `Read`. `WHOLE` is every component, in
 * order.
 */
type Read = number;

const WHOLE = 0;

function componentsOf(read: Read): number[] {
  return [0, 1, 2, 3].slice(0, read >> 8).map((i) => swizzleAt(read, i));
}

function throughSwizzle({ imm, type }: Inst, read: Read): Read {
  const count = read >> 8 || componentCount(type);
  return (count << 8) | composeSwizzles(imm, read || IN_ORDER, count);
}

function maskOf(value: Inst, read: Read): number {
  let mask = 0;
  for (let i = 0; i < read >> 8; i++) mask |= 1 << swizzleAt(read, i);
  return mask || allComponents(value.type);
}

/**
 * The number in every component that is read, if there is one. An integer is taken as signed, so that all ones are -1.
 */
function numberIn({ value, type }: Inst, read: Read): number | undefined {
  if (!isScalarOrVector(type)) return undefined;
  let x = value;
  if (typeof value === 'object') {
    x = value[swizzleAt(read, 0)];
    for (let i = 1; i < (read >> 8 || type.length); i++)
      if (!Object.is(x, value[swizzleAt(read || IN_ORDER, i)])) return undefined;
  }
  const { class: kind, bits } = type.scalar;
  if (kind === 'float') return Number.isNaN(x) ? undefined : keyOf(x as number);
  if (typeof x !== 'bigint') return kind === 'uint' ? ((x as number) << (32 - bits)) >> (32 - bits) : Number(x);
  const n = Number(BigInt.asIntN(64, x));
  return Number.isSafeInteger(n) ? n : undefined;
}

/** The matcher allocates nothing until it reaches a rule whose shape and types match. */
export class Matcher implements Analyses {
  readonly ranges: Ranges;
  readonly origins: Origins;
  /** The matched values and their components, indexed by position in the pattern. */
  private readonly values: Inst[] = [];
  private readonly reads: Read[] = [];
  /** By position, the operand itself if it is read whole. */
  private readonly operands: (Inst | undefined)[] = [];
  /** The ranges of the rule's variables, by slot, for evaluating its condition. */
  private readonly bindings: Range[] = [];
  private best: ParsedRule | undefined = undefined;
  private held: (Inst | [Inst, Read])[] = [];
  private flags: Flag = Flag.none;
  private body: Region | undefined = undefined;
  private visibleSigns: Set<Inst> | undefined = undefined;
  /**
   * The instruction that the sweep has just reached. `visibleSigns` is only reliable for this one: an earlier
   * instruction may have taken over another's uses, and a new one has no uses yet.
   */
  next: Inst | undefined = undefined;

  constructor(
    private readonly module: Module,
    private readonly options: RuleOptions,
  ) {
    this.ranges = new Ranges(module);
    this.origins = new Origins(module);
  }

  beginSweep(body: Region): void {
    this.body = body;
    this.visibleSigns = this.next = undefined;
  }

  match(tree: Node, inst: Inst): ParsedRule | undefined {
    this.best = undefined;
    this.values[0] = inst;
    this.reads[0] = WHOLE;
    this.visit(tree, 1);
    return this.best;
  }

  /**
   * Returns the values of the last match's variables, and raises the builder's precision to that of the matched
   * operations.
   */
  bind(builder: Builder): Inst[] {
    builder.flags = atLeastAsPrecise(builder.flags, this.flags) | (this.flags & Flag.precise);
    return this.held.map((held) => (Array.isArray(held) ? builder.swizzle(held[0], componentsOf(held[1])) : held));
  }

  private visit(tree: Node, first: number): void {
    for (let node: Node | undefined = tree, position = first; node; node = node.other, position++) {
      if (node.rows) node.sortRows(position);
      const { candidates, parent, byOp, byNumber } = node;
      for (let i = 0; i < candidates.length; i++) {
        const candidate = candidates[i];
        if (this.best && this.best.rank <= candidate.parsed.rank) break;
        if (this.repeatsAgree(candidate) && this.accepts(candidate)) this.take(candidate);
      }
      if (parent < 0) return;
      const operand = resolve(this.values[parent].args[node.operand]);
      let read = this.reads[parent];
      if (read !== WHOLE && operand.type.kind !== 'vector') read = WHOLE;
      this.operands[position] = read === WHOLE ? operand : undefined;
      let value = operand;
      if (operand.op === Op.swizzle) {
        value = resolve(operand.args[0]);
        read = throughSwizzle(operand, read);
      }
      this.values[position] = value;
      this.reads[position] = read;
      const { op } = value;
      let next = op === Op.constant ? byNumber?.get(numberIn(value, read)) : undefined;
      if (next) this.visit(next, position + 1);
      next = byOp?.[op];
      if (next && (read === WHOLE || op === Op.constant || keepsComponents(value)) && !movesComponents(value))
        this.visit(next, position + 1);
    }
  }

  /** Whether each variable that the pattern repeats holds one value. Most candidates fail this first test. */
  private repeatsAgree({ repeats }: Candidate): boolean {
    const { values, reads } = this;
    for (let i = 0; i < repeats.length; i++) {
      const { position, earlier } = repeats[i];
      if (values[position] !== values[earlier] || reads[position] !== reads[earlier]) return false;
    }
    return true;
  }

  private accepts({ parsed: { rule }, operations, types, tests, variables, where, swaps }: Candidate): boolean {
    const { values, reads, options } = this;
    if (rule.guard && !rule.guard(options.capabilities, options.costs)) return false;
    for (let i = 0; i < types.length; i++) {
      const { position, test } = types[i];
      if (!test(scalarOf(values[position].type), this.componentsAt(position))) return false;
    }
    let swizzles = 0;
    for (let i = 0; i < operations.length; i++) {
      if (!rule.exact && (options.exactFloat || values[operations[i]].flags & Flag.precise)) return false;
      if (reads[operations[i]] !== WHOLE) swizzles = 1;
    }
    // A swizzle that is looked through may move to one variable. On two, it would cost more than the rule saves.
    for (let i = 0; i < variables.length; i++)
      if (!this.operands[variables[i]] && values[variables[i]].op !== Op.constant && --swizzles < 0) return false;
    for (let i = 0; i < tests.length; i++) {
      const value = values[tests[i].position];
      if (!tests[i].test.call(this, value, scalarOf(value.type), maskOf(value, reads[tests[i].position]))) return false;
    }
    for (let i = 0; i < swaps.length; i++) if (!this.maySwap(values[swaps[i]])) return false;
    rule.checkWhere?.(this.scalarTypesAt(variables));
    if (where && !this.holds(where, variables)) return false;
    // A rule is only proved where its pattern is defined, but this code may rely on the results elsewhere.
    for (let i = 0; this.module.rules.guarantees && i < operations.length; i++)
      if (!staysInDomain(this.ranges, values[operations[i]])) return false;
    return !rule.changesZeroSign || this.hidesZeroSign(values[0]);
  }

  private scalarTypesAt(positions: readonly number[]): Typed[] {
    return positions.map((at) => ({ type: scalarOf(this.values[at].type) }));
  }

  /** The order of the operands of a float `min` or `max` matters only if one is NaN, or if they are opposite zeros. */
  private maySwap(operation: Inst): boolean {
    if (commutes(operation)) return true;
    const { ranges } = this;
    const operands = operation.args.map((arg) => ranges.of(resolve(arg)));
    if (operands.some(({ nan }) => nan)) return false;
    return operands.some((range) => leastSize(range) > 0) || !operation.args.some((arg) => mayBeMinusZero(ranges, arg));
  }

  private hidesZeroSign(value: Inst): boolean {
    if (value !== this.next) return false;
    this.visibleSigns ??= findVisibleSigns(this.body as Region);
    return !this.visibleSigns.has(value);
  }

  /**
   * Evaluates a rule's condition. If a constant's components differ, each is evaluated separately, which is more
   * precise.
   */
  private holds(where: Term, variables: readonly number[]): boolean {
    const { values, reads, ranges, bindings } = this;
    let components = 1;
    for (let slot = 0; slot < variables.length; slot++) {
      const at = variables[slot];
      if (values[at].op === Op.constant && this.componentsAt(at) > 1 && numberIn(values[at], reads[at]) === undefined)
        components = this.componentsAt(at);
    }
    for (let component = 0; component < components; component++) {
      for (let slot = 0; slot < variables.length; slot++) {
        const at = variables[slot];
        const isSplit = components > 1 && this.componentsAt(at) === components;
        const mask = isSplit ? 1 << swizzleAt(reads[at] || IN_ORDER, component) : maskOf(values[at], reads[at]);
        bindings[slot] = ranges.of(values[at], mask);
      }
      if (!isTrue(ranges, where, bindings)) return false;
    }
    return true;
  }

  private componentsAt(position: number): number {
    const { type } = this.values[position];
    return this.reads[position] >> 8 || (isScalarOrVector(type) ? type.length : 0);
  }

  private take(candidate: Candidate): void {
    const { values, reads, operands } = this;
    this.best = candidate.parsed;
    this.held = candidate.variables.map((position) => operands[position] ?? [values[position], reads[position]]);
    this.flags = Flag.lowp;
    for (let i = 0; i < candidate.operations.length; i++) {
      const { args, flags } = values[candidate.operations[i]];
      if (args.some((arg) => arg.type.scalar !== BOOL)) this.flags = atLeastAsPrecise(this.flags, flags);
      this.flags |= flags & Flag.precise;
    }
  }
}

function keepsComponents({ op }: Inst): boolean {
  return OPCODES[op].componentwise || op === Op.bitcast;
}

/** Whether an instruction is a `bitcast` that changes the number of components, which no pattern may match. */
export function movesComponents({ op, type, args }: Inst): boolean {
  return op === Op.bitcast && componentCount(type) !== componentCount(args[0].type);
}
