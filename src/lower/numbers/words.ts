/** Converts scalars and vectors to and from 32-bit words, for bitcasts. The first component has the lowest bits. */
import { Op } from '../../ir/op.js';
import { componentCount, scalarOf, withScalar } from '../../ir/type-queries.js';
import { F16, F32, type Type, U32, vectorOf } from '../../ir/types.js';
import { construct, type Term, vector } from '../operations/term.js';

const fillsWords = (type: Type): boolean => (scalarOf(type).bits * componentCount(type)) % 32 === 0;

/** Splits the components into groups of `size`, and pads the last group with zeros. */
export function groupComponents(x: Term, size: number): Term[][] {
  const components = x.parts();
  return Array.from({ length: Math.ceil(components.length / size) }, (_, group) =>
    Array.from({ length: size }, (_, i) => components[group * size + i] ?? components[0].like(0)),
  );
}

/** Concatenates the groups, and builds a `type` from the leading components. */
export function joinComponents(type: Type, groups: readonly Term[]): Term {
  return construct(type, groups.flatMap((group) => group.parts()).slice(0, componentCount(type)));
}

export function toWords(x: Term): Term[] {
  const { bits } = x.scalar;
  if (fillsWords(x.type)) return x.bitcast(vectorOf(U32, (bits * componentCount(x.type)) / 32)).parts();
  return groupComponents(x, 32 / bits).map((components) => vector(...components).bitcast(U32));
}

export function fromWords(words: readonly Term[], type: Type): Term {
  if (fillsWords(type)) return vector(...words).bitcast(type);
  const scalar = scalarOf(type);
  const groups = words.map((word) => word.bitcast(vectorOf(scalar, 32 / scalar.bits)));
  return joinComponents(type, groups);
}

function packHalves(x: Term): Term[] {
  const pairs = componentCount(x.type) === 2 ? [x] : groupComponents(x, 2).map((pair) => vector(...pair));
  return pairs.map((pair) => pair.op(Op.packHalf2x16));
}

/** Bitcasts from or to float16, which is represented by float32 in both the operand and the result. */
export function bitcastByPacking(x: Term, from: Type, to: Type): Term {
  const words = from.scalar === F16 ? packHalves(x) : toWords(x);
  if (to.scalar !== F16) return fromWords(words, to);
  const pairs = words.map((word) => word.op(Op.unpackHalf2x16));
  return componentCount(to) === 2 ? pairs[0] : joinComponents(withScalar(to, F32), pairs);
}
