/** Runs one lowered operation over many operands, against the opcode table's evaluator: BigInt and native doubles. */
import { BufferPointer } from '../../../src/cpu/interpreter/pointers.js';
import { Builder } from '../../../src/ir/builder.js';
import { endOf } from '../../../src/ir/cursor.js';
import { layoutOf } from '../../../src/ir/layout.js';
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
import { everyScalar, exponentOf, partsOf, type Scalar, type Value } from '../../../src/ir/values.js';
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
  if (op === Op.bitcast || op === Op.packSnorm4x8 || op === Op.packUnorm4x8) return (args) => !hasNan(args);
  // A subnormal half may be kept or flushed.
  if (op === Op.ldexp && scalarOf(type) === F16)
    return (args, result) => isDefined(args) && everyScalar(result, (x) => x !== 0);
  return isDefined;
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

function bufferOf(element: Type, count: number): [Uint32Array, (words: Uint32Array) => BufferPointer] {
  const type = arrayOf(element, count);
  const layout = layoutOf(type, 'std430');
  return [new Uint32Array(layout.size / 4), ({ buffer }) => new BufferPointer(new DataView(buffer), 0, type, layout)];
}

const show = (value: Value): string =>
  typeof value === 'object' ? `(${value.map(show).join(', ')})` : Object.is(value, -0) ? '-0' : `${value}`;

/** Tries up to `edges` rows of edge values and then `randoms` random ones, all in the domain. Gives the first few faults. */
export async function tryLowering(trial: Trial, edges: number, randoms: number, run: Runner): Promise<string[]> {
  const operation = operationOf(trial);
  const [evaluate, isInDomain] = [evaluatorOf(operation), domainOf(operation)];
  const rows: Value[][] = [];
  const expected: Value[] = [];
  let wanted = Infinity;
  for (const row of rowsOf(trial, edges)) {
    if (row === 'random') wanted = rows.length + randoms;
    const result = row === 'random' ? undefined : evaluate(row);
    if (row === 'random' || result === undefined || !isInDomain(row, result)) continue;
    expected.push(result);
    if (rows.push(row) >= wanted) break;
  }
  const groups = Math.ceil(rows.length / WORKGROUP);
  const [input, asRows] = bufferOf(rowType(trial), groups * WORKGROUP);
  const [output, asResults] = bufferOf(operation.type, groups * WORKGROUP);
  asRows(input).store([...rows, ...new Array<Value>(groups * WORKGROUP - rows.length).fill(rows[0])]);
  const results = asResults(await run(kernelOf(trial), [input, output.fill(0xa5a5a5a5)], groups));
  const faults: string[] = [];
  for (let i = 0; i < rows.length && faults.length < 4; i++) {
    const actual = results.part(i).load();
    if (!agrees(actual, expected[i], trial.tolerance))
      faults.push(`${show(rows[i])} gives ${show(actual)}, not ${show(expected[i])}`);
  }
  return faults;
}
