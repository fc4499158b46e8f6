/** Types for users, who may write one as the text form does wherever a type is wanted. */
import { TextReader } from '../ir/text-reader.js';
import { typeName } from '../ir/type-name.js';
import * as types from '../ir/types.js';
import { type ArrayType, type Member, type StructType, type Type, VOID } from '../ir/types.js';
import { CompileError, Diagnostics } from '../source/diagnostics.js';
import { wrongArgument } from './arguments.js';

/** A type, or its name in the text form, such as `'vec4<f32>'`. */
export type TypeLike = Type | string;

/** Returns the type that `type` names. Types other than structs are interned, so `===` compares them. */
export function typeOf(type: TypeLike): Type {
  if (typeof type !== 'string') {
    if (typeof type?.id === 'number' && typeof type.kind === 'string') return type;
    throw wrongArgument("a type, such as 'vec4<f32>'", type);
  }
  if (type === 'void') return VOID;
  const diagnostics = new Diagnostics();
  try {
    const text = new TextReader(diagnostics.sources.add('type', type), diagnostics);
    const parsed = text.type();
    return text.atEnd ? parsed : text.fail(`unexpected '${text.next}'`);
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    throw new TypeError(`'${type}' is no type such as 'f32' or 'vec4<f32>': ${error.diagnostics[0].message}`);
  }
}

/** Returns the name of a type, as `typeOf` reads it. A struct is shown by its own name. */
export function printType(type: Type): string {
  return typeName(typeOf(type));
}

/** Returns a vector of 2 to 4 components, or for a length of 1 the scalar itself. */
export function vectorOf(component: TypeLike, length: number): Type {
  const scalar = typeOf(component);
  if (scalar.kind !== 'scalar') throw wrongArgument('a scalar type', typeName(scalar));
  if (![1, 2, 3, 4].includes(length)) throw wrongArgument('a length from 1 to 4', length);
  return types.vectorOf(scalar, length);
}

/** A `length` of 0 stands for a runtime-sized array. */
export function arrayOf(element: TypeLike, length: number): ArrayType {
  if (!Number.isInteger(length) || length < 0) throw wrongArgument('the length of an array', length);
  return types.arrayOf(typeOf(element), length);
}

/** Declares a struct, which differs from every other, even one with the same members. */
export function structOf(name: string, members: Readonly<Record<string, TypeLike>>): StructType {
  if (typeof name !== 'string') throw wrongArgument("the struct's name", name);
  const list = Object.entries(members ?? {}).map(([member, type]): Member => ({ name: member, type: typeOf(type) }));
  if (list.length === 0) throw new TypeError('a struct needs a member');
  return types.structOf(name, list);
}
