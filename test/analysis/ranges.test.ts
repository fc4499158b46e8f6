import { describe, expect, it } from 'vitest';
import { FLOAT_TRANSFERS } from '../../src/analysis/float-ranges.js';
import { INTEGER_TRANSFERS } from '../../src/analysis/integer-ranges.js';
import { exactly, type Range, union } from '../../src/analysis/range.js';
import { Ranges } from '../../src/analysis/ranges.js';
import { Builder } from '../../src/ir/builder.js';
import { endOf } from '../../src/ir/cursor.js';
import { Module } from '../../src/ir/module.js';
import type { Inst } from '../../src/ir/nodes.js';
import { Op } from '../../src/ir/op.js';
import { evaluate, OPCODES } from '../../src/ir/opcodes/table.js';
import { parseModule } from '../../src/ir/parse.js';
import { printModule } from '../../src/ir/print.js';
import { componentCount, scalarOf, withScalar } from '../../src/ir/type-queries.js';
import {
  BOOL,
  F16,
  F32,
  I8,
  I32,
  I64,
  type ScalarType,
  type Type,
  U8,
  U32,
  U64,
  VOID,
  vectorOf,
} from '../../src/ir/types.js';
import { componentsOf, filledWith, type Scalar, type Value } from '../../src/ir/values.js';
import { walkModule } from '../../src/ir/walk.js';
import { type Pick, picker, sample } from '../support/expressions.js';

const KNOWN_OPS = [...Object.keys(INTEGER_TRANSFERS), ...Object.keys(FLOAT_TRANSFERS)].map(Number);
const OPS: Op[] = [...KNOWN_OPS, Op.clamp, Op.select, Op.dot, Op.eq, Op.ne, Op.lt, Op.le, Op.gt, Op.ge];
const TERNARY = [Op.clamp, Op.select, Op.fma, Op.smoothstep, Op.bitfieldExtract];
const FAMILIES = [[I32, U32], [I8, U8, U32], [F32, I32], [F16, U8], [F32], [I64, U64, U32, F32]];

/** Operations of all kinds on parameters, on constants and on one another. */
function randomCode(pick: Pick): { module: Module; params: Inst[]; values: Inst[] } {
  const module = new Module();
  const { body } = module.addFunction('f', VOID);
  const b = new Builder(module, endOf(body));
  const scalars: ScalarType[] = pick(FAMILIES);
  const params = [...scalars, BOOL].flatMap((scalar) => [1, 2].map((n) => module.addParam(body, vectorOf(scalar, n))));
  const values: Inst[] = [];
  const operand = (type: Type): Inst =>
    pick([...values.filter((value) => value.type === type).slice(-4), module.constant(type, sample(type, pick))]);
  while (values.length < 50) {
    const first = pick([pick(params), ...values.slice(-5)]);
    const { type } = first;
    const op = pick([...OPS, Op.swizzle, Op.construct]);
    if (op === Op.swizzle) values.push(b.swizzle(first, pick([[0], [componentCount(type) - 1, 0]])));
    else if (op === Op.construct) {
      const part = operand(scalarOf(type));
      const lane = b.swizzle(first, [0]);
      values.push(lane, b.construct(vectorOf(scalarOf(type), 2), [part, lane]));
    } else {
      const second = op === Op.bitfieldExtract ? U32 : op === Op.shl || op === Op.shr ? withScalar(type, U32) : type;
      const all = [first, operand(second), operand(second)];
      if (op === Op.select) all[0] = pick(params.slice(-2));
      const result = OPCODES[op].result?.(all, 0) ?? withScalar(type, pick([...scalars, BOOL]));
      const args = (TERNARY.includes(op) ? [all] : [all.slice(0, 1), all.slice(0, 2)]).find((some) =>
        OPCODES[op].accepts(
          some.map((arg) => arg.type),
          result,
          0,
        ),
      );
      if (args) values.push(b.emit(op, result, args));
    }
  }
  return { module, params, values };
}

