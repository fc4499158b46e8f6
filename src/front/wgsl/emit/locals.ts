/**
 * Reads the local declarations of a function. WGSL's `continuing` sees the declarations of its loop's body, but in the IR
 * the two are separate regions. So what it names there is made to outlive the body:
 *
 *   loop { let x = f(); continuing { g(x); } }   =>   var t;  loop { t = f(); } continuing { g(t); }
 */
import { Builder } from '../../../ir/builder.js';
import { getOrInsert } from '../../../ir/collections.js';
import { after, before } from '../../../ir/cursor.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { isHandle } from '../../../ir/type-queries.js';
import type { Emitter } from './emitter.js';

/** Returns the pointer of a `var`, or the value of a `let` or a parameter, in a form that the cursor can see. */
export function readLocal(e: Emitter, index: number): Inst {
  return e.finishedBodies.length === 0 ? e.locals[index] : carry(e, e.locals[index]);
}

function carry(e: Emitter, value: Inst): Inst {
  const { b } = e;
  const { op, type, parent } = value;
  if (!parent || !e.finishedBodies.includes(parent)) return value;
  const loop = parent.construct;
  if (op === Op.var) {
    value.remove();
    loop.region.insert(value, loop);
    return value;
  }
  // No variable can hold a pointer or a handle, but computing one again gives the same.
  if (type.kind === 'pointer' || isHandle(type)) {
    const args = value.args.map((arg) => carry(e, arg));
    return b.emit(op, type, args, value.imm, value.payload);
  }
  return b.load(getOrInsert(e.carriers, value, () => spill(e, value, loop)));
}

function spill(e: Emitter, value: Inst, loop: Inst): Inst {
  const b = new Builder(e.module);
  const name = e.target.keepsLocals ? '' : value.name;
  b.span = value.span;
  const variable = b.moveTo(before(loop)).variable(value.type, name);
  b.moveTo(after(value.op === Op.result ? value.target : value)).store(variable, value);
  return variable;
}
