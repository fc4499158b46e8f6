/** The terms of rules: how they are read, and how one is given types and built. */
import { Op, opNamed } from '../../ir/op.js';
import type { Typed } from '../../ir/opcodes/info.js';
import { resultType } from '../../ir/opcodes/table.js';
import { laneCount, SCALARS, scalarOf, scalarType, type Type, U32, vectorOf, withScalar } from '../../ir/types.js';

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
}

interface Literal {
  readonly kind: 'number';
  readonly value: number;
}

/** The number of bits in a lane of a variable. */
interface Width {
  readonly kind: 'width';
  readonly slot: number;
}

const NUMBERS: Record<string, number> = { true: 1, false: 0 };

/** `names` lists the rule's variables by slot, and grows as new ones are met. */
export function parseTerm(text: string, names: string[]): Term {
  const words = (text.match(/[()]|[^\s()]+/g) ?? []).reverse();
  const fail = (problem: string): never => {
    throw new Error(`${problem} in the rule ${text}`);
  };
  const next = (): string => words.pop() ?? fail('a missing parenthesis');
  const term = (): Term => {
    const word = next();
    if (word === '(') {
      const [head, ...tests] = next().split(':');
      const [name, to] = head.split(/[<>]/);
      const operands: Term[] = [];
      while (words.at(-1) !== ')') operands.push(term());
      next();
      if (name === 'width') return { kind: name, slot: (operands[0] as Variable).slot };
      const op = opNamed(name) ?? fail('an unknown opcode');
      return { kind: 'operation', op, operands, tests, to: names.includes(to) ? names.indexOf(to) : to };
    }
    const value = NUMBERS[word] ?? Number(word);
    if (!Number.isNaN(value)) return { kind: 'number', value };
    const [name, ...tests] = word.replace('#', '').split(':');
    if (!names.includes(name)) names.push(name);
    return { kind: 'variable', slot: names.indexOf(name), constant: word[0] === '#', tests };
  };
  return term();
}

/** What a term is built with. A `Builder` makes code of it, and the range analysis finds what it may come to. */
export interface Maker<T> {
  number(type: Type, n: number): T;
  emit(op: Op, type: Type, args: T[]): T;
}

/** Operands have one type, but for the condition of a `select` and the counts of shifts and fields. */
function isAside(op: Op, i: number): boolean {
  if (op === Op.select) return i === 0;
  return op === Op.bitfieldInsert ? i > 1 : i > 0 && (op === Op.shl || op === Op.shr || op === Op.bitfieldExtract);
}

const isCast = (op: Op): boolean => op === Op.convert || op === Op.bitcast || op === Op.splat;

/** Whether the term has a type of its own. Any other takes the type that its place asks for. */
function isTyped(term: Term): boolean {
  if (term.kind !== 'operation') return term.kind === 'variable';
  const { op, operands, to } = term;
  return isCast(op) ? to !== undefined : operands.some((operand, i) => !isAside(op, i) && isTyped(operand));
}

function castType({ op, to }: Operation, from: Type, bindings: readonly Typed[], expected: Type): Type {
  const { class: kind, bits } = scalarOf(from);
  if (op === Op.splat) return vectorOf(scalarOf(from), laneCount(expected));
  if (typeof to !== 'string') return withScalar(from, scalarOf(to === undefined ? expected : bindings[to].type));
  if (to === 'wide') return withScalar(from, scalarType(kind, 2 * bits));
  return withScalar(from, SCALARS.find(({ name }) => name === to) ?? scalarType(to as 'int' | 'uint', bits));
}

export function buildTerm<T extends Typed>(maker: Maker<T>, term: Term, bindings: readonly T[], expected: Type): T {
  if (term.kind === 'variable') return bindings[term.slot];
  if (term.kind === 'number') return maker.number(expected, term.value);
  if (term.kind === 'width') return maker.number(expected, scalarOf(bindings[term.slot].type).bits);
  const { op, operands } = term;
  const build = (operand: Term, type: Type): T => buildTerm(maker, operand, bindings, type);
  if (isCast(op)) {
    const from = build(operands[0], expected);
    const type = castType(term, from.type, bindings, expected);
    return type === from.type ? from : maker.emit(op, type, [from]);
  }
  const leader = operands.findIndex((operand, i) => !isAside(op, i) && isTyped(operand));
  const first = leader < 0 ? undefined : build(operands[leader], expected);
  const type = first?.type ?? expected;
  const aside = op === Op.shl || op === Op.shr ? withScalar(type, U32) : U32;
  const args = operands.map((operand, i) =>
    first && i === leader ? first : build(operand, isAside(op, i) ? aside : type),
  );
  return maker.emit(op, resultType(op, args), args);
}
