/**
 * Pointers of the storage class `PhysicalStorageBuffer`. Each is an address in the IR, since it may be used as data. An
 * access chain ends in a cast to its address, which loads and stores look through:
 *
 *   %x = OpAccessChain %node 1;  OpLoad %x   =>   %p = access (dereference %node), 1;  %x = castAddress %p;  load %p
 */
import { declaredSharing, dereference } from '../../ir/addresses.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { INTEGERS } from '../../ir/opcodes/info.js';
import { scalarOf, withScalar } from '../../ir/type-queries.js';
import { I32, I64, type ScalarOrVector, scalarType, U64 } from '../../ir/types.js';
import { Spv } from '../../spirv/enums.generated.js';
import type { Handlers, Reader } from './reader.js';

function pointerFrom(r: Reader, address: Inst): Inst {
  const { type } = address;
  if (type.kind !== 'address' || !type.referent) return r.b.mismatch([type]);
  return dereference(r.b, address, declaredSharing(type.referent.decorations));
}

/** The IR pointer for the physical pointer in word `i`. */
export function physicalPointer(r: Reader, i: number): Inst {
  const { ir } = r.pointerType(i).parts[0];
  const { op, args } = r.values[r.binary.word(i)] as Inst;
  const isChain = op === Op.castAddress && args[0].type.kind === 'pointer' && args[0].pointee === ir;
  return isChain ? r.scope.reach(args[0]) : pointerFrom(r, r.value(i));
}

/** The first step of `OpPtrAccessChain`, whose base is word `i`. Its count is signed, whatever its type says. */
export function neighbourAt(r: Reader, i: number): Inst {
  const { b } = r;
  const address = r.value(i);
  const count = r.integer(i + 1, 'int');
  if (count.op === Op.constant && Number(count.value) === 0) return physicalPointer(r, i);
  const steps = b.convert(count, scalarOf(count.type).bits === 64 ? I64 : I32);
  return pointerFrom(r, b.emit(Op.offsetAddress, address.type, [address, steps]));
}

function unsigned(type: ScalarOrVector): ScalarOrVector {
  return withScalar(type, scalarType('uint', type.scalar.bits));
}

/** Reads an `OpBitcast` of which the operand or the result is an address. */
export function bitcastAddress(r: Reader): Inst {
  const value = r.value(3);
  const from = value.type.kind === 'address' ? value : r.integer(3, 'uint');
  const to = r.resultType.kind === 'address' ? r.resultType : unsigned(r.componentResult(INTEGERS));
  return r.b.emit(Op.castAddress, to, [from]);
}

export const ADDRESS_CONVERSIONS: Handlers = {
  [Spv.ConvertUToPtr]: (r) => r.b.emit(Op.castAddress, r.resultType, [r.b.convert(r.integer(3, 'uint'), U64)]),
  [Spv.ConvertPtrToU]: (r) =>
    r.b.convert(r.b.emit(Op.castAddress, U64, [r.value(3)]), unsigned(r.componentResult(INTEGERS)).scalar),
};
