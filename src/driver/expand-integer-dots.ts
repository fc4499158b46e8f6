/** Replaces the intrinsic `integerDot` with plain arithmetic, wherever the target lacks it or one of its types. */
import type { Capabilities } from '../features/capabilities.js';
import { SCALAR_NEEDS } from '../features/needs.js';
import { expandIntegerDot } from '../front/shared/integer-dot.js';
import { Builder } from '../ir/builder.js';
import type { Module } from '../ir/module.js';
import { type Inst, isIntrinsic } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { scalarOf } from '../ir/type-queries.js';
import { rewriteModule } from '../ir/walk.js';

export function expandIntegerDots(module: Module, has: Capabilities): void {
  if (!module.mayUseExtensions || !module.mayHave(Op.intrinsic)) return;
  const isNative = ({ type }: Inst): boolean => {
    const need = SCALAR_NEEDS[scalarOf(type).name];
    return has.integerDotProducts && (!need || has[need]);
  };
  const b = new Builder(module);
  rewriteModule(module, (inst) => {
    if (!isIntrinsic(inst, 'integerDot') || [inst, ...inst.args].every(isNative)) return undefined;
    return expandIntegerDot(b.at(inst), inst.args, inst.type);
  });
}
