/** Rewrites accesses to memory whose representation has changed, such as a struct that is now stored as raw words. */

import { glslTypeName } from '../../interface/type-names.js';
import type { Builder } from '../../ir/builder.js';
import { constantIndex, type Inst, rootOf } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isAtomic } from '../../ir/opcodes/table.js';
import { partCount, partType, scalarOf } from '../../ir/type-queries.js';
import { F32, I32, type Type, U32, VOID } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { Reporter } from '../../pass/pass.js';
import { retryAtomic } from './retry-atomic.js';

/** A pointer to a value of `type` that may be stored in another form. Its functions emit at the builder's cursor. */
export interface VirtualPointer {
  readonly type: Type;
  readonly part: (index: Inst) => VirtualPointer;
  /** Load and store the whole value. If these are missing, the value is accessed part by part. */
  readonly read?: () => Inst;
  readonly write?: (value: Inst) => void;
  /** For a scalar, returns the real pointer that atomic operations take. */
  readonly cell?: () => Inst;
  /** For a scalar that has no real pointer, rebuilds an atomic operation on it. */
  readonly atomic?: (inst: Inst) => Inst;
  /** For a runtime-sized array, returns its length. */
  readonly length?: () => Inst;
}

export function typeAt(type: Type, index: Inst): Type {
  return partType(type, constantIndex(index) ?? 0);
}

/** The longest array that is copied element by element. Longer arrays are copied by a loop. */
const UNROLLED = 8;

function countTo(b: Builder, count: number, body: (index: Inst) => void): void {
  b.loop(
    [b.int(0)],
    (loop) => {
      const [index] = loop.regions[0].params;
      index.name = 'i';
      b.if(b.op(Op.ge, index, b.int(count)), () => b.exit(loop));
      body(index);
    },
    (loop) => [b.op(Op.add, loop.regions[0].params[0], b.int(1))],
  );
}

export function loadVirtual(b: Builder, pointer: VirtualPointer): Inst {
  if (pointer.read) return pointer.read();
  const { type } = pointer;
  if (type.kind !== 'array' || type.length <= UNROLLED) {
    const parts = Array.from({ length: partCount(type) }, (_, i) => loadVirtual(b, pointer.part(b.int(i))));
    return b.construct(type, parts);
  }
  const copy = b.variable(type, 'copy');
  countTo(b, type.length, (index) => b.store(b.access(copy, index), loadVirtual(b, pointer.part(index))));
  return b.load(copy);
}

export function storeVirtual(b: Builder, pointer: VirtualPointer, value: Inst): void {
  const { type } = pointer;
  if (pointer.write) pointer.write(value);
  else if (type.kind === 'array' && type.length > UNROLLED) {
    countTo(b, type.length, (index) => storeVirtual(b, pointer.part(index), b.extract(value, index)));
  } else {
    for (const [i, part] of b.parts(value).entries()) storeVirtual(b, pointer.part(b.int(i)), part);
  }
}

/** Wraps a pointer to memory that holds `type` unchanged, except that bools may be stored as integers. */
export function plainPointer(b: Builder, pointer: Inst, type: Type): VirtualPointer {
  const converted = pointer.pointee !== type;
  return {
    type,
    part: (index) => plainPointer(b, b.access(pointer, index), typeAt(type, index)),
    read: () => (converted ? b.convert(b.load(pointer), scalarOf(type)) : b.load(pointer)),
    write: (value) => b.store(pointer, converted ? b.convert(value, scalarOf(pointer.pointee)) : value),
    cell: () => pointer,
    length: () => b.op(Op.arrayLength, pointer),
  };
}

/** Rebuilds an atomic operation on the real memory, which may be an unsigned word whatever the declared type is. */
function rebuildAtomic(b: Builder, pointer: VirtualPointer, inst: Inst, report: Reporter): Inst {
  const cell = pointer.cell?.();
  const held = cell?.pointee.scalar;
  const isWord = held === U32 && (pointer.type === I32 || pointer.type === F32);
  if (!cell || !held || (held !== pointer.type && !isWord)) {
    report.diagnostics.fatal(
      inst.span,
      `${report.targetName} cannot do this atomic operation on ${glslTypeName(pointer.type)} here`,
    );
  }
  if (isWord && inst.type === F32) rootOf(inst.args[0]).variable.decorations.emulates ??= 'float-atomics';
  const readsNumber =
    inst.op === Op.atomicMin || inst.op === Op.atomicMax || (inst.op === Op.atomicAdd && inst.type === F32);
  if (isWord && readsNumber) return retryAtomic(b, inst, cell);
  const old = b.op(inst.op, cell, ...inst.args.slice(1).map((operand) => b.bitcast(operand, held)));
  return inst.type === VOID ? old : b.bitcast(old, inst.type);
}

/** Rewrites every access through the global pointers in `pointers`, and adds their access paths to that map. */
export function redirectAccesses(b: Builder, pointers: Map<Inst, VirtualPointer>, report: Reporter): void {
  walkModule(b.module, (inst) => {
    const { op, args } = inst;
    const pointer = args[0]?.type.kind === 'pointer' ? pointers.get(args[0]) : undefined;
    if (!pointer) return;
    // Only a user's schedule can have lowered the accesses to offsets before this.
    if (op === Op.intrinsic) throw new Error(`${inst.intrinsic} has fixed the layout that this pass would change`);
    b.at(inst);
    if (op === Op.access) pointers.set(inst, pointer.part(args[1]));
    else if (pointer.atomic && isAtomic(op)) inst.forwardTo(pointer.atomic(inst));
    else if (op === Op.store || op === Op.atomicStore) storeVirtual(b, pointer, args[1]);
    else if (op === Op.load || op === Op.atomicLoad) inst.forwardTo(loadVirtual(b, pointer));
    else if (isAtomic(op)) inst.forwardTo(rebuildAtomic(b, pointer, inst, report));
    else if (op === Op.arrayLength && pointer.length) inst.forwardTo(pointer.length());
    else if (pointer.cell) inst.forwardTo(b.op(op, pointer.cell(), ...args.slice(1)));
    inst.remove();
  });
}
