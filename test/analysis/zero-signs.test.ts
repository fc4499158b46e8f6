/** What the analysis says of each operation, against the opcode table's evaluators. */
import { expect, it } from 'vitest';
import { Ranges } from '../../src/analysis/ranges.js';
import { mayBeMinusZero, SignUse, signUse } from '../../src/analysis/zero-signs.js';
import { assemble, scalarsOf } from '../../src/cpu/scalars.js';
import { Module } from '../../src/ir/module.js';
import type { Inst } from '../../src/ir/nodes.js';
import { Op } from '../../src/ir/op.js';
import { evaluate, OPCODES } from '../../src/ir/opcodes/table.js';
import { BOOL, F32, I32, matrixOf, type Type, U32, vectorOf } from '../../src/ir/types.js';
import type { Scalar, Value } from '../../src/ir/values.js';
import { picker } from '../support/expressions.js';
import { SPECIAL_VALUES } from '../support/special-floats.js';

const FLOATS = [F32, vectorOf(F32, 2), vectorOf(F32, 3), vectorOf(F32, 4), matrixOf(F32, 2, 2)];
const module = new Module();
const pick = picker(1);

/** Each operation on one to three constants of one float type, many times over. */
function* operations(): Generator<Inst> {
  const constant = (type: Type): Inst =>
    module.constant(
      type,
      assemble(type, () => pick([...SPECIAL_VALUES, 0, 0])),
    );
  for (const [op, { evaluator, accepts }] of OPCODES.entries()) {
    if (!evaluator || op === Op.extract) continue;
    for (const type of FLOATS) {
      for (const count of op === Op.matMul || op === Op.outerProduct ? [2] : [1, 2, 3]) {
        const types = new Array<Type>(count).fill(type);
        for (const result of [...FLOATS, BOOL, I32, U32].filter((each) => accepts(types, each, 0)))
          for (let i = 0; i < 100; i++) yield module.create(op, result, types.map(constant));
      }
    }
  }
}

const valuesOf = ({ args }: Inst): Value[] => args.map(({ value }) => value);
const withOtherZeros = (value: Value): Value =>
  typeof value === 'object' ? value.map(withOtherZeros) : value === 0 && pick([true, true, false]) ? -value : value;
const withOneZero = (x: Scalar): Scalar => (x === 0 ? 0 : x);

it('an operation does no more with the sign of a zero than is said of it', () => {
  const [tried, wrong] = [new Set<Op>(), new Set<string>()];
  for (const inst of operations()) {
    for (const i of inst.args.keys()) {
      const use = signUse(inst, i);
      if (use === SignUse.reveals) continue;
      const values = valuesOf(inst);
      const [a, b] = [values, values.with(i, withOtherZeros(values[i]))]
        .map((operands) => scalarsOf(evaluate(inst, operands)))
        .map((scalars) => (use === SignUse.passes ? scalars.map(withOneZero) : scalars));
      tried.add(inst.op);
      if (!a.every((x, lane) => Object.is(x, b[lane]))) wrong.add(Op[inst.op]);
    }
  }
  expect([...wrong]).toEqual([]);
  expect(tried.size).toBeGreaterThan(55);
});

it('what is said never to be -0 is not', () => {
  const ranges = new Ranges(module);
  const cleared = [...operations()].filter((inst) => inst.type.scalar === F32 && !mayBeMinusZero(ranges, inst));
  const wrong = cleared.filter((inst) => scalarsOf(evaluate(inst, valuesOf(inst))).some((x) => Object.is(x, -0)));
  expect(wrong.map(({ op }) => Op[op])).toEqual([]);
  expect(new Set(cleared.map(({ op }) => op)).size).toBeGreaterThan(15);
});
