/** The terms of rules: parsing them, inferring their types and building them. */
import { Op, opNamed } from '../../ir/op.js';
import type { Typed } from '../../ir/opcodes/info.js';
import { resultType } from '../../ir/opcodes/table.js';
import { componentCount, scalarOf, withScalar } from '../../ir/type-queries.js';
import { SCALARS, scalarType, type Type, U32, vectorOf } from '../../ir/types.js';

export type Term = Variable | Operation | Literal | Width;

export interface Variable {
  readonly kind: 'variable';
  readonly slot: number;
  readonly constant: boolean;
  /** The names of predicates. */
  readonly tests: readonly string[];
}

export interface Operation {
  readonly kind: 'operation';
  readonly op: Op;
  readonly operands: readonly Term[];
  readonly tests: readonly string[];
  /** What a conversion converts to, if it says: a scalar type, `int`, `uint`, `wide`, or the slot of a variable. */
  readonly to?: string | number;
  /** The operand whose type the others take, or -1 if none has one of its own. */
  readonly leader: number;
}

interface Literal {
  readonly kind: 'number';
  readonly value: number;
}

/** The number of bits in a component of a variable. */
interface Width {
  readonly kind: 'width';
  readonly slot: number;
}

const NUMBERS: Record<string, number> = { true: 1, false: 0 };

const NO_TESTS: readonly string[] = [];

/** `names` lists the rule's variables by slot, and grows as new ones are met. */
export function parseTerm(text: string, names: string[]): Term {
  // An opening parenthesis stays with its opcode.
  const words = (text.match(/\)|[^ )]+/g) ?? []).reverse();
  const term = readTerm(words, names);
  if (!term || words.length > 0) throw new Error(`cannot read the rule ${text}`);
  return term;
}

function readTerm(words: string[], names: string[]): Term | undefined {
  const word = words.pop();
  if (word === undefined || word === ')') return undefined;
  const parts = word.includes(':') ? word.split(':') : undefined;
  const head = parts ? parts[0] : word;
  const tests = parts ? parts.slice(1) : NO_TESTS;
  if (head[0] === '(') return readOperation(head.slice(1), tests, words, names);
  const value = NUMBERS[head] ?? Number(head);
  if (!Number.isNaN(value)) return { kind: 'number', value };
  const constant = head[0] === '#';
  const name = constant ? head.slice(1) : head;
  if (!names.includes(name)) names.push(name);
  return { kind: 'variable', slot: names.indexOf(name), constant, tests };
}

function readOperation(head: string, tests: readonly string[], words: string[], names: string[]): Term | undefined {
  const operands: Term[] = [];
  while (words.at(-1) !== ')') {
    const operand = readTerm(words, names);
    if (!operand) return undefined;
    operands.push(operand);
  }
  words.pop();
  if (head === 'width') return { kind: head, slot: (operands[0] as Variable).slot };
  const angle = head.indexOf('<');
  const op = opNamed(angle < 0 ? head : head.slice(0, angle));
  if (op === undefined) return undefined;
  const target = angle < 0 ? undefined : head.slice(angle + 1, -1);
  const to = target !== undefined && names.includes(target) ? names.indexOf(target) : target;
  const leader = operands.findIndex((operand, i) => !hasOwnType(op, i) && isTyped(operand));
  return { kind: 'operation', op, operands, tests, to, leader };
}

/** The interface through which a term is built. A `Builder` emits code for it, and `Ranges` computes its range. */
export interface Maker<T> {
  number(type: Type, n: number): T;
  emit(op: Op, type: Type, args: T[]): T;
}

/** Whether operand `i` has a type of its own, as the condition of a `select` and the counts of shifts and fields do. */
export function hasOwnType(op: Op, i: number): boolean {
  if (op === Op.select) return i === 0;
  return op === Op.bitfieldInsert ? i > 1 : i > 0 && (op === Op.shl || op === Op.shr || op === Op.bitfieldExtract);
}

const isCast = (op: Op): boolean => op === Op.convert || op === Op.bitcast || op === Op.splat;

/** Whether the term has a type of its own. Any other takes the type that its context expects. */
function isTyped(term: Term): boolean {
  if (term.kind !== 'operation') return term.kind === 'variable';
  return isCast(term.op) ? term.to !== undefined : term.leader >= 0;
}

function castType({ op, to }: Operation, from: Type, bindings: readonly Typed[], expected: Type): Type {
  const { class: kind, bits } = scalarOf(from);
  if (op === Op.splat) return vectorOf(scalarOf(from), componentCount(expected));
  if (typeof to !== 'string') return withScalar(from, scalarOf(to === undefined ? expected : bindings[to].type));
  if (to === 'wide') return withScalar(from, scalarType(kind, 2 * bits));
  return withScalar(from, SCALARS.find(({ name }) => name === to) ?? scalarType(to as 'int' | 'uint', bits));
}

export function buildTerm<T extends Typed>(maker: Maker<T>, term: Term, bindings: readonly T[], expected: Type): T {
  if (term.kind === 'variable') return bindings[term.slot];
  if (term.kind === 'number') return maker.number(expected, term.value);
  if (term.kind === 'width') return maker.number(expected, scalarOf(bindings[term.slot].type).bits);
  const { op, operands, leader } = term;
  if (isCast(op)) {
    const from = buildTerm(maker, operands[0], bindings, expected);
    const type = castType(term, from.type, bindings, expected);
    return type === from.type ? from : maker.emit(op, type, [from]);
  }
  const first = leader < 0 ? undefined : buildTerm(maker, operands[leader], bindings, expected);
  const type = first ? first.type : expected;
  const args = new Array<T>(operands.length);
  for (let i = 0; i < operands.length; i++) {
    const own = !hasOwnType(op, i) ? type : op === Op.shl || op === Op.shr ? withScalar(type, U32) : U32;
    args[i] = first && i === leader ? first : buildTerm(maker, operands[i], bindings, own);
  }
  return maker.emit(op, resultType(op, args), args);
}
