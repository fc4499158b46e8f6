/** Picks the writer of each instruction that is not control flow. */
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { isAtomic } from '../../../ir/opcodes/table.js';
import { isHandle } from '../../../ir/type-queries.js';
import { ADDRESS_WRITERS } from './addresses.js';
import { ARITHMETIC_WRITERS, isSignCast, writeByTable } from './arithmetic.js';
import type { Code, Writer, Writers } from './code.js';
import { COMPOSITE_WRITERS } from './composites.js';
import { IMAGE_WRITERS } from './images.js';
import { INVOCATION_WRITERS } from './invocations.js';
import { MEMORY_WRITERS, writeAtomic, writeLoad } from './memory.js';

const WRITERS: Writers = {
  ...MEMORY_WRITERS,
  ...ADDRESS_WRITERS,
  ...COMPOSITE_WRITERS,
  ...ARITHMETIC_WRITERS,
  ...IMAGE_WRITERS,
  ...INVOCATION_WRITERS,
};

/** Whether the instruction's users may look through it, so that it need not be written at all. */
function isTransparent(inst: Inst): boolean {
  const { op } = inst;
  return (
    op === Op.access ||
    op === Op.swizzle ||
    op === Op.splat ||
    op === Op.extract ||
    op === Op.not ||
    op === Op.castAddress ||
    isSignCast(inst)
  );
}

export function writeInstruction(code: Code, inst: Inst): void {
  // An image or a sampler is made anew in each block that uses it.
  if (isHandle(inst.type) || (inst.type.kind === 'array' && isHandle(inst.type.element))) return;
  const writer: Writer = WRITERS[inst.op] ?? (isAtomic(inst.op) ? writeAtomic : writeByTable);
  if (inst.op === Op.load) writeLoad(code, inst);
  else if (isTransparent(inst)) code.defer(inst, writer);
  else code.write(inst, writer);
}
