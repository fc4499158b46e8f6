/**
 * Atomic operations. The lanes take their turns in order. A workgroup runs on one thread, so only buffers need a lock.
 */
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { scalarOf } from '../../../ir/type-queries.js';
import { ARITHMETIC } from './arithmetic.js';
import { Local } from './code.js';
import { Atomic, atomicAt, Simd, simd, ValueType } from './encoding.js';
import { eachLane, startOf } from './memory.js';
import { Memory, type MemoryRef } from './places.js';
import { Word } from './word.js';

/** For each atomic operation: how it combines the old contents with its operand, and its integer instruction. */
const UPDATES: Partial<Record<Op, readonly [combine: Op | undefined, instruction?: Atomic]>> = {
  [Op.atomicLoad]: [undefined, Atomic.load],
  [Op.atomicStore]: [undefined, Atomic.exchange],
  [Op.atomicAdd]: [Op.add, Atomic.add],
  [Op.atomicMin]: [Op.min],
  [Op.atomicMax]: [Op.max],
  [Op.atomicAnd]: [Op.and, Atomic.and],
  [Op.atomicOr]: [Op.or, Atomic.or],
  [Op.atomicXor]: [Op.xor, Atomic.xor],
  [Op.atomicExchange]: [undefined, Atomic.exchange],
  [Op.atomicCompareExchange]: [undefined, Atomic.compareExchange],
  [Op.atomicCompareExchangeWeak]: [undefined, Atomic.compareExchange],
};

/** Does the operation for one lane, and gives the old contents. */
function update({ op, args }: Inst, place: MemoryRef, lane: number, operands: Word[]): Word {
  const [address, offset] = startOf(place, lane);
  const { emitter } = address;
  const [combine, instruction] = UPDATES[op] ?? [];
  const type = scalarOf(args[0].pointee).class;
  const updated = (old: Word): Word => {
    if (combine) return ARITHMETIC[combine]?.(type)(old, operands[0]) as Word;
    return operands.length > 1 ? old.eq(operands[0]).pick(operands[1], old) : (operands[0] ?? old);
  };
  const locked = (which: Atomic, ...values: Word[]): Word => {
    const result = new Local(ValueType.i32);
    emitter.code.effect([address.scalar, values.map((value) => value.scalar), atomicAt(which, offset)], result);
    return new Word(emitter, result, true);
  };
  if (place.memory === Memory.storage && instruction && !(combine && type === 'float'))
    return locked(instruction, ...operands);
  const old = emitter.loadScalar(address, offset);
  if (place.memory !== Memory.storage) emitter.storeScalar(address, offset, updated(old));
  else {
    emitter.code.loop((again) => {
      const found = locked(Atomic.compareExchange, old, updated(old));
      const hasChanged = found.ne(old);
      old.set(found);
      emitter.code.jump(again, hasChanged.some);
    });
  }
  return old;
}

export function atomic(inst: Inst, place: MemoryRef, operands: Word[], mask: Word): Word[] {
  const { emitter } = mask;
  const olds = emitter.vectorVariable(0);
  eachLane(mask.and(place.inside), (lane) => {
    const own = operands.map((operand) => operand.lane(lane));
    const old = update(inst, place, lane, own);
    olds.set(emitter.compute(ValueType.v128, [olds.vector, old.scalar, simd(Simd.replaceLane), lane]));
  });
  return inst.op === Op.atomicCompareExchangeWeak ? [olds, olds.eq(operands[0])] : [olds];
}
