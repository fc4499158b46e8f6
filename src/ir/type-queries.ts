/** Predicates that narrow a type, and accessors for its parts. */

import { typeName } from './type-name.js';
import type { Space } from './types.js';
import {
  ACCELERATION_STRUCTURE,
  type ArrayType,
  type AtomicType,
  COOPERATIVE_MATRICES,
  type CompositeType,
  type ImageType,
  type MatrixType,
  type OpaqueType,
  RAY_QUERY,
  type SamplerType,
  type ScalarOrVector,
  type ScalarType,
  type StructType,
  type Type,
  U8,
  vectorOf,
} from './types.js';

export function isScalarOrVector(type: Type): type is ScalarOrVector {
  return type.kind === 'scalar' || type.kind === 'vector';
}

export function isComposite(type: Type): type is CompositeType {
  return type.kind === 'vector' || type.kind === 'matrix' || isAggregate(type);
}

/** Whether `extract` and `access` can reach into the type. */
export function isIndexable(type: Type): boolean {
  return isComposite(type) || type.kind === 'cooperativeMatrix';
}

/** Whether the type is, holds or points to a cooperative matrix. */
export function holdsCooperativeMatrix({ scalars }: Type): boolean {
  return (scalars & COOPERATIVE_MATRICES) !== 0;
}

export function isAggregate(type: Type): type is ArrayType | StructType {
  return type.kind === 'array' || type.kind === 'struct';
}

/** The IR holds WGSL's `buffer` as an array of bytes. */
export function isBytes(type: Type): boolean {
  return type.kind === 'array' && type.element === U8;
}

export function isHandle(type: Type): type is ImageType | SamplerType | OpaqueType {
  return type.kind === 'image' || type.kind === 'sampler' || type === ACCELERATION_STRUCTURE;
}

export function holdsRayQuery(type: Type): boolean {
  return !type.scalar && containsType(type, (part) => part === RAY_QUERY);
}

export function isInteger(type: ScalarType): boolean {
  return type.class === 'int' || type.class === 'uint';
}

export function hasScalar(type: Type): type is ScalarOrVector | MatrixType | AtomicType {
  return type.scalar !== undefined;
}

/**
 * Whether a type is made of 8-bit or 16-bit numbers. A device may only be able to load, store and convert those, so the
 * optimizer must not create other operations on them.
 */
export function isNarrow(type: Type): boolean {
  return hasScalar(type) && type.scalar.bits < 32;
}

/** `type.scalar`, for a type that is known to have one. */
export function scalarOf(type: Type): ScalarType {
  return type.scalar ?? wrongType(type, 'made of one scalar type');
}

function wrongType(type: Type, expected: string): never {
  throw new TypeError(`${typeName(type)} is not ${expected}`);
}

export function asStruct(type: Type): StructType {
  return type.kind === 'struct' ? type : wrongType(type, 'a struct');
}

export function asMatrix(type: Type): MatrixType {
  return type.kind === 'matrix' ? type : wrongType(type, 'a matrix');
}

/** Returns the number of components of a scalar or vector. */
export function componentCount(type: Type): number {
  return (type as ScalarOrVector).length;
}

/** Returns the scalar or vector type with as many components as `shape`, and the scalar type `element`. */
export function withScalar(shape: Type, element: ScalarType): ScalarOrVector {
  return vectorOf(element, componentCount(shape));
}

/** Returns the number of components, columns, elements or members of a composite, and 0 for any other type. */
export function partCount(type: Type): number {
  if (type.kind === 'struct') return type.members.length;
  return type.kind === 'vector' || type.kind === 'array' || type.kind === 'matrix' ? type.length : 0;
}

export function partType(type: Type, index: number): Type {
  switch (type.kind) {
    case 'vector':
      return type.scalar;
    case 'matrix':
      return type.column;
    case 'array':
    case 'cooperativeMatrix':
      return type.element;
    case 'struct':
      return type.members[index].type;
    default:
      throw new Error(`${typeName(type)} has no parts`);
  }
}

/** Whether `test` holds for the type, or for anything that it is made of or points to. */
export function containsType(type: Type, test: (part: Type) => boolean): boolean {
  if (test(type)) return true;
  if (type.kind === 'struct') {
    for (let i = 0; i < type.members.length; i++) if (containsType(type.members[i].type, test)) return true;
    return false;
  }
  if (type.kind === 'pointer') return containsType(type.pointee, test);
  return isComposite(type) && containsType(partType(type, 0), test);
}

export function countScalars(type: Type): number {
  if (type.kind === 'struct') return type.members.reduce((sum, member) => sum + countScalars(member.type), 0);
  return partCount(type) > 0 ? partCount(type) * countScalars(partType(type, 0)) : 1;
}

export function pointsInto(type: Type, spaces: readonly Space[]): boolean {
  return type.kind === 'pointer' && spaces.includes(type.space);
}
