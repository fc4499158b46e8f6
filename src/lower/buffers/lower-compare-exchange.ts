/**
 * Builds a strong compare-and-exchange from a weak one, which may fail spuriously.
 *
 *   %old = atomicCompareExchange %p, %expected, %new
 *   =>   loop { %r = atomicCompareExchangeWeak %p, %expected, %new
 *               if (%r.exchanged || %r.old != %expected) exit %r.old }
 */
import { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import { Op } from '../../ir/op.js';
import { I32, U32 } from '../../ir/types.js';
import { rewriteModule } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';

export function lowerCompareExchange(module: Module): boolean {
  if (!module.mayHave(Op.atomicCompareExchange)) return false;
  const b = new Builder(module);
  return rewriteModule(module, (inst) => {
    if (inst.op !== Op.atomicCompareExchange || (inst.type !== I32 && inst.type !== U32)) return undefined;
    const retry = b.at(inst).loop([], (loop) => {
      const attempt = b.op(Op.atomicCompareExchangeWeak, ...inst.args);
      attempt.name = 'attempt';
      const [old, exchanged] = b.parts(attempt);
      b.if(b.op(Op.or, exchanged, b.op(Op.ne, old, inst.args[1])), () => b.exit(loop, [old]));
    });
    return retry.results[0];
  });
}

export const LOWER_COMPARE_EXCHANGE: Pass = { name: 'lower-compare-exchange', run: lowerCompareExchange };
