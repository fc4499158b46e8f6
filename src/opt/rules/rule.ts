/**
 * Algebraic rules are data: a pattern and its replacement, as S-expressions over opcodes.
 *
 *   a          any value; a name that comes twice must be the same value
 *   #a         a constant
 *   a:isInt    a value that passes a predicate of `predicates.ts`
 *   0  1.0     a constant with that number in every lane; in a replacement it has its sibling's type
 *   (op …)     an operation; a commutative one matches both ways round
 *
 * A replacement must be defined, and equal, wherever the pattern is defined.
 */
import { type Op, opNamed } from '../../ir/op.js';
import { PREDICATES, type Predicate } from './predicates.js';

export interface Rule {
  readonly pattern: string;
  readonly replacement: string;
  /** An inexact rule holds over the reals, but may change rounding, the sign of a zero or what becomes of a NaN. */
  readonly exact: boolean;
}

export function rule(pattern: string, replacement: string): Rule {
  return { pattern, replacement, exact: true };
}

export function inexact(pattern: string, replacement: string): Rule {
  return { pattern, replacement, exact: false };
}

export type Term =
  | { readonly kind: 'variable'; readonly slot: number; readonly constant: boolean; readonly tests: Predicate[] }
  | { readonly kind: 'number'; readonly value: number }
  | { readonly kind: 'operation'; readonly op: Op; readonly operands: Term[] };

const NUMBERS: Record<string, number> = { true: 1, false: 0 };

/** `names` lists the rule's variables by slot, and grows as new ones are met. */
export function parseTerm(text: string, names: string[]): Term {
  const words = (text.match(/[()]|[^\s()]+/g) ?? []).reverse();
  const fail = (problem: string): never => {
    throw new Error(`${problem} in the rule ${text}`);
  };
  const term = (): Term => {
    const word = words.pop() ?? fail('a missing parenthesis');
    if (word === '(') {
      const op = opNamed(words.pop() ?? '') ?? fail('an unknown opcode');
      const operands: Term[] = [];
      while (words.at(-1) !== ')') operands.push(term());
      words.pop();
      return { kind: 'operation', op, operands };
    }
    const value = NUMBERS[word] ?? Number(word);
    if (!Number.isNaN(value)) return { kind: 'number', value };
    const [name, ...tests] = word.replace('#', '').split(':');
    if (!names.includes(name)) names.push(name);
    return {
      kind: 'variable',
      slot: names.indexOf(name),
      constant: word.startsWith('#'),
      tests: tests.map((test) => PREDICATES[test] ?? fail(`the unknown predicate ${test}`)),
    };
  };
  return term();
}
