/** The module in which a front end runs recipes on constants. */
import { Module } from '../../ir/module.js';
import { Inst, NONE } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import type { Type } from '../../ir/types.js';
import type { Value } from '../../ir/values.js';
import { NO_SPAN } from '../../source/files.js';

/** A module that does not intern its constants, because folding discards them at once. */
export class ScratchModule extends Module {
  override constant(type: Type, value: Value): Inst {
    return new Inst(0, Op.constant, type, NONE as never[], 0, value, NO_SPAN);
  }
}
