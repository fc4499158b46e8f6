/** Loads, stores and accesses within a variable whose type `stored-types.ts` has chosen. */

import type { Builder } from '../../../ir/builder.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { isScalarOrVector, scalarOf } from '../../../ir/type-queries.js';
import { BOOL, type MatrixType, matrixOf, type Type } from '../../../ir/types.js';
import {
  loadVirtual,
  plainPointer,
  storeVirtual,
  typeAt,
  type VirtualPointer,
} from '../../../lower/buffers/virtual-pointers.js';
import { isTransposed, type Stored, type StoredPart } from './stored-types.js';

function transposedPlace(b: Builder, type: MatrixType, rows: VirtualPointer): VirtualPointer {
  return {
    type,
    part: (column) => ({ type: type.column, part: (row) => rows.part(row).part(column) }),
    read: () => b.op(Op.transpose, loadVirtual(b, rows)),
    write: (value) => storeVirtual(b, rows, b.op(Op.transpose, value)),
  };
}

export function typedPlace(b: Builder, pointer: Inst, type: Type, stored: Stored): VirtualPointer {
  if (stored.transposed && type.kind === 'matrix') {
    const rows = matrixOf(type.scalar, type.column.length, type.length);
    return transposedPlace(b, type, typedPlace(b, pointer, rows, { ...stored, transposed: false }));
  }
  if ((stored.type === type && !isTransposed(stored)) || isScalarOrVector(stored.type))
    return plainPointer(b, pointer, type);
  const part = (index: Inst): VirtualPointer => {
    const inStruct = type.kind === 'struct';
    const { stored: inner, member } = (stored.parts as StoredPart[])[inStruct ? index.number : 0];
    const element = inStruct ? pointer : b.access(pointer, index);
    return typedPlace(b, member === undefined ? element : b.access(element, member), typeAt(type, index), inner);
  };
  if (stored.type.kind !== 'atomic') return { type, part, length: () => b.op(Op.arrayLength, pointer) };
  const cast = (value: Inst, to: Type): Inst => (type === BOOL ? b.convert(value, scalarOf(to)) : b.bitcast(value, to));
  return {
    type,
    part,
    read: () => cast(b.op(Op.atomicLoad, pointer), type),
    write: (value) => b.op(Op.atomicStore, pointer, cast(value, scalarOf(stored.type))),
    cell: () => pointer,
  };
}
