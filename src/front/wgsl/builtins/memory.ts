/** The built-in functions for memory that invocations share: atomics, barriers and `arrayLength`. */
import { Barrier, Op } from '../../../ir/op.js';
import * as Ir from '../../../ir/types.js';
import { direct, type Recipe, withImmediate } from '../../shared/recipes.js';
import { isConstructible } from '../types/queries.js';
import {
  BOOL,
  derive,
  type PointerType,
  plainMember,
  type ScalarType,
  type StructType,
  structOf,
  type Type,
  U32,
  VOID,
} from '../types/types.js';
import type { Family, Meaning, Row, Signature } from './family.js';
import { FIXED, rows } from './notation.js';

/** A family whose first parameter is a pointer. `signature` returns false for one that it does not take. */
export function onPointer(
  usage: string,
  meaning: Meaning,
  signature: (pointer: PointerType) => Signature | false,
): Family {
  return {
    candidates([pointer]) {
      const found = pointer?.kind === 'pointer' && signature(pointer);
      return found ? [{ parameters: found.parameters, result: found.result, meaning }] : [];
    },
    usage: ([first]) => (first && first.kind !== 'pointer' ? `${usage}: write '&' before a variable` : usage),
  };
}

const BESIDES_VERTEX = ['fragment', 'compute'] as const;

/** An atomic function that takes `count` values after its pointer. By default it returns the old contents. */
function atomic(name: string, count: number, recipe: Recipe, result = (cell: ScalarType): Type => cell): Row {
  const usage = `(ptr<atomic<S>>${', S'.repeat(count)}), where S is i32 or u32`;
  const signature = (pointer: PointerType): Signature | false => {
    const { store } = pointer;
    if (store.kind !== 'atomic' || store.element.kind !== 'scalar' || pointer.access !== 'read_write') return false;
    return { parameters: [pointer, ...new Array<Type>(count).fill(store.element)], result: result(store.element) };
  };
  return [name, onPointer(usage, { recipe, mayIgnore: true, stages: BESIDES_VERTEX }, signature)];
}

/** An `atomic<vec2<u32>>` is a 64-bit integer with its low word first, and the IR holds it as one. */
function wideAtomic(name: string, op: Op): Row {
  const recipe: Recipe = (b, [pointer, words]) => b.op(op, pointer, b.bitcast(words, Ir.U64));
  const signature = (pointer: PointerType): Signature | false => {
    const { store } = pointer;
    const isWide = store.kind === 'atomic' && store.element.kind === 'vector' && pointer.access === 'read_write';
    return isWide && { parameters: [pointer, store.element], result: VOID };
  };
  const meaning: Meaning = { recipe, extension: 'atomic_vec2u_min_max', stages: BESIDES_VERTEX };
  return [name, onPointer('(ptr<storage, atomic<vec2<u32>>, read_write>, vec2<u32>)', meaning, signature)];
}

function exchangeResult(cell: ScalarType): StructType {
  const members = [plainMember('old_value', cell), plainMember('exchanged', BOOL)];
  return derive(cell, 'exchange', () => structOf(`__atomic_compare_exchange_result_${cell.name}`, members));
}

const compareExchange: Recipe = (b, args, type) => {
  const result = b.op(Op.atomicCompareExchangeWeak, ...args);
  return result.type === type ? result : b.construct(type, b.parts(result));
};

const subtract: Recipe = (b, [pointer, amount]) => b.op(Op.atomicAdd, pointer, b.op(Op.neg, amount));

function uniformLoadSignature(pointer: PointerType): Signature | false {
  const { space, store } = pointer;
  const result = store.kind === 'atomic' ? store.element : store;
  return space === 'workgroup' && isConstructible(result) && { parameters: [pointer], result };
}

function arrayLengthSignature(pointer: PointerType): Signature | false {
  const { store } = pointer;
  return store.kind === 'array' && store.length === 0 && !store.count && { parameters: [pointer], result: U32 };
}

export function memoryFunctions(): Row[] {
  const barrier = (memory: Barrier): Recipe => withImmediate(Op.barrier, Barrier.waitWorkgroup | memory);
  const barriers = {
    workgroupBarrier: barrier(Barrier.workgroupMemory),
    storageBarrier: barrier(Barrier.bufferMemory),
    textureBarrier: barrier(Barrier.imageMemory),
  };
  const updates = [
    Op.atomicAdd,
    Op.atomicMin,
    Op.atomicMax,
    Op.atomicAnd,
    Op.atomicOr,
    Op.atomicXor,
    Op.atomicExchange,
  ];
  const uniformLoad: Meaning = { recipe: direct(Op.uniformLoad), stages: ['compute'] };
  const arrayLength: Meaning = { recipe: direct(Op.arrayLength) };
  return [
    atomic('atomicLoad', 0, direct(Op.atomicLoad)),
    atomic('atomicStore', 1, direct(Op.atomicStore), () => VOID),
    ...updates.map((op) => atomic(Op[op], 1, direct(op))),
    atomic('atomicSub', 1, subtract),
    atomic('atomicCompareExchangeWeak', 2, compareExchange, exchangeResult),
    wideAtomic('atomicStoreMin', Op.atomicMin),
    wideAtomic('atomicStoreMax', Op.atomicMax),
    ...rows('()', FIXED, barriers, { stages: ['compute'] }),
    [
      'workgroupUniformLoad',
      onPointer('(ptr<workgroup, T>), where T is an atomic or can be loaded', uniformLoad, uniformLoadSignature),
    ],
    ['arrayLength', onPointer('a pointer to a runtime-sized array', arrayLength, arrayLengthSignature)],
  ];
}
