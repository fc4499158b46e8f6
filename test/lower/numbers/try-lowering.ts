/** Runs one lowered operation over many operands, against the opcode table's evaluator: BigInt and native doubles. */
import { BufferPointer } from '../../../src/cpu/interpreter/pointers.js';
import { Builder } from '../../../src/ir/builder.js';
import { endOf } from '../../../src/ir/cursor.js';
import { alignUp, layoutOf } from '../../../src/ir/layout.js';
import { Module } from '../../../src/ir/module.js';
import { Op } from '../../../src/ir/op.js';
import type { Evaluator, Operation } from '../../../src/ir/opcodes/info.js';
import { OPCODES, resultType } from '../../../src/ir/opcodes/table.js';
import {
  arrayOf,
  F16,
  F64,
  partCount,
  partType,
  type ScalarType,
  scalarOf,
  structOf,
  type Type,
  U32,
  VOID,
  vectorOf,
} from '../../../src/ir/types.js';
import { everyScalar, exponentOf, lanesOf, partsOf, type Scalar, type Value } from '../../../src/ir/values.js';
import { edgesOf, RandomOperands } from './operands.js';
import type { Trial } from './trials.js';

export const WORKGROUP = 64;

/** Runs `groups` workgroups on the words at bindings 0 and 1, and gives those at binding 1. */
export type Runner = (module: Module, buffers: Uint32Array[], groups: number) => Uint32Array | Promise<Uint32Array>;

function operationOf({ op, operands, result }: Trial): Operation {
  const args = operands.map((type) => ({ type }));
  return { op, args, imm: 0, type: result ?? resultType(op, args) };
}

const rowType = ({ operands }: Trial): Type =>
  structOf(
    'Row',
    operands.map((type, i) => ({ name: `x${i}`, type })),
  );

/** Each invocation takes a row of operands to a result. */
export function kernelOf(trial: Trial): Module {
  const { op, type } = operationOf(trial);
  const module = new Module('compute');
  module.modes.workgroupSize = [WORKGROUP, 1, 1];
  module.entry = module.addFunction('main', VOID);
  const b = new Builder(module, endOf(module.entry.body));
  const id = module.addVariable('id', 'input', vectorOf(U32, 3), { builtin: 'globalInvocationId' });
  const index = b.extract(b.load(id.pointer), 0);
  const [row, result] = [rowType(trial), type].map((element, binding) => {
    const block = structOf(`Block${binding}`, [{ name: 'items', type: arrayOf(element, 0) }]);
    const decorations = { block: block.name, set: 0, binding, layout: layoutOf(block, 'std430') };
    return b.access(b.access(module.addVariable(`block${binding}`, 'storage', block, decorations).pointer, 0), index);
  });
  b.store(
    result,
    b.emit(
      op,
      type,
      trial.operands.map((_, i) => b.load(b.access(row, i))),
    ),
  );
  b.return();
  return module;
}

/** As an integer times 2^-1074. */
function scaled(x: number): bigint {
  const exponent = x === 0 ? 0 : Math.max(exponentOf(x), -1022);
  return BigInt((x / 2 ** exponent) * 2 ** 52) << BigInt(exponent + 1022);
}

/** The opcode table may round the product, and the lowering must not. */
function fused(x: number, y: number, z: number): number {
  if (![x, y].every(Number.isFinite) || x === 0 || y === 0) return x * y + z;
  if (!Number.isFinite(z)) return z;
  const exact = scaled(x) * scaled(y) + (scaled(z) << 1074n);
  const size = exact < 0n ? -exact : exact;
  const dropped = Math.max(size.toString(2).length - 53, 1074);
  const odd = (size >> BigInt(dropped)) & 1n;
  const digits = (size + (1n << BigInt(dropped - 1)) - 1n + odd) >> BigInt(dropped);
  return (exact < 0n ? -1 : 1) * (Number(digits) * 2 ** (dropped - 2148));
}

function evaluatorOf(operation: Operation): Evaluator {
  if (operation.op === Op.fma && operation.type === F64) return (args) => fused(...(args as [number, number, number]));
  return OPCODES[operation.op].evaluator?.(operation) as Evaluator;
}

/** Whether the result is defined, and one that every target must give. */
function domainOf(operation: Operation): (args: Value[], result: Value) => boolean {
  const { op, type } = operation;
  const isDefined = OPCODES[op].domain?.(operation) ?? (() => true);
  const hasNan = (args: Value[]): boolean => !everyScalar(args, (x) => !Number.isNaN(x));
  if (op === Op.bitcast || /^pack.norm/.test(Op[op])) return (args) => !hasNan(args);
  // Halves are compared as the target's floats, and WGSL leaves open whether a NaN differs from anything.
  if (op === Op.ne && scalarOf(operation.args[0].type) === F16) return (args) => !hasNan(args);
  if (op !== Op.ldexp) return isDefined;
  // A product that is subnormal may be flushed, even if it would round up to a normal. A half need not be.
  const isFlushed = (x: number, result: number): boolean =>
    scalarOf(type) === F16 ? result === 0 : Math.abs(result) === 2 ** -1022 && Math.abs(x) !== 2 ** exponentOf(x);
  return (args, result) =>
    isDefined(args) && !lanesOf(args[0]).some((x, i) => isFlushed(x as number, lanesOf(result)[i] as number));
}

