/** Variables, access paths, atomics and barriers. */
import { Op } from '../op.js';
import {
  BOOL,
  I32,
  type PointerType,
  type ScalarType,
  type StructType,
  structOf,
  type Type,
  U32,
  VOID,
} from '../types.js';
import { hasPart, isIndex } from './composites.js';
import { Effect, fixed, following, type OpInfo } from './info.js';
import { Trait } from './traits.js';

const isPointer = (type: Type): type is PointerType => type.kind === 'pointer';
const pointee = (type: Type): Type => (type as PointerType).pointee;
const UPDATE = Effect.reads | Effect.writes;
const VARIABLE = Trait.memory | Trait.variable;
const SYNCHRONIZES = { effects: UPDATE | Effect.convergent, traits: Trait.memory };
const isRuntimeSized = (type: Type): boolean => type.kind === 'array' && type.length === 0;

/** The scalar behind a pointer to a plain or an atomic one. */
function cell(pointer: Type): Type {
  const type = pointee(pointer);
  return type.kind === 'atomic' ? type.scalar : type;
}

/** A pointer and `count` values. It gives the old contents unless `result` says otherwise. */
function atomic(count: number, result: (pointer: Type) => Type = cell): OpInfo {
  const signature = following(
    (pointer) => isPointer(pointer) && cell(pointer).kind === 'scalar',
    (pointer) => new Array<Type>(count).fill(cell(pointer)),
    result,
  );
  return { ...signature, effects: UPDATE, traits: Trait.memory | Trait.atomic };
}

function exchangeResult(scalar: ScalarType): StructType {
  return structOf(`exchange_${scalar.name}`, [
    { name: 'old_value', type: scalar },
    { name: 'exchanged', type: BOOL },
  ]);
}

const EXCHANGE_RESULTS = [exchangeResult(I32), exchangeResult(U32)];

export function isExchangeResult(type: Type): boolean {
  return EXCHANGE_RESULTS.some((result) => result === type);
}

export const MEMORY = {
  [Op.var]: {
    accepts: (operands, result) => operands.length === 0 && isPointer(result) && result.space === 'function',
    effects: Effect.control,
    traits: VARIABLE,
  },
  /** pointer, index: the pointer to a part. A struct's index is a constant. */
  [Op.access]: {
    accepts: ([base, index, extra], result) =>
      !extra &&
      isPointer(base) &&
      isIndex(index) &&
      isPointer(result) &&
      result.space === base.space &&
      hasPart(base.pointee, result.pointee),
    traits: VARIABLE,
  },
  [Op.load]: { ...following(isPointer, () => [], pointee), effects: Effect.reads, traits: VARIABLE },
  [Op.store]: {
    ...following(
      isPointer,
      (pointer) => [pointee(pointer)],
      () => VOID,
    ),
    effects: Effect.writes,
    traits: VARIABLE,
  },
  /** Of a pointer to an array whose length the buffer decides. */
  [Op.arrayLength]: {
    ...following(
      (pointer) => isPointer(pointer) && isRuntimeSized(pointer.pointee),
      () => [],
      () => U32,
    ),
    traits: Trait.memory,
  },
  [Op.atomicLoad]: atomic(0),
  [Op.atomicStore]: atomic(1, () => VOID),
  [Op.atomicAdd]: atomic(1),
  [Op.atomicMin]: atomic(1),
  [Op.atomicMax]: atomic(1),
  [Op.atomicAnd]: atomic(1),
  [Op.atomicOr]: atomic(1),
  [Op.atomicXor]: atomic(1),
  [Op.atomicExchange]: atomic(1),
  /** pointer, expected, replacement. */
  [Op.atomicCompareExchange]: atomic(2),
  /** May fail though the values are equal. Gives the old contents, and whether it exchanged. */
  [Op.atomicCompareExchangeWeak]: atomic(2, (pointer) => EXCHANGE_RESULTS[cell(pointer) === I32 ? 0 : 1]),
  /** The immediate is a set of `Barrier` bits. */
  [Op.barrier]: { ...fixed([], VOID), ...SYNCHRONIZES },
  /** Loads from workgroup memory between two barriers, so that all invocations provably get the same value. */
  [Op.uniformLoad]: {
    ...following(
      (pointer) => isPointer(pointer) && pointer.space === 'workgroup',
      () => [],
      pointee,
    ),
    ...SYNCHRONIZES,
  },
} satisfies Partial<Record<Op, OpInfo>>;
