/** Operations that belong to one stage, or that let the invocations of a quad or subgroup work together. */

import { Op } from '../op.js';
import { scalarOf } from '../type-queries.js';
import { BOOL, F32, I32, type PointerType, type Type, U32, VOID, vectorOf } from '../types.js';
import { filledWith, type Value, wrapper } from '../values.js';
import { ANY, Effect, FLOATS, fixed, following, isOf, type OpInfo, type Signature, uniform } from './info.js';
import { Trait } from './traits.js';

/** The immediate is a `Derivative`. */
const derivative: OpInfo = { ...uniform(FLOATS, 1), effects: Effect.convergent, traits: Trait.derivative };

/** The row of an interpolation function, which takes a pointer to an input and then `operands`. */
function interpolation(...operands: Type[]): OpInfo {
  const signature = following(
    (pointer) => pointer.kind === 'pointer' && pointer.space === 'input',
    () => operands,
    (pointer) => (pointer as PointerType).pointee,
  );
  return { ...signature, effects: Effect.convergent, traits: Trait.interpolation };
}

function subgroup(signature: Signature, traits = Trait.none): OpInfo {
  return { ...signature, effects: Effect.convergent | Effect.activeSet, traits: Trait.subgroup | traits };
}

const valueAndNumber = following(
  (first) => isOf(first, ANY),
  () => [U32],
);
const shuffle = subgroup(valueAndNumber, Trait.shuffle);
const fixedShuffle = subgroup(uniform(ANY, 1), Trait.shuffle);
const reduction = subgroup(uniform(ANY, 1), Trait.reduction);

export const INVOCATIONS = {
  /** Discards the fragment, which then has no more side effects. The immediate is a `Discard`. */
  [Op.discard]: { ...fixed([], VOID), effects: Effect.writes },
  [Op.ddx]: derivative,
  [Op.ddy]: derivative,
  [Op.fwidth]: derivative,
  [Op.interpolateAtCentroid]: interpolation(),
  [Op.interpolateAtSample]: interpolation(I32),
  [Op.interpolateAtOffset]: interpolation(vectorOf(F32, 2)),
  /** Prints its operands by the `printf` format in its payload. */
  [Op.print]: { accepts: (_, result) => result === VOID, effects: Effect.writes },

  [Op.subgroupAllEqual]: subgroup(uniform(ANY, 1, () => BOOL)),
  [Op.subgroupBroadcast]: shuffle,
  [Op.subgroupBroadcastFirst]: fixedShuffle,
  [Op.subgroupShuffle]: shuffle,
  [Op.subgroupShuffleXor]: shuffle,
  [Op.subgroupShuffleUp]: shuffle,
  [Op.subgroupShuffleDown]: shuffle,
  /**
   * The immediate of these four is the `Op` that combines: add, mul, min, max, and, or or xor. A vote reduces bools.
   */
  [Op.subgroupReduce]: reduction,
  [Op.subgroupInclusiveScan]: reduction,
  [Op.subgroupExclusiveScan]: reduction,
  /** Operands: value, and the size of a cluster, which is a constant. */
  [Op.subgroupClusteredReduce]: subgroup(valueAndNumber, Trait.reduction),
  [Op.quadBroadcast]: shuffle,
  /**
   * The immediate is XORed with the invocation's index in its quad: 1 swaps horizontally, 2 vertically, 3 diagonally.
   */
  [Op.quadSwap]: fixedShuffle,
} satisfies Partial<Record<Op, OpInfo>>;

/** Returns the identity element of `op`, from which a subgroup reduction or scan starts. */
export function identityOf(op: Op, type: Type): Value {
  if (op !== Op.min && op !== Op.max) return filledWith(type, op === Op.mul ? 1 : op === Op.and ? -1 : 0);
  const scalar = scalarOf(type);
  if (scalar.class === 'float') return filledWith(type, op === Op.min ? Infinity : -Infinity);
  const lowest = scalar.class === 'int' ? -(2n ** BigInt(scalar.bits - 1)) : 0n;
  const extreme = op === Op.max ? lowest : lowest - 1n;
  const component = wrapper(scalar)(scalar.bits === 64 ? extreme : Number(extreme));
  return type.kind === 'vector' ? new Array<Value>(type.length).fill(component) : component;
}
