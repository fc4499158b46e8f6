/**
 * Rules as discrimination trees, one for each opcode and scalar type.
 *
 * A pattern is flattened into a row of positions: the root, and then each operand in breadth-first order. A node tests
 * one position, and rules that agree so far share a path. So an instruction is only compared with the rules whose shape
 * it has, however many others there are. A commutative operation is entered in both operand orders.
 *
 * Trees and nodes are built lazily, when an instruction first reaches them.
 */
import { getOrInsert } from '../../ir/collections.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { hasTrait, OPCODES } from '../../ir/opcodes/table.js';
import { Trait } from '../../ir/opcodes/traits.js';
import { scalarOf } from '../../ir/type-queries.js';
import { SCALARS, type ScalarType } from '../../ir/types.js';
import { HINTS, type Predicate, predicateNamed, TYPE_TESTS } from './predicates.js';
import type { Rule } from './rule.js';
import { hasOwnType, type Operation, parseTerm, type Term } from './term.js';

/** A rule whose parts are parsed as they are needed. */
export class ParsedRule {
  readonly pattern: Operation;
  private readonly names: string[] = [];
  private parsedReplacement: Term | undefined = undefined;

  constructor(
    readonly rule: Rule,
    /** The rule's priority. If two rules match, the lower rank wins. */
    readonly rank: number,
  ) {
    this.pattern = this.parse(rule.pattern) as Operation;
  }

  get replacement(): Term {
    this.parsedReplacement ??= this.parse(this.rule.replacement);
    return this.parsedReplacement;
  }

  parse(text: string): Term {
    return parseTerm(text, this.names);
  }
}

interface PatternPosition {
  readonly term: Term;
  readonly parent: number;
  readonly operand: number;
}

interface Row {
  readonly parsed: ParsedRule;
  readonly positions: readonly PatternPosition[];
  /** The positions of the operations whose operands are swapped in this row. */
  readonly swaps: readonly number[];
}

/** A rule in one operand order, with the checks that remain once the tree has matched its shape. */
export class Candidate {
  readonly where: Term | undefined;
  /** The positions that hold operations. */
  readonly operations: number[] = [];
  /** The position of each variable, indexed by slot. */
  readonly variables: number[] = [];
  /** The positions that repeat a variable, and so must hold the same value as an earlier position. */
  readonly repeats: { readonly position: number; readonly earlier: number }[] = [];
  readonly types: { readonly position: number; readonly test: (typeof TYPE_TESTS)[string] }[] = [];
  /** The predicates on values, with the cheap ones first. */
  readonly tests: { readonly position: number; readonly test: Predicate }[] = [];

  constructor(
    readonly parsed: ParsedRule,
    positions: readonly PatternPosition[],
    readonly swaps: readonly number[],
  ) {
    const { where, conditions } = parsed.rule;
    this.where = where ? parsed.parse(where) : undefined;
    positions.forEach(({ term }, position) => {
      if (term.kind === 'operation') this.operations.push(position);
      else if (term.kind !== 'variable') return;
      else if (term.slot in this.variables) this.repeats.push({ position, earlier: this.variables[term.slot] });
      else this.variables[term.slot] = position;
      for (const name of term.tests) {
        if (TYPE_TESTS[name]) this.types.push({ position, test: TYPE_TESTS[name] });
        else if (conditions?.[name]) this.tests.push({ position, test: conditions[name].test });
        else this.tests[HINTS[name] ? 'unshift' : 'push']({ position, test: predicateNamed(name) });
      }
    });
  }
}

/** Returns the map key of a number. A `Map` treats -0 as 0, so NaN stands for -0. */
export const keyOf = (n: number): number => (Object.is(n, -0) ? Number.NaN : n);

export class Node {
  /** The rows that reach this node, until `sortRows` distributes them. */
  rows: Row[] | undefined = [];
  /** The rules whose patterns end at this node, in order of rank. */
  readonly candidates: Candidate[] = [];
  /**
   * The children test operand `operand` of the operation at position `parent`, which is -1 if there are no children.
   */
  parent = -1;
  operand = 0;
  byOp: (Node | undefined)[] | undefined = undefined;
  byNumber: Map<number | undefined, Node> | undefined = undefined;
  other: Node | undefined = undefined;

  /** Distributes the rows among the candidates and the children. The positions before `next` have been matched. */
  sortRows(next: number): void {
    for (const { parsed, positions, swaps: earlier } of this.rows as Row[]) {
      for (const [order, operands] of operandOrders(positions[next - 1].term).entries()) {
        const swaps = order === 0 ? earlier : earlier.concat(next - 1);
        const longer = positions.concat(operands.map((term, operand) => ({ term, parent: next - 1, operand })));
        if (longer.length === next) this.candidates.push(new Candidate(parsed, longer, swaps));
        else this.childFor(longer[next]).rows?.push({ parsed, positions: longer, swaps });
      }
    }
    this.rows = undefined;
  }

