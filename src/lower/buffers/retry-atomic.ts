/**
 * Builds an atomic operation that a word of memory lacks for the number in it, such as the addition of floats.
 *
 *   %old = atomicAdd %p, %x
 *   =>   loop (%old = atomicLoad %word) { %r = atomicCompareExchangeWeak %word, %old, bits(float(%old) + %x)
 *                                         if (%r.exchanged) exit float(%old);  repeat %r.old }
 *
 * The exchange compares bits, so a NaN in memory does not keep the loop going. Each attempt expects what the last one
 * saw. That saves a load, and ends the loop in a helper invocation, whose exchanges need not see what its loads do.
 */
import type { Builder } from '../../ir/builder.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { F32, U32 } from '../../ir/types.js';

function update(b: Builder, { op, type, args: [, operand] }: Inst, bits: Inst): Inst {
  const old = b.bitcast(bits, type);
  if (op === Op.atomicAdd) return b.op(Op.add, old, operand);
  let replaces = b.op(op === Op.atomicMin ? Op.lt : Op.gt, operand, old);
  // The minimum or maximum of a NaN and a number is the number.
  if (type === F32)
    replaces = b.op(Op.or, replaces, b.op(Op.gt, b.op(Op.and, bits, b.uint(0x7fffffff)), b.uint(0x7f800000)));
  return b.op(Op.select, replaces, operand, old);
}

/** `inst` is an `atomicAdd`, `atomicMin` or `atomicMax`, and `word` points to the `u32` that holds its number. */
export function retryAtomic(b: Builder, inst: Inst, word: Inst): Inst {
  const retry = b.loop([b.op(Op.atomicLoad, word)], (loop) => {
    const [old] = loop.regions[0].params;
    old.name = 'old';
    const attempt = b.op(Op.atomicCompareExchangeWeak, word, old, b.bitcast(update(b, inst, old), U32));
    attempt.name = 'attempt';
    b.if(b.extract(attempt, 1), () => b.exit(loop, [old]));
    return [b.extract(attempt, 0)];
  });
  return b.bitcast(retry.results[0], inst.type);
}
