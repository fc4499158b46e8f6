/**
 * Reads the operands that say how an access is shared. The Vulkan memory model states that for each access, and the IR
 * for a whole variable or `dereference`, which takes the most that any of its accesses asks for.
 */
import { type Inst, rootOf, type Variable } from '../../ir/nodes.js';
import { AccessHint, Op, Reach, Sharing } from '../../ir/op.js';
import { containsType } from '../../ir/type-queries.js';
import type { Type } from '../../ir/types.js';
import { ImageOperandBit, MemoryAccess } from '../../spirv/enums.generated.js';
import { makeCoherent, reachOf } from '../shared/memory-order.js';
import type { Reader } from './reader.js';

const MAX_ALIGNMENT = (AccessHint.alignment + 2) / 2;

/** The memory access bits that are each followed by an operand. */
const WITH_OPERAND = [MemoryAccess.Aligned, MemoryAccess.MakePointerAvailable, MemoryAccess.MakePointerVisible];

/** Whether a caller could pass a part of the variable as a pointer or an image of this type. */
function mayBePassedAs({ space, type }: Variable, passed: Type): boolean {
  const wanted = passed.kind === 'pointer' ? passed.pointee : passed;
  return (passed.kind !== 'pointer' || passed.space === space) && containsType(type, (part) => part === wanted);
}

/** `place` is a pointer or an image. If it is a parameter, every variable that it may stand for is marked. */
function markShared({ module }: Reader, place: Inst, reach: Reach, isVolatile: boolean): void {
  const root = rootOf(place);
  if (root.op === Op.dereference) {
    root.imm = (root.imm & ~Sharing.reach) | Math.max(root.imm & Sharing.reach, reach);
    if (isVolatile) root.imm |= Sharing.volatile;
  } else if (root.op !== Op.global) {
    for (const variable of module.variables)
      if (mayBePassedAs(variable, root.type)) makeCoherent(variable.decorations, reach, isVolatile);
  } else if (root.space !== 'input') makeCoherent(root.variable.decorations, reach, isVolatile);
}

const maskAt = ({ binary }: Reader, i: number): number => (i < binary.length ? binary.word(i) : 0);

/** The word after the memory operands whose mask is word `i`. */
export function afterAccess(r: Reader, i: number): number {
  return i + 1 + WITH_OPERAND.filter((bit) => maskAt(r, i) & bit).length;
}

/** Applies the memory operands whose mask is word `i`, if there is such a word, and returns their `AccessHint`. */
export function noteAccess(r: Reader, pointer: Inst, i: number): number {
  const mask = maskAt(r, i);
  let next = i + 1;
  const alignment = mask & MemoryAccess.Aligned ? r.binary.word(next++) : 0;
  if (alignment & (alignment - 1)) r.binary.invalid(`the alignment ${alignment} is no power of two`);
  let reach = Reach.invocation;
  for (const end = afterAccess(r, i); next < end; next++) reach = Math.max(reach, reachOf(r.constant(next)));
  const { space } = pointer;
  // The writer makes every access to workgroup memory non-private in any case.
  const isShared = mask & MemoryAccess.NonPrivatePointer && (space === 'storage' || space === 'physical');
  if (isShared || mask & MemoryAccess.Volatile) markShared(r, pointer, reach, (mask & MemoryAccess.Volatile) !== 0);
  const aligned = space === 'physical' ? Math.min(alignment, MAX_ALIGNMENT) & AccessHint.alignment : 0;
  return aligned | (mask & MemoryAccess.Nontemporal ? AccessHint.nontemporal : 0);
}

/** Applies a mask of image operands. `reach` is that of its scope. */
export function noteTexelAccess(r: Reader, image: Inst, mask: number, reach: Reach): void {
  const root = image.op === Op.load ? rootOf(image.args[0]) : image;
  if (mask & (ImageOperandBit.NonPrivateTexel | ImageOperandBit.VolatileTexel))
    markShared(r, root, reach, (mask & ImageOperandBit.VolatileTexel) !== 0);
  if (mask & ImageOperandBit.Nontemporal && root.op === Op.global) root.variable.decorations.nontemporal = true;
}
