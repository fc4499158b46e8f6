/** Checks that the target supports every intrinsic that the code uses. */
import type { Module } from '../ir/module.js';
import { Op } from '../ir/op.js';
import type { IntrinsicTable } from '../ir/opcodes/intrinsics.js';
import { findAll } from '../ir/walk.js';
import type { Pass, Reporter } from '../pass/pass.js';

/** Reports each intrinsic for which the target has no row. It runs last, since a lowering may replace one. */
function checkIntrinsics(module: Module, rows: IntrinsicTable<unknown>, report: Reporter): boolean {
  for (const { intrinsic, span } of findAll(module, Op.intrinsic))
    if (!rows[intrinsic]) report.diagnostics.error(span, `${report.targetName} has no '${intrinsic}'`);
  return false;
}

export const CHECK_INTRINSICS: Pass<IntrinsicTable<unknown>> = { name: 'check-intrinsics', run: checkIntrinsics };
