/**
 * Finds the first rule that fits an instruction, by a discrimination tree.
 *
 * A pattern is laid out as a row of places, the root and then each operand as it is met. A node of the tree asks what
 * stands in one place, and rules that agree so far share a path. So an instruction is compared with only those rules
 * whose shape it has, however many others there are. A commutative operation is entered both ways round.
 */
import { Origins } from '../../analysis/origins.js';
import { allLanes, Ranges } from '../../analysis/ranges.js';
import type { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import { Flag, type Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { OPCODES } from '../../ir/opcodes/table.js';
import { atLeastAsPrecise } from '../../ir/precision.js';
import { laneAt } from '../../ir/swizzle.js';
import { BOOL, isLaneType, laneCount, scalarOf } from '../../ir/types.js';
import type { Value } from '../../ir/values.js';
import { resolve } from '../../ir/walk.js';
import type { Context } from '../../target/context.js';
import { type Analyses, HINTS, isTrue, type Predicate, predicateNamed, TYPE_TESTS } from './predicates.js';
import type { Rule } from './rule.js';
import { parseTerm, type Term } from './term.js';

/** One way round of a rule, with what the tree has not yet checked when it arrives there. */
export interface Candidate {
  readonly rule: Rule;
  readonly rank: number;
  readonly replacement: Term;
  readonly where: Term | undefined;
  /** The places that hold operations. */
  readonly operations: readonly number[];
  /** By slot, the place of each variable. */
  readonly variables: readonly number[];
  /** The places that must hold the same. */
  readonly twins: readonly (readonly [number, number])[];
  readonly types: readonly { readonly place: number; readonly test: (typeof TYPE_TESTS)[string] }[];
  /** The cheap ones first. */
  readonly tests: readonly { readonly place: number; readonly test: Predicate }[];
}

export class Node {
  /** The place that this node asks about is that operand of the operation in `parent`. */
  parent = 0;
  operand = 0;
  byOp: Map<Op, Node> | undefined;
  byNumber: Map<number, Node> | undefined;
  other: Node | undefined;
  readonly candidates: Candidate[] = [];
}

interface Place {
  readonly term: Term;
  readonly parent: number;
  readonly operand: number;
}

/** A `Map` takes -0 for 0. */
const keyOf = (n: number): number => (Object.is(n, -0) ? Number.NaN : n);

/** Each row that the places so far can be completed to, from the place `next` on. */
function rows(places: readonly Place[], next: number): (readonly Place[])[] {
  if (next === places.length) return [places];
  const { term } = places[next];
  if (term.kind !== 'operation') return rows(places, next + 1);
  const [first, second, ...rest] = term.operands;
  const swaps = OPCODES[term.op].commutative && JSON.stringify(first) !== JSON.stringify(second);
  return (swaps ? [term.operands, [second, first, ...rest]] : [term.operands]).flatMap((operands) =>
    rows([...places, ...operands.map((each, operand) => ({ term: each, parent: next, operand }))], next + 1),
  );
}

function child(node: Node, { term, parent, operand }: Place): Node {
  node.parent = parent;
  node.operand = operand;
  if (term.kind === 'variable' && !term.constant) {
    node.other ??= new Node();
    return node.other;
  }
  const field = term.kind === 'number' ? 'byNumber' : 'byOp';
  const key = term.kind === 'number' ? keyOf(term.value) : term.kind === 'operation' ? term.op : Op.constant;
  node[field] ??= new Map();
  const found = node[field].get(key) ?? new Node();
  node[field].set(key, found);
  return found;
}

/** The tree of some rules that have one opcode at the root. */
export function treeOf(rules: readonly Rule[]): Node {
  const root = new Node();
  for (const [rank, rule] of rules.entries()) {
    const names: string[] = [];
    const pattern = parseTerm(rule.pattern, names);
    const replacement = parseTerm(rule.replacement, names);
    const where = rule.where ? parseTerm(rule.where, names) : undefined;
    for (const row of rows([{ term: pattern, parent: 0, operand: 0 }], 0)) {
      const operations: number[] = [];
      const variables: number[] = [];
      const twins: [number, number][] = [];
      const types: Candidate['types'][number][] = [];
      const tests: Candidate['tests'][number][] = [];
      for (const [place, { term }] of row.entries()) {
        if (term.kind === 'operation') operations.push(place);
        else if (term.kind !== 'variable') continue;
        else if (term.slot in variables) twins.push([variables[term.slot], place]);
        else variables[term.slot] = place;
        for (const name of term.tests) {
          if (TYPE_TESTS[name]) types.push({ place, test: TYPE_TESTS[name] });
          else tests[HINTS[name] ? 'unshift' : 'push']({ place, test: predicateNamed(name) });
        }
      }
      const leaf = row.slice(1).reduce(child, root);
      leaf.candidates.push({ rule, rank, replacement, where, operations, variables, twins, types, tests });
    }
  }
  return root;
}

/**
 * Which lanes of a value are read: two bits for each, as a swizzle has them, under their count. Swizzles are looked
 * through, so a place holds a value that is not one, and a read. `WHOLE` is every lane, in order.
 */
type Read = number;

const WHOLE = 0;
const IN_ORDER = 0b11100100;

function lanesOf(read: Read): number[] {
  return Array.from({ length: read >> 8 }, (_, i) => laneAt(read, i));
}

function throughSwizzle({ imm, type }: Inst, read: Read): Read {
  const count = read >> 8 || laneCount(type);
  let lanes = count << 8;
  for (let i = 0; i < count; i++) lanes |= laneAt(imm, laneAt(read || IN_ORDER, i)) << (2 * i);
  return lanes;
}

function maskOf(value: Inst, read: Read): number {
  let mask = 0;
  for (let i = 0; i < read >> 8; i++) mask |= 1 << laneAt(read, i);
  return mask || allLanes(value.type);
}

/** The number in every lane that is read, if there is one. An integer is taken as signed, so that all ones are -1. */
function numberIn({ value, type }: Inst, read: Read): number | undefined {
  if (!isLaneType(type)) return undefined;
  let x = value;
  if (typeof value === 'object') {
    x = value[laneAt(read, 0)] as Value;
    for (let i = 1; i < (read >> 8 || type.length); i++)
      if (!Object.is(x, value[laneAt(read || IN_ORDER, i)])) return undefined;
  }
  if (typeof x === 'bigint') x = BigInt.asIntN(64, x);
  const { class: kind, bits } = type.scalar;
  const n = kind === 'uint' && bits < 64 ? ((x as number) << (32 - bits)) >> (32 - bits) : Number(x);
  return Number.isNaN(n) || (typeof x === 'bigint' && !Number.isSafeInteger(n)) ? undefined : keyOf(n);
}

/** Nothing is allocated on the way to a rule whose shape and types fit. */
export class Matcher implements Analyses {
  readonly ranges: Ranges;
  readonly origins: Origins;
  /** By place. */
  private readonly values: Inst[] = [];
  private readonly reads: Read[] = [];
  /** By place, the operand itself if it is read whole. */
  private readonly operands: (Inst | undefined)[] = [];
  private best: Candidate | undefined;
  private held: (Inst | [Inst, Read])[] = [];
  private flags: Flag = Flag.none;

  constructor(
    module: Module,
    private readonly context: Context,
  ) {
    this.ranges = new Ranges(module);
    this.origins = new Origins(module);
  }

  match(tree: Node, inst: Inst): Candidate | undefined {
    this.best = undefined;
    this.values[0] = inst;
    this.reads[0] = WHOLE;
    this.visit(tree, 1);
    return this.best;
  }

  /** The values of the last match's variables. The builder is left at the highest precision of what is replaced. */
  bind(builder: Builder): Inst[] {
    builder.flags = atLeastAsPrecise(builder.flags, this.flags);
    return this.held.map((held) => (Array.isArray(held) ? builder.swizzle(held[0], lanesOf(held[1])) : held));
  }

  private visit(node: Node, place: number): void {
    const { candidates, byOp, byNumber, other } = node;
    for (let i = 0; i < candidates.length; i++) {
      if (this.best && this.best.rank <= candidates[i].rank) break;
      if (this.accepts(candidates[i])) this.take(candidates[i]);
    }
    if (!byOp && !byNumber && !other) return;
    const operand = resolve(this.values[node.parent].args[node.operand]);
    const outer = operand.type.kind === 'vector' ? this.reads[node.parent] : WHOLE;
    const value = operand.op === Op.swizzle ? resolve(operand.args[0]) : operand;
    const read = value === operand ? outer : throughSwizzle(operand, outer);
    this.values[place] = value;
    this.reads[place] = read;
    this.operands[place] = outer === WHOLE ? operand : undefined;
    const { op } = value;
    let next = op === Op.constant ? byNumber?.get(numberIn(value, read) as number) : undefined;
    if (next) this.visit(next, place + 1);
    next = byOp?.get(op);
    if (next && (op === Op.constant || keepsLanes(value) || read === WHOLE) && !movesLanes(value))
      this.visit(next, place + 1);
    if (other) this.visit(other, place + 1);
  }

  private accepts({ rule, operations, twins, types, tests, variables, where }: Candidate): boolean {
    const { values, reads, context } = this;
    for (let i = 0; i < twins.length; i++)
      if (values[twins[i][0]] !== values[twins[i][1]] || reads[twins[i][0]] !== reads[twins[i][1]]) return false;
    for (let i = 0; i < types.length; i++) {
      const { place, test } = types[i];
      if (!test(scalarOf(values[place].type), this.lanesAt(place))) return false;
    }
    if (rule.guard && !rule.guard(context.capabilities)) return false;
    let swizzles = 0;
    for (let i = 0; i < operations.length; i++) {
      if (!rule.exact && (context.exactFloat || values[operations[i]].flags & Flag.precise)) return false;
      if (reads[operations[i]] !== WHOLE) swizzles = 1;
    }
    // A swizzle that is looked through may move to one variable. On two, it would cost more than the rule saves.
    for (let i = 0; i < variables.length; i++)
      if (!this.operands[variables[i]] && values[variables[i]].op !== Op.constant && --swizzles < 0) return false;
    for (let i = 0; i < tests.length; i++) {
      const value = values[tests[i].place];
      if (!tests[i].test.call(this, value, scalarOf(value.type), maskOf(value, reads[tests[i].place]))) return false;
    }
    return !where || this.holds(where, variables);
  }

  /** Lane by lane if a constant has several, since it is known far better so. */
  private holds(where: Term, variables: readonly number[]): boolean {
    const { values, reads, ranges } = this;
    const varied = variables.find(
      (at) => values[at].op === Op.constant && numberIn(values[at], reads[at]) === undefined,
    );
    const lanes = varied === undefined ? 1 : this.lanesAt(varied);
    for (let lane = 0; lane < lanes; lane++) {
      const bindings = variables.map((at) => {
        const isSplit = lanes > 1 && this.lanesAt(at) === lanes;
        return ranges.of(
          values[at],
          isSplit ? 1 << laneAt(reads[at] || IN_ORDER, lane) : maskOf(values[at], reads[at]),
        );
      });
      if (!isTrue(ranges, where, bindings)) return false;
    }
    return true;
  }

  private lanesAt(place: number): number {
    const { type } = this.values[place];
    return this.reads[place] >> 8 || (isLaneType(type) ? type.length : 0);
  }

  private take(candidate: Candidate): void {
    const { values, reads, operands } = this;
    this.best = candidate;
    this.held = candidate.variables.map((place) => operands[place] ?? [values[place], reads[place]]);
    this.flags = Flag.lowp;
    for (const place of candidate.operations) {
      const { args, flags } = values[place];
      if (args.some((arg) => scalarOf(arg.type) !== BOOL)) this.flags = atLeastAsPrecise(this.flags, flags);
    }
  }
}

function keepsLanes({ op }: Inst): boolean {
  return OPCODES[op].lanewise || op === Op.bitcast;
}

/** A pattern's `bitcast` is one that works lane by lane. */
export function movesLanes({ op, type, args }: Inst): boolean {
  return op === Op.bitcast && laneCount(type) !== laneCount(args[0].type);
}
