/** Runs one lowered operation over many operands, against the opcode table's evaluator: BigInt and native doubles. */
import { BufferPointer } from '../../../src/cpu/interpreter/pointers.js';
import { Builder } from '../../../src/ir/builder.js';
import { endOf } from '../../../src/ir/cursor.js';
import { alignUp, type Layout, layoutOf, partLayout } from '../../../src/ir/layout.js';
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
import { everyScalar, exponentOf, partsOf, type Scalar, type Value, writeScalar } from '../../../src/ir/values.js';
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

/** Whether the result is defined. The bits of a NaN are not, nor is its place between two bounds. */
function domainOf(operation: Operation, hasNans: boolean): (args: Value[]) => boolean {
  const { op, args } = operation;
  const isHalfTest = op === Op.ne && scalarOf(args[0].type) === F16;
  if (op === Op.bitcast || /^pack.norm/.test(Op[op]) || (isHalfTest && !hasNans))
    return (row) => everyScalar(row, (x) => !Number.isNaN(x));
  return OPCODES[op].domain?.(operation) ?? (() => true);
}

/** Makes values of a type from their scalars. */
function maker(type: Type, next: (scalar: ScalarType) => Scalar): () => Value {
  if (type.kind === 'scalar') return () => next(type);
  const parts = Array.from({ length: partCount(type) }, (_, i) => maker(partType(type, i), next));
  return () => parts.map((part) => part());
}

/** The operands that count bits, and the values that are worth trying for them. */
function countsOf({ op, operands }: Trial, index: number): number[] | undefined {
  const { bits } = scalarOf(operands[0]);
  if (op === Op.ldexp && index === 1)
    return [-(2 ** 31), -2100, -1074, -1022, -277, -149, -126, -24, -14, -1, 0, 1, 15, 16, 127, 128, 1023, 1024];
  const first = op === Op.bitfieldInsert ? 2 : [Op.bitfieldExtract, Op.shl, Op.shr].includes(op) ? 1 : Infinity;
  return index >= first ? Array.from({ length: bits + 1 }, (_, count) => count) : undefined;
}

/** Every combination of edge values if there are at most `limit`, else as many, evenly spread. */
function* edgeRows(trial: Trial, limit: number): Generator<Value[]> {
  const edges = trial.operands.map((type, i) => {
    const scalars = countsOf(trial, i) ?? edgesOf(scalarOf(type));
    return scalars.map((edge) => maker(type, () => edge)());
  });
  const total = trial.tolerance ? 0 : edges.reduce((product, { length }) => product * length, 1);
  for (let n = 0; n < total; n += Math.max(1, total / limit)) {
    let rest = Math.floor(n);
    yield edges.map((values) => {
      const edge = values[rest % values.length];
      rest = Math.floor(rest / values.length);
      return edge;
    });
  }
}

/** In one row of four the operands nearly cancel. */
function randomRows(trial: Trial): () => Value[] {
  const { op, operands, tolerance } = trial;
  const random = new RandomOperands(op);
  const makers = operands.map((type, i) => {
    const counts = countsOf(trial, i);
    if (counts) return maker(type, () => counts[random.below(counts.length)]);
    return maker(type, tolerance ? (scalar) => random.tame(scalar) : (scalar) => random.any(scalar));
  });
  const mayCancel = !tolerance && operands[1] === operands[0] && !countsOf(trial, 1);
  const scalar = scalarOf(operands[0]);
  const near = (x: Value): Value => (typeof x === 'object' ? x.map(near) : random.near(x, scalar));
  return () => {
    const row = makers.map((make) => make());
    if (!mayCancel || random.below(4) > 0) return row;
    if (op === Op.fma) row[2] = near(-(row[0] as number) * (row[1] as number));
    else row[1] = near(row[0]);
    return row;
  };
}

