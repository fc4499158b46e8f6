/** Finds the hint for a call that no overload takes: a small repair if there is one, and otherwise the overloads. */
import { isAbstract, typeName, withScalar } from '../types/queries.js';
import { BOOL, F32, I32, type ScalarType, type Type, U32, vectorOf } from '../types/types.js';
import type { Call, Family } from './family.js';
import { bestCandidate } from './resolve.js';

const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth', 'sixth', 'seventh'];

/** The calls that differ by making vectors of the scalars, as in `clamp(v, vec3(0.0), vec3(1.0))`. */
function withSplats(types: readonly Type[]): Type[][] {
  const vector = types.find((type) => type.kind === 'vector');
  return vector ? [types.map((type) => (type.kind === 'scalar' ? vectorOf(type, vector.length) : type))] : [];
}

/** The calls that differ by converting one argument, or else all that are concrete. */
function withConversions(types: readonly Type[]): Type[][] {
  const scalars = types.flatMap((type) => type.scalar ?? []);
  // An integer becomes a float rather than the reverse, which would lose the fraction.
  const floats = scalars.filter((scalar) => scalar.class === 'float').map((one) => (isAbstract(one) ? F32 : one));
  const targets = new Set<ScalarType>([...floats, ...scalars.filter((scalar) => !isAbstract(scalar)), I32, U32, F32]);
  targets.delete(BOOL);
  const converted = (type: Type, to: ScalarType): Type =>
    type.scalar && type.scalar !== BOOL ? withScalar(type, to) : type;
  return [
    ...[...targets].flatMap((to) => types.map((type, i) => types.with(i, converted(type, to))).reverse()),
    ...[...targets].map((to) => types.map((type) => (isAbstract(type) ? type : converted(type, to)))),
  ];
}

/** The calls in which one vector has another length. */
function withLengths(types: readonly Type[]): Type[][] {
  const resized = types.flatMap((type, i) =>
    type.kind === 'vector' ? [2, 3, 4].map((length) => types.with(i, vectorOf(type.scalar, length))) : [],
  );
  return resized.reverse();
}

/** `noun` is what the message calls an argument. */
function repair(families: readonly Family[], { span, types, allConstant }: Call, noun: string): string | undefined {
  if (types.length > ORDINALS.length) return undefined;
  const repaired = [...withSplats(types), ...withConversions(types), ...withLengths(types)].find((changed) =>
    bestCandidate(families, { span, types: changed, allConstant }),
  );
  if (!repaired) return undefined;
  const changed = repaired.flatMap((type, i) => (type === types[i] ? [] : [i]));
  const ordinals = types.length === 1 ? '' : `${changed.map((i) => ORDINALS[i]).join(' and ')} `;
  const which = `the ${ordinals}${noun}${changed.length > 1 ? 's' : ''}`;
  const [from, to] = [types[changed[0]], repaired[changed[0]]];
  if (to.kind === 'vector' && from.scalar === to.scalar)
    return from.kind === 'scalar'
      ? `write vec${to.length}(…) around ${which}`
      : `${which} needs ${to.length} components`;
  const isOneType = changed.every((i) => repaired[i] === to);
  return isOneType ? `write ${typeName(to)}(…) around ${which}` : `convert ${which} to '${to.scalar?.name}'`;
}

export function hintFor(name: string, families: readonly Family[], call: Call, noun: string): string {
  const usages = (): string => families.map((family) => family.usage(call.types)).join('; or ');
  return repair(families, call, noun) ?? `'${name}' takes ${usages()}`;
}
