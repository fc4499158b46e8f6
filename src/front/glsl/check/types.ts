/** Queries on types that the checker needs. */

import { getOrInsert } from '../../../ir/collections.js';
import { countScalars, isInteger } from '../../../ir/type-queries.js';
import {
  arrayOf,
  F64,
  matrixOf,
  type Override,
  RAY_QUERY,
  type ScalarType,
  type StructType,
  type Type,
  vectorOf,
} from '../../../ir/types.js';

export enum Holds {
  bool = 1,
  integer = 2,
  double = 4,
  /** A sampler, an image, an atomic counter, an acceleration structure or a ray query. */
  opaque = 8,
  counter = 16,
  array = 32,
  unsizedArray = 64,
  struct = 128,
  /** An array whose length depends on a specialization constant. */
  openLength = 256,
  reference = 512,
  query = 1024,
  cooperativeMatrix = 2048,
}

interface Summary {
  readonly contents: Holds;
  readonly scalars: number;
  readonly depth: number;
  /** The number of struct members at any depth. An array counts those of one element. */
  readonly members: number;
}

/** Summaries are cached, because nested structs can double in size at each level. */
const summaries = new WeakMap<StructType, Summary>();

export function summarize(type: Type): Summary {
  if (type.kind === 'array') {
    const { contents, scalars, depth, members } = summarize(type.element);
    const array = Holds.array | (type.length === 0 ? Holds.unsizedArray : type.override ? Holds.openLength : 0);
    return { contents: contents | array, scalars: scalars * (type.length || 1), depth: depth + 1, members };
  }
  if (type.kind !== 'struct')
    return { contents: leafContents(type), scalars: countScalars(type), depth: 0, members: 0 };
  return getOrInsert(summaries, type, () => {
    let [contents, scalars, depth, members] = [Holds.struct, 0, 0, 0];
    for (const member of type.members) {
      const inner = summarize(member.type);
      contents |= inner.contents;
      scalars += inner.scalars;
      members += 1 + inner.members;
      depth = Math.max(depth, inner.depth);
    }
    return { contents, scalars, depth: depth + 1, members };
  });
}

function leafContents(type: Type): number {
  if (isNumeric(type)) {
    const { scalar } = type;
    return scalar.class === 'bool' ? Holds.bool : isInteger(scalar) ? Holds.integer : scalar === F64 ? Holds.double : 0;
  }
  if (type.kind === 'address') return Holds.reference;
  if (type === RAY_QUERY) return Holds.opaque | Holds.query;
  if (type.kind === 'cooperativeMatrix') return Holds.cooperativeMatrix;
  return type.kind === 'void' ? 0 : type.kind === 'atomic' ? Holds.opaque | Holds.counter : Holds.opaque;
}

/** Whether the type is, or holds at any depth, one of the things in `what`. */
export function holds(type: Type, what: Holds): boolean {
  return (
    ((type.kind === 'array' || type.kind === 'struct' ? summarize(type).contents : leafContents(type)) & what) !== 0
  );
}

export type NumericType = Extract<Type, { kind: 'scalar' | 'vector' | 'matrix' }>;

/** Whether the type is a scalar, vector or matrix. Booleans count. */
export function isNumeric(type: Type): type is NumericType {
  return type.kind === 'scalar' || type.kind === 'vector' || type.kind === 'matrix';
}

export function withElement(shape: NumericType, scalar: ScalarType): Type {
  return shape.kind === 'matrix' ? matrixOf(scalar, shape.length, shape.column.length) : vectorOf(scalar, shape.length);
}

export function isIntegerScalar(type: Type): boolean {
  return type.kind === 'scalar' && isInteger(type);
}

export function withInnermostElement(type: Type, element: Type): Type {
  return type.kind === 'array'
    ? arrayOf(withInnermostElement(type.element, element), type.length, type.override)
    : element;
}

export function isUnsized(type: Type): boolean {
  return type.kind === 'array' && type.length === 0;
}

/** Returns `declared`, with the array lengths that it omits taken from `actual`. */
export function adoptLengths(declared: Type, actual: Type): Type {
  if (declared.kind !== 'array' || actual.kind !== 'array') return declared;
  const { length, override } = declared.length === 0 ? actual : declared;
  return arrayOf(adoptLengths(declared.element, actual.element), length, override);
}

/** One dimension of an array declaration. */
export interface Dimension {
  /** The length, or 0 for `[]`. */
  readonly length: number;
  readonly override?: Override;
}