function contains({ type, min, max, nan, zeros, ones, value }: Range, x: Scalar): boolean {
  if (value !== undefined) return Object.is(value, x);
  if (Number.isNaN(x)) return nan;
  const hasBits = type.class === 'float' || type.bits > 32 || ((Number(x) & zeros) | (~Number(x) & ones)) === 0;
  return Number(x) >= min && Number(x) <= max && hasBits;
}

const BITS = Array.from({ length: 32 }, (_, i) => i);
const BYTES = Array.from({ length: 256 }, (_, i) => i);

/** A range, and numbers from all over it: those that it was made of, and any of their neighbours that it lets in. */
function randomRange(type: ScalarType, pick: Pick): [Range, Scalar[]] {
  const near = (x: Scalar): Scalar => {
    const n = Number(x);
    const flipped = type.class === 'float' ? n * 2 ** (pick(BITS) - 16) : n ^ (1 << pick(BITS));
    return filledWith(type, pick([n, n + 1, n - 1, -n, flipped, n / 3, n + pick(BYTES) / 7])) as Scalar;
  };
  const first = near(sample(type, pick) as Scalar);
  const ends = [first, near(first), pick([first, near(first), sample(type, pick) as Scalar])];
  const range = ends.map((x) => exactly(type, x)).reduce(union);
  return [range, [...ends, ...[...ends, ...ends].map(near).filter((x) => contains(range, x))]];
}

/** The range of the value named `%r`. */
function rangeIn(code: string, mask?: number, head = ''): Range {
  const module = parseModule(`stage compute
    ${head}
    global @u: input u32
    global @i: input i32
    global @f: input f32
    entry @main() {
      %u: u32 = load @u
      %i: i32 = load @i
      %f: f32 = load @f
      ${code.replaceAll('; ', '\n')}
      return
    }`);
  let found: Inst | undefined;
  walkModule(module, (inst) => {
    if (inst.name === 'r') found = inst;
  });
  return new Ranges(module).of(found as Inst, mask);
}

const SEEDS = Number(process.env.TEPUI_SEEDS ?? 250);

