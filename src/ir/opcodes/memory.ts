/** Variables, addresses, access paths, atomics and barriers. */
import { Op } from '../op.js';
import {
  BOOL,
  I32,
  I64,
  type PointerType,
  type ScalarType,
  type StructType,
  structOf,
  type Type,
  U32,
  U64,
  VOID,
  vectorOf,
} from '../types.js';
import { hasPart, isIndex, reinterpret } from './composites.js';
import { Effect, fixed, following, type OpInfo, single } from './info.js';
import { Trait } from './traits.js';

const isPointer = (type: Type): type is PointerType => type.kind === 'pointer';
const pointee = (type: Type): Type => (type as PointerType).pointee;
const UPDATE = Effect.reads | Effect.writes;
const VARIABLE = Trait.memory | Trait.variable;
const SYNCHRONIZES = { effects: UPDATE | Effect.convergent, traits: Trait.memory };
const isRuntimeSized = (type: Type): boolean =>
  isPointer(type) && type.pointee.kind === 'array' && type.pointee.length === 0;

const isAddress = ({ kind }: Type): boolean => kind === 'address';
const isPhysical = (type: Type): type is PointerType => isPointer(type) && type.space === 'physical';
const fitsAddress = (type: Type): boolean => isAddress(type) || type === U64 || type === vectorOf(U32, 2);

export function takesWideIndex(pointer: Type): boolean {
  return isPhysical(pointer) && isRuntimeSized(pointer);
}

/** Returns the scalar type that a pointer to a scalar or to an atomic points to. */
function cell(pointer: Type): Type {
  const type = pointee(pointer);
  return type.kind === 'atomic' ? type.scalar : type;
}

/** The row of an atomic that takes a pointer and `count` values. By default it returns the old contents. */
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

export const EXCHANGE_RESULTS = [exchangeResult(I32), exchangeResult(U32)];

export function isExchangeResult(type: Type): boolean {
  return type.kind === 'struct' && EXCHANGE_RESULTS.includes(type);
}

export const MEMORY = {
  [Op.var]: {
    accepts: (operands, result) => operands.length === 0 && isPointer(result) && result.space === 'function',
    effects: Effect.control,
    traits: VARIABLE,
  },
  /**
   * Operands: pointer, index. Returns a pointer to that part of a composite. The index into a struct must be a
   * constant. That into a runtime-sized `physical` array may be an `i64`, since no binding limits its size.
   */
  [Op.access]: {
    accepts: ([base, index, extra], result) =>
      !extra &&
      isPointer(base) &&
      (isIndex(index) || (index === I64 && takesWideIndex(base))) &&
      isPointer(result) &&
      result.space === base.space &&
      hasPart(base.pointee, result.pointee),
    traits: VARIABLE,
  },
  [Op.load]: { ...single(isPointer, pointee), effects: Effect.reads, traits: VARIABLE },
  [Op.store]: {
    ...following(
      isPointer,
      (pointer) => [pointee(pointer)],
      () => VOID,
    ),
    effects: Effect.writes,
    traits: VARIABLE,
  },
  /** Takes a pointer to a runtime-sized array, and returns its length in the bound buffer. */
  [Op.arrayLength]: { ...single(isRuntimeSized, () => U32), traits: Trait.memory },
  [Op.atomicLoad]: atomic(0),
  [Op.atomicStore]: atomic(1, () => VOID),
  [Op.atomicAdd]: atomic(1),
  [Op.atomicMin]: atomic(1),
  [Op.atomicMax]: atomic(1),
  [Op.atomicAnd]: atomic(1),
  [Op.atomicOr]: atomic(1),
  [Op.atomicXor]: atomic(1),
  [Op.atomicExchange]: atomic(1),
  /** Operands: pointer, expected value, replacement. */
  [Op.atomicCompareExchange]: atomic(2),
  /** The weak form may fail spuriously. It returns a struct of the old contents and whether it exchanged them. */
  [Op.atomicCompareExchangeWeak]: atomic(2, (pointer) => EXCHANGE_RESULTS[cell(pointer) === I32 ? 0 : 1]),
  /** The immediate is a set of `Barrier` bits. */
  [Op.barrier]: { ...fixed([], VOID), ...SYNCHRONIZES },
  /** Loads from workgroup memory between two barriers, so that all invocations provably get the same value. */
  [Op.uniformLoad]: {
    ...single((pointer) => isPointer(pointer) && pointer.space === 'workgroup', cell),
    ...SYNCHRONIZES,
  },
  /** Takes an address, and returns a pointer to its referent. The immediate is a `Sharing`. */
  [Op.dereference]: {
    accepts: ([address, extra], result) =>
      !extra && address.kind === 'address' && isPhysical(result) && result.pointee === address.referent?.type,
    traits: Trait.memory,
  },
  /**
   * Keeps the 64 bits of an address, to or from a `u64`, a `vec2<u32>` or another address. It also gives the address of
   * what a `physical` pointer points to.
   */
  [Op.castAddress]: {
    accepts: ([from, extra], to) =>
      !extra && (isAddress(to) ? fitsAddress(from) || isPhysical(from) : isAddress(from) && fitsAddress(to)),
    evaluator:
      ({ args, type }) =>
      ([value]) =>
        reinterpret(value, args[0].type.scalar ?? U64, type.scalar ? type : U64),
    traits: Trait.memory,
  },
  /** Operands: address, and a signed count of the strides of its referent to move by. */
  [Op.offsetAddress]: {
    accepts: ([address, count, extra], result) =>
      !extra &&
      address === result &&
      result.kind === 'address' &&
      !!result.referent?.stride &&
      (count === I32 || count === I64),
    traits: Trait.memory,
  },
} satisfies Partial<Record<Op, OpInfo>>;