function fill(type: Type, next: (scalar: ScalarType) => Scalar): Value {
  if (type.kind === 'scalar') return next(type);
  const parts: Value[] = [];
  for (let i = 0; i < partCount(type); i++) parts.push(fill(partType(type, i), next));
  return parts;
}

/** The operands that count bits, and the values that are worth trying for them. */
function countsOf({ op, operands }: Trial, index: number): number[] | undefined {
  const { bits } = scalarOf(operands[0]);
  if (op === Op.ldexp && index === 1)
    return [-(2 ** 31), -2100, -1074, -1022, -277, -149, -126, -24, -14, -1, 0, 1, 15, 16, 127, 128, 1023, 1024];
  const first = op === Op.bitfieldInsert ? 2 : [Op.bitfieldExtract, Op.shl, Op.shr].includes(op) ? 1 : Infinity;
  return index >= first ? Array.from({ length: bits + 1 }, (_, count) => count) : undefined;
}

/** Every combination of edge values if there are at most `limit`, else as many, evenly spread; then random rows without end. */
function* rowsOf(trial: Trial, limit: number): Generator<Value[] | 'random', never> {
  const { op, operands, tolerance } = trial;
  const counts = operands.map((_, i) => countsOf(trial, i));
  const edges = operands.map((type, i) => counts[i] ?? edgesOf(scalarOf(type)));
  const total = tolerance ? 0 : edges.reduce((product, { length }) => product * length, 1);
  for (let n = 0; n < total; n += Math.max(1, total / limit)) {
    let rest = Math.floor(n);
    yield operands.map((type, i) => {
      const edge = edges[i][rest % edges[i].length];
      rest = Math.floor(rest / edges[i].length);
      return fill(type, () => edge);
    });
  }
  yield 'random';
  const random = new RandomOperands(op);
  const draw = (scalar: ScalarType, among?: number[]): Scalar =>
    among ? among[random.below(among.length)] : tolerance ? random.tame(scalar) : random.any(scalar);
  for (;;) {
    const row = operands.map((type, i) => fill(type, (scalar) => draw(scalar, counts[i])));
    if (!tolerance && operands[1] === operands[0] && !counts[1] && random.below(4) === 0) {
      const first = [row[0]].flat(2) as Scalar[];
      if (op === Op.fma) row[2] = random.near(-(row[0] as number) * (row[1] as number), F64);
      else row[1] = fill(operands[1], (scalar) => random.near(first.shift() as Scalar, scalar));
    }
    yield row;
  }
}

function agrees(actual: Value, expected: Value, tolerance = 0): boolean {
  if (typeof expected === 'object') return expected.every((part, i) => agrees(partsOf(actual)[i], part, tolerance));
  if (!tolerance) return Object.is(actual, expected);
  return Math.abs(Number(actual) - Number(expected)) <= tolerance * Math.max(1, Number(expected) ** 2);
}

/** An array in a buffer. A million rows as objects would take longer to collect than to compute. */
function tableOf(element: Type, words: Uint32Array): BufferPointer {
  const type = arrayOf(element, 0);
  return new BufferPointer(new DataView(words.buffer), 0, type, layoutOf(type, 'std430'));
}

const wordsFor = (element: Type, count: number): number => layoutOf(arrayOf(element, count), 'std430').size / 4;

const show = (value: Value): string =>
  typeof value === 'object' ? `(${value.map(show).join(', ')})` : Object.is(value, -0) ? '-0' : `${value}`;

/** Tries up to `edges` rows of edge values and then `randoms` random ones, all in the domain. Gives the first few faults. */
export async function tryLowering(trial: Trial, edges: number, randoms: number, run: Runner): Promise<string[]> {
  const operation = operationOf(trial);
  const [evaluate, isInDomain] = [evaluatorOf(operation), domainOf(operation)];
  const [row, { type }, most] = [rowType(trial), operation, edges + randoms + WORKGROUP];
  const input = new Uint32Array(wordsFor(row, most));
  const [rows, expected] = [tableOf(row, input), tableOf(type, new Uint32Array(wordsFor(type, most)))];
  let [count, wanted] = [0, Infinity];
  for (const operands of rowsOf(trial, edges)) {
    if (operands === 'random') {
      wanted = alignUp(count + randoms, WORKGROUP);
      continue;
    }
    const result = evaluate(operands);
    if (!isInDomain(operands, result)) continue;
    rows.part(count).store(operands);
    expected.part(count).store(result);
    if (++count === wanted) break;
  }
  const buffers = [input.slice(0, wordsFor(row, count)), new Uint32Array(wordsFor(type, count)).fill(0xa5a5a5a5)];
  const results = tableOf(type, await run(kernelOf(trial), buffers, count / WORKGROUP));
  const faults: string[] = [];
  for (let i = 0; i < count && faults.length < 4; i++) {
    const [actual, right] = [results.part(i).load(), expected.part(i).load()];
    if (!agrees(actual, right, trial.tolerance))
      faults.push(`${show(rows.part(i).load())} gives ${show(actual)}, not ${show(right)}`);
  }
  return faults;
}
