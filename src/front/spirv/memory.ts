/** Reads local variables, access chains, loads and stores. */
import { constantIndex, type Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { INTEGERS } from '../../ir/opcodes/info.js';
import { takesWideIndex } from '../../ir/opcodes/memory.js';
import { typeName } from '../../ir/type-name.js';
import { holdsRayQuery, isIndexable, partCount, partType } from '../../ir/type-queries.js';
import { I64, type Type, U32, VOID } from '../../ir/types.js';
import { Spv, StorageClass } from '../../spirv/enums.generated.js';
import { neighbourAt, physicalPointer } from './addresses.js';
import { Unsupported } from './binary.js';
import { reshape } from './composites.js';
import { afterAccess, noteAccess } from './memory-access.js';
import { addressOfPart, advanceByElements, asData, dereference, distance, isWritable } from './pointers.js';
import type { Handler, Handlers, Reader, SplitBlock } from './reader.js';
import { VARIABLE_POINTER } from './types.js';
import { unlegalized } from './variable-rules.js';

function variable(r: Reader): Inst {
  const { binary, b } = r;
  const { storageClass, parts } = r.typeAt(1);
  if (storageClass !== StorageClass.Function || binary.word(3) !== storageClass || parts[0].unsized)
    binary.invalid('a local variable has the wrong storage class or type');
  if (parts[0].opaque) throw unlegalized();
  const local = r.scope.local(parts[0].ir);
  local.flags = b.flags;
  if (binary.length > 4) b.store(local, b.cast(asData(r, r.value(4)), local.pointee));
  return local;
}

function checkedIndex(r: Reader, whole: Type, i: number, pointer: Inst | undefined): Inst {
  if (pointer && takesWideIndex(pointer.type) && r.value(i).type.scalar?.bits === 64) return r.as(i, I64);
  const index = r.index(i);
  if (whole.kind === 'struct' ? !whole.members[constantIndex(index) ?? -1] : !isIndexable(whole))
    r.binary.invalid(`${r.binary.name} names no part of ${typeName(whole)}`);
  return index;
}

/** Applies one index of an access chain to an IR pointer, a variable pointer, or a value that holds images. */
function step(r: Reader, pointer: Inst, whole: Type, index: Inst): Inst {
  if (pointer.type.kind === 'pointer') return r.b.access(pointer, index);
  return pointer.type === VARIABLE_POINTER ? addressOfPart(r, pointer, whole, index) : r.b.extract(pointer, index);
}

function blockAt({ blocks, binary }: Reader, i: number): SplitBlock | undefined {
  return blocks.size > 0 ? blocks.get(binary.word(i)) : undefined;
}

function memberOf(r: Reader, { members, vertex }: SplitBlock, member: number): Inst {
  const pointer = members[member];
  if (pointer instanceof Unsupported) throw pointer;
  pointer.variable.decorations.referenced = true;
  return vertex ? r.b.access(pointer, r.scope.reach(vertex)) : pointer;
}

/** `OpPtrAccessChain` first moves to another element of the array that its base is in. */
function sibling(r: Reader, base: Inst, element: Type): Inst {
  const { b } = r;
  const count = r.index(4);
  if (constantIndex(count) === 0) return base;
  if (base.op !== Op.access || base.args[0].pointee.kind !== 'array')
    return advanceByElements(r, b.cast(asData(r, base), VARIABLE_POINTER), count, element);
  const [array, index] = base.args;
  return b.access(array, b.op(Op.add, b.cast(index, count.type), count));
}

function accessChain(movesFirst: boolean): Handler {
  return (r) => {
    const { b, binary } = r;
    const base = r.pointerType(3);
    const result = r.typeAt(1);
    let type = base.parts[0].ir;
    let block = movesFirst ? undefined : blockAt(r, 3);
    let pointer: Inst | undefined;
    if (base.ir.kind === 'address') pointer = movesFirst ? neighbourAt(r, 3) : physicalPointer(r, 3);
    else if (!block) pointer = movesFirst ? sibling(r, r.value(3), type) : r.value(3);
    for (let i = movesFirst ? 5 : 4; i < binary.length; i++) {
      const index = checkedIndex(r, type, i, pointer);
      const member = type.kind === 'struct' ? index.number : 0;
      if (pointer) pointer = step(r, pointer, type, index);
      else if (type.kind === 'array') block = { members: (block as SplitBlock).members, vertex: index };
      else pointer = memberOf(r, block as SplitBlock, member);
      type = partType(type, member);
    }
    if (result.storageClass !== base.storageClass || result.parts[0].ir !== type)
      binary.invalid(`${binary.name} leads to ${typeName(type)}, which its type does not say`);
    if (!pointer) r.defineBlock(binary.word(2), block as SplitBlock);
    return pointer && base.ir.kind === 'address' ? b.emit(Op.castAddress, result.ir, [pointer]) : pointer;
  };
}

function loadBlock(r: Reader, block: SplitBlock, type: Type): Inst {
  const parts = Array.from({ length: partCount(type) }, (_, i) =>
    type.kind === 'array'
      ? loadBlock(r, { ...block, vertex: r.b.int(i) }, type.element)
      : reshape(r, r.b.load(memberOf(r, block, i)), partType(type, i)),
  );
  return r.b.construct(type, parts);
}

function storeBlock(r: Reader, block: SplitBlock, value: Inst): void {
  for (const [i, part] of r.b.parts(value).entries()) {
    if (value.type.kind === 'array') storeBlock(r, { ...block, vertex: r.b.int(i) }, part);
    else storeAt(r, memberOf(r, block, i), part);
  }
}

function storeAt(r: Reader, pointer: Inst, value: Inst, hints = 0): Inst {
  if (!isWritable(r, pointer)) r.binary.invalid(`${r.binary.name} writes to read-only memory`);
  if (pointer.space === 'texel') r.binary.invalid(`${r.binary.name} cannot write there`);
  return r.b.emit(Op.store, VOID, [pointer, reshape(r, value, pointer.pointee)], hints);
}

/** Loads through the pointer in word `i`. The memory operands start at word `maskAt`. */
export function loadFrom(r: Reader, i: number, maskAt = r.binary.length): Inst {
  const { b, binary } = r;
  const { ir, unsized, opaque } = r.pointerType(i).parts[0];
  if (holdsRayQuery(ir)) binary.invalid(`${binary.name} cannot copy a ray query`);
  if (unsized) binary.invalid(`${binary.name} cannot copy an array of unknown length`);
  const block = blockAt(r, i);
  if (block) return loadBlock(r, block, ir);
  if (opaque) {
    const pointer = r.value(i);
    if (pointer.type === VARIABLE_POINTER) throw new Unsupported('choosing between images or samplers at run time');
    return pointer.type.kind === 'pointer' ? b.load(pointer) : pointer;
  }
  const loaded = dereference(r, i, false, (pointer) => {
    if (pointer.space === 'texel') binary.invalid('only atomic instructions may use a pointer to a texel');
    return reshape(r, b.emit(Op.load, pointer.pointee, [pointer], noteAccess(r, pointer, maskAt)), ir);
  });
  return loaded ?? r.module.undef(ir);
}

export function storeTo(r: Reader, i: number, value: Inst, maskAt = r.binary.length): void {
  const { ir } = r.pointerType(i).parts[0];
  if (value.type !== ir) r.binary.invalid(`${r.binary.name} stores ${typeName(value.type)} in ${typeName(ir)}`);
  const block = blockAt(r, i);
  if (block) storeBlock(r, block, value);
  else dereference(r, i, true, (pointer) => storeAt(r, pointer, value, noteAccess(r, pointer, maskAt)));
}

/** The fast path for loads and stores: returns the pointer if it needs no conversion and has no memory operands. */
function plainPath(r: Reader, i: number, type: Type, maskAt: number): Inst | undefined {
  const pointer = r.values[r.binary.word(i)];
  const fits = pointer?.type.kind === 'pointer' && pointer.type.pointee === type && pointer.type.space !== 'texel';
  return fits && type !== VARIABLE_POINTER && r.binary.length === maskAt ? r.value(i) : undefined;
}

function load(r: Reader): Inst {
  const result = r.typeAt(1);
  const path = result.unsized || holdsRayQuery(result.ir) ? undefined : plainPath(r, 3, result.ir, 4);
  if (path) return r.b.load(path);
  const pointee = r.pointerType(3).parts[0];
  if (pointee.ir !== result.ir || pointee.storageClass !== result.storageClass)
    r.binary.invalid(`OpLoad gives ${typeName(result.ir)} from a pointer to ${typeName(pointee.ir)}`);
  return loadFrom(r, 3, 4);
}

function store(r: Reader): void {
  const value = asData(r, r.value(2));
  const path = plainPath(r, 1, value.type, 3);
  if (path) storeAt(r, path, value);
  else storeTo(r, 1, value, 3);
}

/** Reads `OpCopyMemory`. The target's access mask applies to the source too, unless a second mask follows. */
function copyMemory(r: Reader): void {
  const second = afterAccess(r, 3);
  storeTo(r, 1, loadFrom(r, 2, second < r.binary.length ? second : 3), 3);
}

function arrayLength(r: Reader): Inst {
  const [{ ir }] = r.pointerType(3).parts;
  const member = r.binary.word(4);
  if (ir.kind !== 'struct' || member >= ir.members.length) r.b.mismatch([ir]);
  if (r.value(3).type.kind === 'address') throw new Unsupported('the length of an array behind a buffer reference');
  const length = dereference(r, 3, false, (block) => r.b.emit(Op.arrayLength, U32, [r.b.access(block, member)]));
  return r.b.convert(length ?? r.b.uint(0), r.componentResult(INTEGERS).scalar);
}

function addresses(r: Reader): Inst[] {
  return [3, 4].map((i) => r.b.cast(asData(r, r.value(i)), VARIABLE_POINTER));
}

export const MEMORY: Handlers = {
  [Spv.Variable]: variable,
  [Spv.AccessChain]: accessChain(false),
  [Spv.InBoundsAccessChain]: accessChain(false),
  [Spv.PtrAccessChain]: accessChain(true),
  [Spv.InBoundsPtrAccessChain]: accessChain(true),
  [Spv.Load]: load,
  [Spv.Store]: store,
  [Spv.CopyMemory]: copyMemory,
  [Spv.ArrayLength]: arrayLength,
  [Spv.PtrEqual]: (r) => r.b.op(Op.all, r.b.op(Op.eq, ...addresses(r))),
  [Spv.PtrNotEqual]: (r) => r.b.op(Op.any, r.b.op(Op.ne, ...addresses(r))),
  [Spv.PtrDiff]: (r) => {
    const [to, from] = addresses(r);
    return r.b.convert(distance(r, to, from, r.pointerType(3).parts[0].ir), r.componentResult(INTEGERS).scalar);
  },
};
