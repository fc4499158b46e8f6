/** The value constructors: zero values, conversions, and composites made from their parts. */
import { asMatrix, componentCount } from '../../../ir/type-queries.js';
import type { Value } from '../../../ir/values.js';
import { conversion } from '../../shared/recipes.js';
import { commonType, isConstructible, partType, typeName, withScalar, zeroValue } from '../types/queries.js';
import { ABSTRACT_INT, arrayOf, matrixOf, type ScalarType, type Type, vectorOf } from '../types/types.js';
import { convertConstant } from './conversions.js';
import type { Candidate, Family, Meaning } from './family.js';
import { FLOATS, SCALARS } from './notation.js';

/** Splits a list into groups of `size`. */
function grouped<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: items.length / size }, (_, i) => items.slice(i * size, (i + 1) * size));
}

const ZERO: Meaning = { recipe: (b, _, type) => b.number(type, 0), fold: (_, { result }) => zeroValue(result) };

const CONVERT: Meaning = {
  recipe: conversion,
  fold: ([value], { parameters, result }) => convertConstant(value, parameters[0], result),
};

const SPLAT: Meaning = {
  recipe: (b, [value], type) => b.splat(value, componentCount(type)),
  fold: ([value], { result }) => new Array<Value>(result.scalars).fill(value),
};

const FROM_PARTS: Meaning = { recipe: (b, parts, type) => b.construct(type, parts), fold: (parts) => [...parts] };

const CONCATENATE: Meaning = { recipe: FROM_PARTS.recipe, fold: (parts) => ([] as Value[]).concat(...parts) };

const FROM_ELEMENTS: Meaning = {
  recipe(b, elements, type) {
    const { column } = asMatrix(type);
    const columns = grouped(elements, column.length).map((parts) => b.construct(column, parts));
    return b.construct(type, columns);
  },
  fold: (elements, { result }) => grouped(elements, partType(result, 0).scalars),
};

/** The overloads that give `result`, which is a scalar, a vector or a matrix. */
function numericCandidates(result: Type, scalar: ScalarType, types: readonly Type[], isInferred: boolean): Candidate[] {
  const [first] = types;
  if (types.length === 1 && first.scalar && withScalar(first, scalar) === result)
    return isInferred && first !== result ? [] : [{ parameters: types, result, meaning: CONVERT }];
  if (result.kind === 'matrix') {
    const hasColumns = types.length === result.length;
    const parameters = new Array<Type>(hasColumns ? result.length : result.scalars);
    return [
      {
        parameters: parameters.fill(hasColumns ? result.column : scalar),
        result,
        meaning: hasColumns ? FROM_PARTS : FROM_ELEMENTS,
      },
    ];
  }
  if (result.kind !== 'vector') return [];
  if (types.length === 1) return [{ parameters: [scalar], result, meaning: SPLAT }];
  const parameters = types.map((type) => vectorOf(scalar, type.kind === 'vector' ? type.length : 1));
  const components = parameters.reduce((sum, { length }) => sum + length, 0);
  return components === result.length ? [{ parameters, result, meaning: CONCATENATE }] : [];
}

function partTypes(type: Type, given: number): Type[] {
  if (type.kind === 'struct') return type.members.map((member) => member.type);
  return type.kind === 'array' && type.length === given ? new Array<Type>(given).fill(type.element) : [];
}

function describeParts(type: Type, element: string): string {
  switch (type.kind) {
    case 'vector':
      return `one ${element}, ${type.length} components of type ${element}, or any vec${type.length} to convert`;
    case 'matrix':
      return `${type.length} columns, ${type.scalars} elements of type ${element}, or a matrix of the same shape`;
    case 'array':
      return `${type.length} ${type.length === 1 ? 'element' : 'elements'} of type '${typeName(type.element)}'`;
    case 'struct':
      return `(${type.members.map((member) => `${member.name}: ${typeName(member.type)}`).join(', ')})`;
    default:
      return 'one scalar';
  }
}

/** The constructors of a type that is written in full, which must be constructible. */
export function constructorsOf(result: Type): Family {
  return {
    candidates(types): Candidate[] {
      if (types.length === 0) return [{ parameters: types, result, meaning: ZERO }];
      if (result.scalar) return numericCandidates(result, result.scalar, types, false);
      return [{ parameters: partTypes(result, types.length), result, meaning: FROM_PARTS }];
    },
    usage: () => describeParts(result, `'${result.scalar?.name}'`),
  };
}

const INFERRED_ARRAY: Family = {
  candidates(types): Candidate[] {
    const element = types.reduce<Type | undefined>((common, type) => common && commonType(common, type), types[0]);
    if (!element || !isConstructible(element)) return [];
    return [{ parameters: types.map(() => element), result: arrayOf(element, types.length), meaning: FROM_PARTS }];
  },
  usage: () => 'one or more elements of the same constructible type',
};

/** The constructors of `array`, `vec3`, `mat2x2` and their like, whose arguments decide the element type. */
export function inferringConstructors(name: string): Family {
  if (name === 'array') return INFERRED_ARRAY;
  const isMatrix = name.startsWith('mat');
  const shapeOf = (scalar: ScalarType): Type =>
    isMatrix ? matrixOf(scalar, Number(name[3]), Number(name[5])) : vectorOf(scalar, Number(name[3]));
  return {
    candidates(types): Candidate[] {
      if (types.length === 0)
        return isMatrix ? [] : [{ parameters: types, result: shapeOf(ABSTRACT_INT), meaning: ZERO }];
      return (isMatrix ? FLOATS : SCALARS).flatMap((scalar) => numericCandidates(shapeOf(scalar), scalar, types, true));
    },
    usage: () =>
      isMatrix
        ? `${name[3]} columns or ${shapeOf(FLOATS[0]).scalars} elements, all of one floating-point type`
        : `one scalar, or ${name[3]} components of the same type`,
  };
}
