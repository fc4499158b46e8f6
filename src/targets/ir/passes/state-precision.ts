/**
 * Makes each operation's precision its own, which is high unless it says otherwise. A target that read the optimized
 * text would otherwise infer precision from operands that the optimizer has changed.
 *
 *   rules {"precision":"required"}   =>   rules {"precision":"stated"}
 */
import type { Module } from '../../../ir/module.js';
import type { Pass } from '../../../pass/pass.js';

export function statePrecision(module: Module): boolean {
  if (module.rules.precision === 'stated') return false;
  module.rules = { ...module.rules, precision: 'stated' };
  return true;
}

export const STATE_PRECISION: Pass = { name: 'state-precision', run: statePrecision };
