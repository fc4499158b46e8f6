import type { Inst } from '../src/ir/nodes.js';
import { Op } from '../src/ir/op.js';
import { hasTrait, OPCODES } from '../src/ir/opcodes/table.js';
import { Trait } from '../src/ir/opcodes/traits.js';
import { isInteger, scalarOf } from '../src/ir/type-queries.js';

/** Whether an instruction computes a value. What only moves or renames bits does not. */
export function isArithmetic({ op, type, args }: Inst): boolean {
  if (op === Op.convert) return ![type, args[0].type].every((side) => isInteger(scalarOf(side)));
  return OPCODES[op].evaluator !== undefined && !hasTrait(op, Trait.regroup) && op !== Op.bitcast && op !== Op.opaque;
}