describe('ranges', () => {
  it('hold whatever the evaluator gives, inside a domain or not', () => {
    let bounded = 0;
    for (let seed = 1; seed <= SEEDS; seed++) {
      const pick = picker(seed);
      const { module, params, values } = randomCode(pick);
      const ranges = new Ranges(module);
      for (let round = 0; round < 12; round++) {
        const held = new Map<Inst, Value>(params.map((param) => [param, sample(param.type, pick)]));
        const read = (value: Inst): Value => held.get(value) ?? value.value;
        for (const value of values) {
          if (value.args.length > 0) held.set(value, evaluate(value, value.args.map(read)));
          for (const [lane, x] of componentsOf(read(value)).entries()) {
            const range = ranges.of(value, pick([1 << lane, 2 ** componentCount(value.type) - 1]));
            if (range.max - range.min < 100) bounded++;
            if (contains(range, x)) continue;
            const operands = value.args.map((arg) => `${read(arg)}`).join('; ');
            expect.fail(
              `seed ${seed}: ${Op[value.op]} ${operands} is ${x}, not ${range.min}..${range.max} in\n${printModule(module)}`,
            );
          }
        }
      }
    }
    expect(bounded).toBeGreaterThan(SEEDS * 200);
  });

  it.each([...new Set(OPS)].filter((op) => OPCODES[op].componentwise || op === Op.bitcast).map((op) => Op[op]))(
    'of %s hold for any operands that lie in theirs',
    (name) => {
      const op = Op[name as keyof typeof Op];
      const pick = picker(op);
      const ranges = new Ranges(new Module());
      const scalars = [BOOL, I8, U8, I32, U32, F16, F32];
      const signatures = scalars
        .flatMap((a) => [[a], [a, a], [a, U32], [a, a, a], [a, U32, U32], [BOOL, a, a]])
        .flatMap((types) => scalars.map((type) => ({ types, type })))
        .filter(({ types, type }) => OPCODES[op].accepts(types, type, 0));
      expect(signatures).not.toEqual([]);
      for (let round = 0; round < SEEDS; round++) {
        const { types, type } = pick(signatures);
        const operands = types.map((each) => randomRange(each, pick));
        const args = operands.map(([range]) => range);
        const range = ranges.emit(op, type, args);
        for (let trial = 0; trial < 12; trial++) {
          const values = operands.map(([, members]) => pick(members));
          const x = evaluate({ op, type, args, imm: 0 }, values) as Scalar;
          if (!contains(range, x)) expect.fail(`${values} give ${x} as ${type.name}, not ${range.min}..${range.max}`);
        }
      }
    },
  );

  it.each([
    ['%n: u32 = and %u, 15u; %r: u32 = add %n, 1u', 1, 16],
    ['%n: i32 = clamp %i, -3, 5; %r: i32 = mul %n, -2', -10, 6],
    ['%r: u32 = rem %u, 10u', 0, 9],
    ['%r: i32 = shr %i, 28u', -8, 7],
    ['%n: u32 = min %u, 200u; %r: f32 = convert %n', 0, 200],
    ['%s: f32 = saturate %f; %r: f32 = sub 1.0, %s', 0, 1],
    ['%r: f32 = mul %f, %f', 0, Infinity],
    ['%n: u32 = or %u, 1u; %r: u32 = add %n, 1u', 0, 2 ** 32 - 2],
    ['%n: u32 = and %u, 63u; %r: u32 = shr 1u, %n', 0, 2 ** 32 - 1],
    ['%r: i32 = abs %i', -(2 ** 31), 2 ** 31 - 1],
  ])('bound %s', (code, min, max) => {
    const range = rangeIn(code);
    expect([range.min + 0, range.max + 0]).toEqual([min, max]);
  });

  it('know bits', () => {
    expect(rangeIn('%n: u32 = mul %u, 12u; %r: u32 = add %n, 1u')).toMatchObject({ zeros: 2, ones: 1 });
  });

  it('know what may be NaN', () => {
    expect(rangeIn('%x: f32 = convert %i; %r: f32 = fract %x').nan).toBe(false);
    expect(rangeIn('%x: f32 = convert %i; %r: f32 = sqrt %x').nan).toBe(true);
  });

  it('let what is relaxed overflow as a half would', () => {
    expect(rangeIn('%r: f32 mediump = convert %u').max).toBe(Infinity);
  });

  it('bound local invocation ids by the size of the workgroup, lane by lane', () => {
    const head = `workgroup 8, 4, 2
      global @id: input vec3<u32> {"builtin":"localInvocationId"}
      global @index: input u32 {"builtin":"localInvocationIndex"}`;
    expect([1, 2, 4, 6].map((mask) => rangeIn('%r: vec3<u32> = load @id', mask, head).max)).toEqual([7, 3, 1, 3]);
    expect(rangeIn('%p: ptr<input, u32> = access @id, 1; %r: u32 = load %p', 1, head).max).toBe(3);
    expect(rangeIn('%p: ptr<input, u32> = access @id, 31; %r: u32 = load %p', 1, head).max).toBe(2 ** 32 - 1);
    expect(rangeIn('%r: u32 = load @index', 1, head).max).toBe(63);
  });

  it('bound the counter of a loop', () => {
    const code = `loop ^0 0 (%k: i32) {
      %done: bool = ge %k, 8
      if ^1 %done { ; exit ^0; } else { ; exit ^1; }
      %r: i32 = add %k, 1
      continue ^0
    } continuing {
      %next: i32 = add %k, 1
      repeat ^0 %next
    }`;
    expect(rangeIn(code)).toMatchObject({ min: 1, max: 9 });
  });

  it('do not follow a long chain to its start', () => {
    const module = new Module();
    const { body } = module.addFunction('f', VOID);
    const b = new Builder(module, endOf(body));
    let value = module.addParam(body, U32);
    for (let i = 0; i < 50_000; i++) value = b.op(Op.add, value, value);
    expect(new Ranges(module).of(b.op(Op.shr, value, b.uint(30))).max).toBe(3);
  });
});
