/**
 * Makes every `min`, `max` and `clamp` of floats prefer a number to a NaN, for the option `nanClamp`.
 *
 *   %r: f32 = min %a, %b   =>   %r: f32 precise = min %a, %b
 *
 * The optimizer keeps that meaning of a precise operation, and the emitter writes it as `NMin`, `NMax` or `NClamp`.
 */
import type { Module } from '../../../ir/module.js';
import { Flag } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { walkModule } from '../../../ir/walk.js';
import type { Pass } from '../../../pass/pass.js';
import type { SpirvOptions } from '../options.js';

const BOUNDS: readonly Op[] = [Op.min, Op.max, Op.clamp, Op.saturate];

export function preferNumbers(module: Module, { nanClamp }: SpirvOptions): boolean {
  if (!nanClamp) return false;
  let changed = false;
  walkModule(module, (inst) => {
    if (!BOUNDS.includes(inst.op) || inst.type.scalar?.class !== 'float' || inst.isPrecise) return;
    inst.flags |= Flag.precise;
    changed = true;
  });
  return changed;
}

export const PREFER_NUMBERS: Pass<SpirvOptions> = { name: 'prefer-numbers', run: preferNumbers };
