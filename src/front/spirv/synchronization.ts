/** Reads atomics and barriers. IR atomics are relaxed, so a release adds a fence before, and an acquire one after. */
import type { Inst } from '../../ir/nodes.js';
import { Barrier, Op } from '../../ir/op.js';
import { NUMBERS } from '../../ir/opcodes/info.js';
import { isInteger } from '../../ir/type-queries.js';
import { type ScalarType, scalarType, VOID } from '../../ir/types.js';
import { MemorySemantics, Scope, Spv } from '../../spirv/enums.generated.js';
import type { Reading } from '../../spirv/operations.js';
import { dereference } from './pointers.js';
import type { Handler, Handlers, Reader } from './reader.js';

const BOTH_WAYS = MemorySemantics.AcquireRelease | MemorySemantics.SequentiallyConsistent;
const BUFFERS = MemorySemantics.UniformMemory | MemorySemantics.AtomicCounterMemory;

function barrier({ b, module }: Reader, waiting: number, semantics: number): void {
  const bits =
    waiting |
    (semantics & MemorySemantics.WorkgroupMemory && module.stage === 'compute' ? Barrier.workgroupMemory : 0) |
    (semantics & BUFFERS ? Barrier.bufferMemory : 0) |
    (semantics & MemorySemantics.ImageMemory ? Barrier.imageMemory : 0);
  if (bits) b.opWith(Op.barrier, bits, []);
}

function controlBarrier(r: Reader): void {
  const scope = r.constant(1);
  const { stage } = r.module;
  const waiting =
    scope === Scope.Invocation ? 0 : scope === Scope.Subgroup ? Barrier.waitSubgroup : Barrier.waitWorkgroup;
  if (waiting === Barrier.waitWorkgroup && stage !== 'compute' && stage !== 'tess_control')
    r.binary.invalid(`a ${stage} shader has no workgroup to wait for`);
  const semantics = r.constant(3);
  // The IR's subgroup barrier orders memory only within the subgroup, so a wider memory scope needs fences too.
  const reachesFurther = waiting === Barrier.waitSubgroup && r.constant(2) !== Scope.Subgroup;
  if (reachesFurther) barrier(r, 0, semantics);
  barrier(r, waiting, semantics);
  if (reachesFurther) barrier(r, 0, semantics);
}

/** Reads an atomic whose pointer is in word `i`. `operands` reads its value operands. */
function atomic(r: Reader, i: number, operands: (cell: ScalarType) => Inst[], build: Build): Inst | undefined {
  const { b, binary } = r;
  const [{ ir }] = r.pointerType(i).parts;
  if (ir.kind !== 'scalar' || !NUMBERS.includes(ir.class) || (isInteger(ir) && ir.bits < 32)) return b.mismatch([ir]);
  const semantics = r.constant(i + 2);
  const values = operands(ir);
  if (semantics & (MemorySemantics.Release | BOTH_WAYS)) barrier(r, 0, semantics);
  const result = dereference(r, i, binary.opcode !== Spv.AtomicLoad, (pointer) => {
    if (!['storage', 'workgroup', 'counter', 'texel'].includes(pointer.space))
      binary.invalid(`${binary.name} cannot work on ${pointer.space} memory`);
    return build(pointer, values, ir);
  });
  if (semantics & (MemorySemantics.Acquire | BOTH_WAYS)) barrier(r, 0, semantics);
  return binary.opcode === Spv.AtomicStore ? undefined : (result ?? r.module.undef(ir));
}

type Build = (pointer: Inst, values: Inst[], cell: ScalarType) => Inst;

/**
 * Emulates an atomic minimum or maximum with a compare-exchange loop, when its signedness differs from the memory's.
 * HLSL's byte address buffers need this.
 */
function extremeByExchange({ b }: Reader, op: Op, pointer: Inst, value: Inst, comparedAs: ScalarType): Inst {
  const pick = op === Op.atomicMin ? Op.min : Op.max;
  return b.loop([b.op(Op.atomicLoad, pointer)], (loop) => {
    const [expected] = loop.regions[0].params;
    const extreme = b.op(pick, b.cast(expected, comparedAs), b.cast(value, comparedAs));
    const found = b.op(Op.atomicCompareExchange, pointer, expected, b.cast(extreme, value.type));
    b.if(b.op(Op.eq, found, expected), () => b.exit(loop, [found]));
    return [found];
  }).results[0];
}

/** Reads an atomic in `ATOMIC_OPERATIONS`. */
export function readAtomic(r: Reader, { op, classes }: Reading): Inst | undefined {
  const i = op === Op.atomicStore ? 1 : 3;
  const operands = (cell: ScalarType): Inst[] => (op === Op.atomicLoad ? [] : [r.as(i + 3, cell)]);
  return atomic(r, i, operands, (pointer, values, cell) => {
    if (classes.includes(cell.class)) return r.b.op(op, pointer, ...values);
    if (!isInteger(cell) || classes[0] === 'float') r.b.mismatch([cell], VOID);
    return extremeByExchange(r, op, pointer, values[0], scalarType(classes[0], cell.bits));
  });
}

function onIntegers(op: Op, operands: (r: Reader, cell: ScalarType) => Inst[]): Handler {
  return (r) => {
    const ofIntegers = (cell: ScalarType): Inst[] => (isInteger(cell) ? operands(r, cell) : r.b.mismatch([cell]));
    return atomic(r, 3, ofIntegers, (pointer, values) => r.b.op(op, pointer, ...values));
  };
}

export const SYNCHRONIZATION: Handlers = {
  [Spv.AtomicIIncrement]: onIntegers(Op.atomicAdd, ({ b }, cell) => [b.number(cell, 1)]),
  [Spv.AtomicIDecrement]: onIntegers(Op.atomicAdd, ({ b }, cell) => [b.number(cell, -1)]),
  [Spv.AtomicISub]: onIntegers(Op.atomicAdd, (r, cell) => [r.b.op(Op.neg, r.as(6, cell))]),
  [Spv.AtomicCompareExchange]: onIntegers(Op.atomicCompareExchange, (r, cell) => [r.as(8, cell), r.as(7, cell)]),
  [Spv.ControlBarrier]: controlBarrier,
  [Spv.MemoryBarrier]: (r) => barrier(r, 0, r.constant(2)),
};
