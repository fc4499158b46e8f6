/** Every rule, at every type that it fits, against the opcode table on edge values. */
import { describe, expect, it } from 'vitest';
import { Builder } from '../../src/ir/builder.js';
import { endOf } from '../../src/ir/cursor.js';
import { Module } from '../../src/ir/module.js';
import type { Inst } from '../../src/ir/nodes.js';
import { Op } from '../../src/ir/op.js';
import { evaluate, isDefined, OPCODES } from '../../src/ir/opcodes/table.js';
import {
  BOOL,
  F32,
  I8,
  I32,
  matrixOf,
  scalarOf,
  type Type,
  U32,
  U64,
  VOID,
  vectorOf,
  withScalar,
} from '../../src/ir/types.js';
import { everyScalar, filledWith, lanesOf, type Value } from '../../src/ir/values.js';
import { buildTerm, RULES } from '../../src/opt/rules/index.js';
import { inexact, parseTerm, type Rule, rule, type Term } from '../../src/opt/rules/rule.js';

const TYPES = [
  BOOL,
  I8,
  I32,
  U32,
  U64,
  F32,
  vectorOf(I32, 2),
  vectorOf(F32, 2),
  vectorOf(BOOL, 2),
  matrixOf(F32, 2, 2),
];
const ORDINARY = [0, 1, -1, 2, 7, 64];
const EDGES = { int: [2 ** 31 - 1, 2 ** 31, 128], float: [-0, 0.25, Infinity, -Infinity, Number.NaN] };

function* choices<T>(lists: T[][]): Generator<T[]> {
  if (lists.length === 0) yield [];
  else for (const rest of choices(lists.slice(1))) for (const first of lists[0]) yield [first, ...rest];
}

/** Undefined where any operation leaves its domain. */
function run(value: Inst): Value | undefined {
  if (value.op === Op.constant) return value.value;
  const operands = value.args.map(run) as Value[];
  return !operands.includes(undefined as never) && isDefined(value, operands) ? evaluate(value, operands) : undefined;
}

/** Builds a pattern from constants, or gives undefined if they do not fit it. Numbers take each type that might do. */
function instances(builder: Builder, term: Term, bindings: Inst[]): Inst[] {
  if (term.kind === 'number')
    return TYPES.filter((type) => type.kind !== 'matrix').map((type) => builder.number(type, term.value));
  if (term.kind === 'variable') {
    const value = bindings[term.slot];
    return term.tests.every((test) => test(value)) ? [value] : [];
  }
  const { accepts, result } = OPCODES[term.op];
  return [...choices(term.operands.map((operand) => instances(builder, operand, bindings)))].flatMap((args) => {
    const types = args.map((arg) => arg.type);
    const isLanes = types.every((type) => type.kind !== 'matrix');
    if (!isLanes && term.op < Op.matAdd) return [];
    if (isLanes && term.op >= Op.matAdd) return [];
    const candidates = result ? [result(args, 0)] : [I32, F32].map((scalar) => withScalar(types[0], scalar));
    return candidates.filter((type) => accepts(types, type, 0)).map((type) => builder.emit(term.op, type, args));
  });
}

function counterexample({ pattern, replacement, exact }: Rule): string | undefined {
  const module = new Module('compute');
  const builder = new Builder(module, endOf(module.addFunction('main', VOID).body));
  const names: string[] = [];
  const [before, after] = [pattern, replacement].map((text) => parseTerm(text, names));
  const samples = (type: Type, numbers: number[]) => numbers.map((n) => module.constant(type, filledWith(type, n)));
  const all = (type: Type) => [
    ...new Set(
      samples(type, [...ORDINARY, ...(scalarOf(type).class !== 'float' ? EDGES.int : exact ? EDGES.float : [0.25])]),
    ),
  ];
  let tried = 0;
  for (const types of choices(names.map(() => TYPES))) {
    if (
      instances(
        builder,
        before,
        types.map((type) => samples(type, [2])[0]),
      ).length === 0
    )
      continue;
    for (const bindings of choices(types.map(all))) {
      for (const original of instances(builder, before, bindings)) {
        const expected = run(original);
        if (expected === undefined || (!exact && !everyScalar(expected, (x) => Number.isFinite(x)))) continue;
        const rewritten = buildTerm(builder, after, bindings, original.type);
        const actual = rewritten.type === original.type ? run(rewritten) : undefined;
        const flat = (value: Value) => lanesOf(value).flat();
        const same = (x: unknown, i: number) =>
          exact
            ? Object.is(x, flat(expected)[i])
            : Math.abs(Number(x) - Number(flat(expected)[i])) <= 1e-6 * Math.abs(Number(x));
        if (actual === undefined || !flat(actual).every(same))
          return `${bindings.map(({ value }) => value).join('; ')}: ${actual}, not ${expected}`;
        tried++;
      }
    }
  }
  return tried > 0 ? undefined : 'it fits no type';
}

describe('rules', () => {
  it.each(RULES)('$pattern => $replacement', (tested) => {
    expect(counterexample(tested)).toBeUndefined();
  });

  it.each([
    rule('(add a 0)', 'a'),
    rule('(not (lt a b))', '(ge a b)'),
    rule('(rem a:isInt #b:isPowerOfTwo)', '(and a (sub b 1))'),
    inexact('(pow a 2.0)', '(add a a)'),
  ])('refutes the false $pattern => $replacement', (planted) => {
    expect(counterexample(planted)).toMatch(/, not /);
  });
});