  private childFor({ term, parent, operand }: PatternPosition): Node {
    this.parent = parent;
    this.operand = operand;
    if (term.kind === 'number') {
      this.byNumber ??= new Map();
      return getOrInsert(this.byNumber, keyOf(term.value), () => new Node());
    }
    if (term.kind === 'variable' && !term.constant) {
      this.other ??= new Node();
      return this.other;
    }
    const op = term.kind === 'operation' ? term.op : Op.constant;
    this.byOp ??= new Array(OPCODES.length).fill(undefined);
    this.byOp[op] ??= new Node();
    return this.byOp[op];
  }
}

function operandOrders(term: Term): (readonly Term[])[] {
  if (term.kind !== 'operation') return [[]];
  const { op, operands } = term;
  if (!OPCODES[op].commutative) return [operands];
  const [a, b] = [operands[0], operands[1]];
  const areOne = a.kind === 'variable' && b.kind === 'variable' && a.slot === b.slot;
  return areOne ? [operands] : [operands, [b, a].concat(operands.slice(2))];
}

/** Whether the components of the result have the type of those of the operands. It may say no if in doubt. */
const keepsType = (op: Op): boolean =>
  op === Op.select || hasTrait(op, Trait.arithmetic | Trait.logic | Trait.bitFunction | Trait.floatFunction);

function passes(tests: readonly string[], type: ScalarType): boolean {
  return tests.every((name) => !TYPE_TESTS[name] || TYPE_TESTS[name](type, 1) || TYPE_TESTS[name](type, 2));
}

function mayGive(term: Term, type: ScalarType): boolean {
  if (term.kind === 'operation' && keepsType(term.op)) return mayTake(term, type);
  return term.kind === 'number' || term.kind === 'width' || passes(term.tests, type);
}

function mayTake({ op, operands, tests }: Operation, type: ScalarType): boolean {
  if (!keepsType(op)) return mayGive(operands[0], type);
  return passes(tests, type) && operands.every((operand, i) => hasOwnType(op, i) || mayGive(operand, type));
}

/** The tree of those rules whose root may take operands of `type`, if there are any. */
function treeOf(rules: readonly ParsedRule[], type: ScalarType): Node | null {
  const root = new Node();
  root.rows = rules
    .filter(({ pattern }) => mayTake(pattern, type))
    .map((parsed) => ({ parsed, positions: [{ term: parsed.pattern, parent: 0, operand: 0 }], swaps: [] }));
  return root.rows.length > 0 ? root : null;
}

/** The parsed rules of one opcode, with a tree for each scalar type's id. */
interface Group {
  readonly rules: ParsedRule[];
  readonly trees: (Node | null | undefined)[];
}

const SCALAR_ID_BOUND = Math.max(...SCALARS.map(({ id }) => id)) + 1;

export class Forest {
  /** The rules, grouped by the name of the opcode at their root. */
  private sorted: Map<string, Rule[]> | undefined = undefined;
  /** The group of each opcode that has been met, or null if it has no rules. */
  private readonly byOpcode = new Array<Group | null | undefined>(OPCODES.length).fill(undefined);

  constructor(private readonly rules: readonly Rule[]) {}

  treeFor({ op, args }: Inst): Node | null {
    const known = this.byOpcode[op];
    const group = known === undefined ? this.parse(op) : known;
    if (!group) return null;
    const type = scalarOf(args[op === Op.select ? 1 : 0].type);
    let tree = group.trees[type.id];
    if (tree === undefined) tree = group.trees[type.id] = treeOf(group.rules, type);
    return tree;
  }

  private parse(op: Op): Group | null {
    const rules = this.rulesFor(op)?.map((rule, rank) => new ParsedRule(rule, rank));
    const group = rules ? { rules, trees: new Array(SCALAR_ID_BOUND).fill(undefined) } : null;
    this.byOpcode[op] = group;
    return group;
  }

  private rulesFor(op: Op): Rule[] | undefined {
    if (!this.sorted) {
      const sorted = new Map<string, Rule[]>();
      this.rules.forEach((rule) => {
        const name = rule.pattern.slice(1, rule.pattern.search(/[ :]/));
        if (!sorted.get(name)?.push(rule)) sorted.set(name, [rule]);
      });
      this.sorted = sorted;
    }
    return this.sorted.get(Op[op]);
  }
}
