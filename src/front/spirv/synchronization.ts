/** Reads atomics and barriers. */
import { aShader, hasWorkgroup } from '../../ir/interface.js';
import type { Inst } from '../../ir/nodes.js';
import { Barrier, Op } from '../../ir/op.js';
import { NUMBERS } from '../../ir/opcodes/info.js';
import { isInteger } from '../../ir/type-queries.js';
import { type ScalarType, scalarType, VOID } from '../../ir/types.js';
import { Spv } from '../../spirv/enums.generated.js';
import type { Reading } from '../../spirv/operations.js';
import { barrier, orderedAtomic, orderOf, waitOf } from '../shared/memory-order.js';
import { dereference } from './pointers.js';
import type { Handler, Handlers, Reader } from './reader.js';

function controlBarrier(r: Reader): void {
  const { stage } = r.module;
  const waiting = waitOf(r.constant(1));
  if (waiting === Barrier.waitWorkgroup && !hasWorkgroup(stage) && stage !== 'tess_control')
    r.binary.invalid(`${aShader(stage)} has no workgroup to wait for`);
  barrier(r.b, waiting | orderOf(r.constant(2), r.constant(3)));
}

/** Reads an atomic whose pointer is in word `i`. `operands` reads its value operands. */
function atomic(r: Reader, i: number, operands: (cell: ScalarType) => Inst[], build: Build): Inst | undefined {
  const { b, binary } = r;
  const [{ ir }] = r.pointerType(i).parts;
  if (ir.kind !== 'scalar' || !NUMBERS.includes(ir.class) || (isInteger(ir) && ir.bits < 32)) return b.mismatch([ir]);
  const [scope, semantics] = [r.constant(i + 1), r.constant(i + 2)];
  const values = operands(ir);
  const result = dereference(r, i, binary.opcode !== Spv.AtomicLoad, (pointer) => {
    if (!['storage', 'physical', 'workgroup', 'taskPayload', 'counter', 'texel'].includes(pointer.space))
      binary.invalid(`${binary.name} cannot work on ${pointer.space} memory`);
    return orderedAtomic(b, pointer, scope, semantics, (sharing) => build(sharing, [pointer, ...values], ir));
  });
  return binary.opcode === Spv.AtomicStore ? undefined : (result ?? r.module.undef(ir));
}

type Build = (sharing: number, args: Inst[], cell: ScalarType) => Inst;

/**
 * Emulates an atomic minimum or maximum with a compare-exchange loop, when its signedness differs from the memory's.
 * HLSL's byte address buffers need this.
 */
function extremeByExchange(
  { b }: Reader,
  op: Op,
  sharing: number,
  [pointer, value]: Inst[],
  comparedAs: ScalarType,
): Inst {
  const pick = op === Op.atomicMin ? Op.min : Op.max;
  return b.loop([b.opWith(Op.atomicLoad, sharing, [pointer])], (loop) => {
    const [expected] = loop.regions[0].params;
    const extreme = b.op(pick, b.cast(expected, comparedAs), b.cast(value, comparedAs));
    const found = b.opWith(Op.atomicCompareExchange, sharing, [pointer, expected, b.cast(extreme, value.type)]);
    b.if(b.op(Op.eq, found, expected), () => b.exit(loop, [found]));
    return [found];
  }).results[0];
}

/** Reads an atomic in `ATOMIC_OPERATIONS`. */
export function readAtomic(r: Reader, { op, classes }: Reading): Inst | undefined {
  const i = op === Op.atomicStore ? 1 : 3;
  const operands = (cell: ScalarType): Inst[] => (op === Op.atomicLoad ? [] : [r.as(i + 3, cell)]);
  return atomic(r, i, operands, (sharing, args, cell) => {
    if (classes.includes(cell.class)) return r.b.opWith(op, sharing, args);
    if (!isInteger(cell) || classes[0] === 'float') r.b.mismatch([cell], VOID);
    return extremeByExchange(r, op, sharing, args, scalarType(classes[0], cell.bits));
  });
}

function onIntegers(op: Op, operands: (r: Reader, cell: ScalarType) => Inst[]): Handler {
  return (r) => {
    const ofIntegers = (cell: ScalarType): Inst[] => (isInteger(cell) ? operands(r, cell) : r.b.mismatch([cell]));
    return atomic(r, 3, ofIntegers, (sharing, args) => r.b.opWith(op, sharing, args));
  };
}

export const SYNCHRONIZATION: Handlers = {
  [Spv.AtomicIIncrement]: onIntegers(Op.atomicAdd, ({ b }, cell) => [b.number(cell, 1)]),
  [Spv.AtomicIDecrement]: onIntegers(Op.atomicAdd, ({ b }, cell) => [b.number(cell, -1)]),
  [Spv.AtomicISub]: onIntegers(Op.atomicAdd, (r, cell) => [r.b.op(Op.neg, r.as(6, cell))]),
  [Spv.AtomicCompareExchange]: onIntegers(Op.atomicCompareExchange, (r, cell) => [r.as(8, cell), r.as(7, cell)]),
  [Spv.ControlBarrier]: controlBarrier,
  [Spv.MemoryBarrier]: (r) => barrier(r.b, orderOf(r.constant(1), r.constant(2))),
};
