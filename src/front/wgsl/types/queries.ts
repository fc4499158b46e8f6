/** Takes WGSL's types apart, names them, and ranks the automatic conversions between them. */
import type { Value } from '../../../ir/values.js';
import {
  ABSTRACT_FLOAT,
  ABSTRACT_INT,
  arrayOf,
  BOOL,
  F16,
  F32,
  I32,
  matrixOf,
  type ScalarType,
  Trait,
  type Type,
  U32,
  vectorOf,
} from './types.js';

export function isAbstract(type: Type): boolean {
  return (type.traits & Trait.abstract) !== 0;
}

const NOT_PLAIN = Trait.handle | Trait.unstorable;
const NOT_CONSTRUCTIBLE = NOT_PLAIN | Trait.atomic | Trait.runtimeSized | Trait.overrideSized | Trait.buffer;

/** Whether values of the type can be created, loaded, stored and passed. It holds for abstract numbers too. */
export function isConstructible(type: Type): boolean {
  return (type.traits & NOT_CONSTRUCTIBLE) === 0;
}

export function isHostShareable(type: Type): boolean {
  return (type.traits & (NOT_PLAIN | Trait.bool | Trait.abstract)) === 0;
}

export function isIntegerScalar(type: Type): boolean {
  return type === I32 || type === U32 || type === ABSTRACT_INT;
}

/** The scalar type of a scalar, vector or matrix. */
export function scalarOf(type: Type): ScalarType {
  if (!type.scalar) throw new TypeError(`'${typeName(type)}' has no scalar type`);
  return type.scalar;
}

/** The type of a member, element, column or component. */
export function partType(type: Type, index: number): Type {
  if (type.kind === 'struct') return type.members[index].type;
  if (type.kind === 'array') return type.element;
  if (type.kind === 'matrix') return type.column;
  if (type.kind === 'vector') return type.scalar;
  throw new TypeError(`'${typeName(type)}' has no parts`);
}

/** The scalar, vector, matrix or array of the same shape whose scalars are `scalar`. */
export function withScalar(type: Type, scalar: ScalarType): Type {
  if (type.kind === 'scalar' || type.kind === 'vector') return vectorOf(scalar, type.length);
  if (type.kind === 'matrix') return matrixOf(scalar, type.length, type.column.length);
  if (type.kind === 'array') return arrayOf(withScalar(type.element, scalar), type.length, type.count);
  throw new TypeError(`'${typeName(type)}' has no single scalar type`);
}

/** The type that an abstract value takes where nothing asks for another. A concrete type is returned as it is. */
export function concretize(type: Type): Type {
  if (!isAbstract(type)) return type;
  if (type.kind === 'struct') return type.concrete[0];
  if (type.kind === 'array') return arrayOf(concretize(type.element), type.length);
  return withScalar(type, type.scalar === ABSTRACT_INT ? I32 : F32);
}

/** The rank of a conversion that does not happen automatically. */
export const NO_CONVERSION = 255;

/** What each abstract number converts to, from the most preferred type to the least. */
const FROM_FLOAT: readonly Type[] = [F32, F16];
const FROM_INT: readonly Type[] = [I32, U32, ABSTRACT_FLOAT, F32, F16];

/** The cost of converting automatically, which is 0 for the same type. References must have been loaded already. */
export function conversionRank(from: Type, to: Type): number {
  if (from === to) return 0;
  if (!isAbstract(from) || from.kind !== to.kind) return NO_CONVERSION;
  if (from.kind === 'scalar') {
    const index = (from === ABSTRACT_INT ? FROM_INT : FROM_FLOAT).indexOf(to);
    return index < 0 ? NO_CONVERSION : index + (from === ABSTRACT_INT ? 3 : 1);
  }
  if (from.kind === 'struct') return (from.concrete as readonly Type[]).indexOf(to) + 1 || NO_CONVERSION;
  const isSameLength = 'length' in from && 'length' in to && from.length === to.length;
  return isSameLength ? conversionRank(partType(from, 0), partType(to, 0)) : NO_CONVERSION;
}

export function converts(from: Type, to: Type): boolean {
  return conversionRank(from, to) !== NO_CONVERSION;
}

/** The one of two types that the other converts to, if there is one. */
export function commonType(a: Type, b: Type): Type | undefined {
  if (converts(b, a)) return a;
  return converts(a, b) ? b : undefined;
}

/** The zero value of a constructible type. */
export function zeroValue(type: Type): Value {
  if (type.kind === 'struct') return type.members.map((member) => zeroValue(member.type));
  if (type.kind === 'array' || type.kind === 'matrix' || type.kind === 'vector')
    return new Array<Value>(type.length).fill(zeroValue(partType(type, 0)));
  if (type === BOOL) return false;
  return type === ABSTRACT_INT ? 0n : 0;
}

/** The type as WGSL spells it. */
export function typeName(type: Type): string {
  switch (type.kind) {
    case 'void':
      return 'void';
    case 'scalar':
    case 'struct':
    case 'sampler':
      return type.name;
    case 'vector':
      return `vec${type.length}<${type.scalar.name}>`;
    case 'matrix':
      return `mat${type.length}x${type.column.length}<${type.scalar.name}>`;
    case 'array': {
      const length = type.count?.name ?? type.length;
      return `array<${typeName(type.element)}${length ? `, ${length}` : ''}>`;
    }
    case 'buffer': {
      const length = type.count?.name ?? type.length;
      return length ? `buffer<${length}>` : 'buffer';
    }
    case 'atomic':
      return `atomic<${typeName(type.element)}>`;
    case 'pointer':
    case 'reference': {
      const access = type.space === 'storage' ? `, ${type.access}` : '';
      return `${type.kind === 'pointer' ? 'ptr' : 'ref'}<${type.space}, ${typeName(type.store)}${access}>`;
    }
    case 'texture':
      if (type.usage === 'storage') return `${type.name}<${type.format}, ${type.access}>`;
      return type.usage === 'sampled' ? `${type.name}<${type.texel.name}>` : type.name;
  }
}