function agrees(actual: Value, expected: Value, tolerance = 0): boolean {
  if (typeof expected === 'object') return expected.every((part, i) => agrees(partsOf(actual)[i], part, tolerance));
  if (!tolerance) return Object.is(actual, expected);
  return Math.abs(Number(actual) - Number(expected)) <= tolerance * Math.max(1, Number(expected) ** 2);
}

type Writer = (bytes: DataView, at: number, value: Value) => void;

function writerOf(type: Type, layout: Layout): Writer {
  if (type.kind === 'scalar') return (bytes, at, value) => writeScalar(bytes, at, type, value as Scalar);
  const parts = Array.from({ length: partCount(type) }, (_, i) => partLayout(layout, i));
  const writers = parts.map((part, i) => writerOf(partType(type, i), part.layout));
  return (bytes, at, value) => {
    for (let i = 0; i < parts.length; i++) writers[i](bytes, at + parts[i].offset, partsOf(value)[i]);
  };
}

/** What no lowering has written. */
const UNSET = 0xa5a5a5a5;

/** An array in a buffer. A million rows as objects would take longer to collect than to compute. */
class Table {
  readonly words: Uint32Array;
  readonly stride: number;
  private readonly bytes: DataView;
  private readonly layout: Layout;
  private readonly write: Writer;

  constructor(
    private readonly element: Type,
    length: number,
  ) {
    this.stride = layoutOf(arrayOf(element, 0), 'std430').stride;
    this.words = new Uint32Array(Math.ceil((length * this.stride) / 4)).fill(UNSET);
    this.bytes = new DataView(this.words.buffer);
    this.layout = layoutOf(element, 'std430');
    this.write = writerOf(element, this.layout);
  }

  set(index: number, value: Value): void {
    this.write(this.bytes, index * this.stride, value);
  }

  /** From its own words, or from others that are laid out alike. */
  get(index: number, words = this.words): Value {
    return new BufferPointer(new DataView(words.buffer), index * this.stride, this.element, this.layout).load();
  }
}

const show = (value: Value): string =>
  typeof value === 'object' ? `(${value.map(show).join(', ')})` : Object.is(value, -0) ? '-0' : `${value}`;

/**
 * Tries up to `edges` rows of edge values and then `randoms` random ones, all in the domain. Gives the first few faults.
 * WGSL may take it that there are no NaNs, so without `hasNans` they are not compared as the target's own floats.
 */
export async function tryLowering(
  trial: Trial,
  edges: number,
  randoms: number,
  run: Runner,
  hasNans = true,
): Promise<string[]> {
  const operation = operationOf(trial);
  const [evaluate, isInDomain] = [evaluatorOf(operation), domainOf(operation, hasNans)];
  const edgeCases = [...edgeRows(trial, edges)].filter(isInDomain);
  const count = alignUp(edgeCases.length + randoms, WORKGROUP);
  const [rows, expected] = [new Table(rowType(trial), count), new Table(operation.type, count)];
  const draw = randomRows(trial);
  for (let i = 0; i < count; i++) {
    let row = i < edgeCases.length ? edgeCases[i] : draw();
    while (!isInDomain(row)) row = draw();
    rows.set(i, row);
    expected.set(i, evaluate(row));
  }
  const blank = new Uint32Array(expected.words.length).fill(UNSET);
  const results = await run(kernelOf(trial), [rows.words, blank], count / WORKGROUP);
  const faults: string[] = [];
  // Only the rows with other bits than expected are read: those of NaNs, of formulas with a tolerance, and of faults.
  for (let word = 0, row = 0; word < blank.length && faults.length < 4; word++) {
    if (results[word] === expected.words[word]) continue;
    for (row = Math.max(row, Math.floor((4 * word) / expected.stride)); row * expected.stride < 4 * word + 4; row++) {
      const [actual, right] = [expected.get(row, results), expected.get(row)];
      if (!agrees(actual, right, trial.tolerance))
        faults.push(`${show(rows.get(row))} gives ${show(actual)}, not ${show(right)}`);
    }
  }
  return faults;
}
