/** Finds the hint for a call that no overload takes: a small repair if there is one, and otherwise the overloads. */
import { isAbstract, typeName, withScalar } from '../types/queries.js';
import { F32, I32, type ScalarType, type Type, U32, vectorOf } from '../types/types.js';
import type { Call, Family } from './family.js';
import { bestCandidate } from './resolve.js';

const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth', 'sixth', 'seventh'];

/** The calls that differ by making vectors of some scalars, as in `clamp(v, vec3(0.0), vec3(1.0))`. */
function withSplats(types: readonly Type[]): Type[][] {
  const vector = types.find((type) => type.kind === 'vector');
  return vector ? [types.map((type) => (type.kind === 'scalar' ? vectorOf(type, vector.length) : type))] : [];
}

/** The calls that differ by converting one argument. An integer becomes a float rather than the reverse. */
function withConversions(types: readonly Type[]): Type[][] {
  const present = types.flatMap((type) => (type.scalar && !isAbstract(type) ? [type.scalar] : []));
  const floatsFirst = present.toSorted((a, b) => Number(b.class === 'float') - Number(a.class === 'float'));
  return [...new Set<ScalarType>([...floatsFirst, F32, I32, U32])].flatMap((scalar) =>
    types
      .flatMap((type, i) =>
        type.scalar && type.scalar.class !== 'bool' ? [types.with(i, withScalar(type, scalar))] : [],
      )
      .reverse(),
  );
}

/** `noun` is what the message calls an argument. */
function repair(families: readonly Family[], call: Call, noun: string): string | undefined {
  const { span, types, allConstant } = call;
  if (types.length > ORDINALS.length) return undefined;
  const repaired = [...withSplats(types), ...withConversions(types)].find((changed) =>
    bestCandidate(families, { span, types: changed, allConstant }),
  );
  if (!repaired) return undefined;
  const changed = repaired.flatMap((type, i) => (type === types[i] ? [] : [i]));
  const type = repaired[changed[0]];
  const name = type.kind === 'vector' && types[changed[0]].kind === 'scalar' ? `vec${type.length}` : typeName(type);
  const which = types.length === 1 ? '' : `${changed.map((i) => ORDINALS[i]).join(' and ')} `;
  return `write ${name}(…) around the ${which}${noun}${changed.length > 1 ? 's' : ''}`;
}

export function hintFor(name: string, families: readonly Family[], call: Call, noun: string): string {
  return (
    repair(families, call, noun) ??
    `'${name}' takes ${families.map((family) => family.usage(call.types)).join('; or ')}`
  );
}
