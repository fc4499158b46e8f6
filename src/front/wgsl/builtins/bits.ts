/** The built-in functions that see numbers as bits: `bitcast`, counts, fields and packing. */
import type { Builder } from '../../../ir/builder.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import type { WgslIntrinsic } from '../../../ir/opcodes/wgsl-intrinsics.js';
import { scalarOf } from '../../../ir/type-queries.js';
import * as Ir from '../../../ir/types.js';
import { bytesOf, conversion, operations, type Recipe } from '../../shared/recipes.js';
import { ABSTRACT_INT, type Type, U32, vectorOf } from '../types/types.js';
import { fitsHalf, inRange, isFieldInWord } from './checks.js';
import type { Candidate, Family, Meaning, Row } from './family.js';
import { CONCRETE_INTEGERS, CONCRETE_NUMBERS, FIXED, family, pure } from './notation.js';

const REINTERPRET: Meaning = { recipe: (b, [value], type) => b.bitcast(value, type), isConst: true };

/**
 * An abstract integer keeps its value as a `u32`, rather than becoming an `i32` first. Like Dawn, this also takes one
 * that is negative, though the specification does not.
 */
const LOW_WORD: Meaning = {
  recipe: conversion,
  isConst: true,
  check: inRange(0, "an integer that is cast to 'u32'", -(2 ** 31), 2 ** 32 - 1),
};

const bitcast: Family = {
  takesTemplate: true,
  candidates([from], to): Candidate[] {
    const isNumber = (type: Type | undefined): boolean => type?.kind === 'scalar' || type?.kind === 'vector';
    if (!from?.scalar || !to?.scalar || !isNumber(from) || !isNumber(to)) return [];
    if (!CONCRETE_NUMBERS.includes(to.scalar)) return [];
    if (from.scalar === ABSTRACT_INT && to === vectorOf(U32, from.length))
      return [{ parameters: [from], result: to, meaning: LOW_WORD }];
    const sources = CONCRETE_NUMBERS.map((scalar) => vectorOf(scalar, from.length));
    return sources
      .filter(({ size }) => size === to.size)
      .map((source) => ({ parameters: [source], result: to, meaning: REINTERPRET }));
  },
  usage: () => 'a number or a vector of numbers, and gives another with as many bits',
};

/** A search that finds no bit gives all ones, which is -1 here. */
const countLeadingZeros: Recipe = (b, [x], type) => {
  const highest = b.op(Op.findMsb, b.convert(x, Ir.U32));
  return b.op(Op.sub, b.number(type, 31), b.convert(highest, scalarOf(type)));
};

/** A search that finds no bit gives all ones, which is the largest number here. */
const countTrailingZeros: Recipe = (b, [x], type) => {
  const lowest = b.op(Op.findLsb, b.convert(x, Ir.U32));
  return b.convert(b.op(Op.min, lowest, b.number(lowest.type, 32)), scalarOf(type));
};

/** The bytes are signed if the result is. */
const unpackBytes: Recipe = (b, [word], type) => bytesOf(b, b.convert(word, scalarOf(type)));

const dotOfBytes: Recipe = (b, words, type) => b.op(Op.dot, ...words.map((word) => unpackBytes(b, [word], type)));

function packBytes(b: Builder, [vector]: Inst[]): Inst {
  const words = Ir.vectorOf(Ir.U32, 4);
  const bytes = b.op(Op.and, b.convert(vector, Ir.U32), b.number(words, 0xff));
  const placed = b.op(Op.shl, bytes, b.module.constant(words, [0, 8, 16, 24]));
  return b.parts(placed).reduce((word, byte) => b.op(Op.or, word, byte));
}

function packClamped(low: number, high: number): Recipe {
  return (b, [vector]) =>
    packBytes(b, [b.op(Op.clamp, vector, b.number(vector.type, low), b.number(vector.type, high))]);
}

/** A function that stays whole for a target that has it as an intrinsic, since hardware may have an instruction. */
function native(intrinsic: WgslIntrinsic, signature: string, recipe: Recipe, scalars = FIXED): Row {
  return [intrinsic, family(signature, scalars, { recipe, isConst: true, intrinsic })];
}

export function bitFunctions(): Row[] {
  const counts = 'countOneBits=bitCount reverseBits=bitReverse firstLeadingBit=findMsb firstTrailingBit=findLsb';
  return [
    ['bitcast', bitcast],
    ...pure('(T) -> T', CONCRETE_INTEGERS, operations(counts)),
    native('countLeadingZeros', '(T) -> T', countLeadingZeros, CONCRETE_INTEGERS),
    native('countTrailingZeros', '(T) -> T', countTrailingZeros, CONCRETE_INTEGERS),
    ...pure('(T, u32, u32) -> T', CONCRETE_INTEGERS, operations('extractBits=bitfieldExtract'), isFieldInWord),
    ...pure('(T, T, u32, u32) -> T', CONCRETE_INTEGERS, operations('insertBits=bitfieldInsert'), isFieldInWord),

    ...pure('(vec4<f32>) -> u32', FIXED, operations('pack4x8unorm=packUnorm4x8 pack4x8snorm=packSnorm4x8')),
    ...pure('(vec2<f32>) -> u32', FIXED, operations('pack2x16unorm=packUnorm2x16 pack2x16snorm=packSnorm2x16')),
    ...pure('(vec2<f32>) -> u32', FIXED, operations('pack2x16float=packHalf2x16'), fitsHalf),
    ...pure('(u32) -> vec4<f32>', FIXED, operations('unpack4x8unorm=unpackUnorm4x8 unpack4x8snorm=unpackSnorm4x8')),
    ...pure('(u32) -> vec2<f32>', FIXED, operations('unpack2x16unorm=unpackUnorm2x16 unpack2x16snorm=unpackSnorm2x16')),
    ...pure('(u32) -> vec2<f32>', FIXED, operations('unpack2x16float=unpackHalf2x16')),

    native('dot4I8Packed', '(u32, u32) -> i32', dotOfBytes),
    native('dot4U8Packed', '(u32, u32) -> u32', dotOfBytes),
    native('pack4xI8', '(vec4<i32>) -> u32', packBytes),
    native('pack4xU8', '(vec4<u32>) -> u32', packBytes),
    native('pack4xI8Clamp', '(vec4<i32>) -> u32', packClamped(-128, 127)),
    native('pack4xU8Clamp', '(vec4<u32>) -> u32', packClamped(0, 255)),
    native('unpack4xI8', '(u32) -> vec4<i32>', unpackBytes),
    native('unpack4xU8', '(u32) -> vec4<u32>', unpackBytes),
  ];
}
