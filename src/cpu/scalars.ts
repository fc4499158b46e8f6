/** Values as flat lists of scalars, which is how they pass into and between stages. */
import { partCount, partType } from '../ir/type-queries.js';
import { type ScalarType, scalarType, type Type } from '../ir/types.js';
import { isInt64, readScalar, type Scalar, type Value, wrapper, writeScalar } from '../ir/values.js';

/** Appends the scalars of a value to a list, and returns that. */
export function scalarsOf(value: Value, scalars: Scalar[] = []): Scalar[] {
  if (typeof value !== 'object') scalars.push(value);
  else for (let i = 0; i < value.length; i++) scalarsOf(value[i], scalars);
  return scalars;
}

/** Builds a value of `type` by calling `next` for each scalar in order, with the scalar's index in its vector. */
export function assemble(type: Type, next: (type: ScalarType, component: number) => Scalar): Value {
  if (type.kind === 'scalar') return next(type, 0);
  const parts: Value[] = [];
  if (type.kind === 'vector') for (let i = 0; i < type.length; i++) parts.push(next(type.scalar, i));
  else for (let i = 0, count = partCount(type); i < count; i++) parts.push(assemble(partType(type, i), next));
  return parts;
}

/** Converts a value to or from its lowered type, in which a narrow scalar is one word and a 64-bit scalar is two. */
export function recast(value: Value, from: Type, to: Type): Value {
  if (from === to) return value;
  const scalars = scalarsOf(value);
  const bytes = new DataView(new ArrayBuffer(8 * scalars.length));
  const along = (type: Type, visit: (at: number, held: ScalarType) => Scalar): Value => {
    let end = 0;
    return assemble(type, (scalar) => {
      const held = scalarType(scalar.class, Math.max(scalar.bits, 32));
      end += held.bits / 8;
      return visit(end - held.bits / 8, held);
    });
  };
  along(from, (at, held) => {
    const scalar = scalars.shift() as Scalar;
    writeScalar(bytes, at, held, scalar);
    return scalar;
  });
  return along(to, (at, held) => readScalar(bytes, at, held));
}

function convert(given: Scalar, type: ScalarType): Scalar {
  if (type.class === 'bool') return Boolean(given);
  if (type.class === 'float') return wrapper(type)(Number(given));
  return wrapper(type)(typeof given === 'bigint' && isInt64(type) ? given : Math.trunc(Number(given)));
}

export type Reader<T> = (vertex: number, instance: number) => T;

/** Finds the attribute that feeds an input or a part of one, such as `model[2]`. Returns undefined if none does. */
export type Attributes = (name: string) => Reader<ArrayLike<Scalar>> | undefined;

/** Returns a reader for a vertex input. Components that no attribute feeds are taken from (0, 0, 0, 1). */
export function inputReader(name: string, type: Type, attributes: Attributes): Reader<Value> {
  const read = attributes(name);
  if (read || type.kind === 'scalar' || type.kind === 'vector') {
    return (vertex, instance) => {
      const scalars = read?.(vertex, instance);
      let next = 0;
      return assemble(type, (scalar, component) => convert(scalars?.[next++] ?? Number(component === 3), scalar));
    };
  }
  const parts = Array.from({ length: partCount(type) }, (_, i) => {
    const step = type.kind === 'struct' ? `.${type.members[i].name}` : `[${i}]`;
    return inputReader(name + step, partType(type, i), attributes);
  });
  return (vertex, instance) => parts.map((part) => part(vertex, instance));
}
