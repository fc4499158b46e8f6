/**
 * Rewrites `bitcast` and `frexp` of float16 to use 32-bit operations. A bitcast becomes a packing or an unpacking.
 *
 *   %h: vec2<f16> = bitcast %word   =>   %h: vec2<f16> = convert (unpackHalf2x16 %word)
 *   frexpExponent %h                =>   frexpExponent (convert %h)
 *
 * WGSL has these operations, but naga refuses `frexp` and some of the bitcasts, and computes wrong numbers for the
 * others. The pass runs after the optimizer, which removes a bitcast together with its inverse.
 */
import type { Module } from '../../../ir/module.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { scalarOf } from '../../../ir/type-queries.js';
import { F16, F32 } from '../../../ir/types.js';
import { bitcastByPacking } from '../../../lower/numbers/words.js';
import { type Expansion, type Expansions, expandOperations } from '../../../lower/operations/lowering.js';
import { Term } from '../../../lower/operations/term.js';
import type { Pass } from '../../../pass/pass.js';

const byPacking: Expansion = (b, { type }, value) => {
  const x = new Term(b, value);
  return bitcastByPacking(x.scalar === F16 ? x.to(F32) : x, value.type, type).to(scalarOf(type)).inst;
};

const inFloat32: Expansion = (b, { op, type }, x) => b.convert(b.op(op, b.convert(x, F32)), scalarOf(type));

const FREXP: Expansions = { [Op.frexpMantissa]: inFloat32, [Op.frexpExponent]: inFloat32 };
const FREXP_AND_BITCAST: Expansions = { ...FREXP, [Op.bitcast]: byPacking };

export interface Float16Options {
  /** The bitcasts are the author's own WGSL, and stay. A `frexp` never does, since its parts are printed apart. */
  readonly keepsBitcasts?: boolean;
}

export function lowerFloat16Bits(module: Module, { keepsBitcasts }: Float16Options): boolean {
  if (!module.mayMention(F16)) return false;
  const expansions = keepsBitcasts ? FREXP : FREXP_AND_BITCAST;
  return expandOperations(module, (inst) =>
    expansions[inst.op] && involvesFloat16(inst) ? expansions[inst.op] : undefined,
  );
}

function involvesFloat16({ type, args }: Inst): boolean {
  return type.scalar === F16 || args[0].type.scalar === F16;
}

export const LOWER_FLOAT16_BITS: Pass<Float16Options> = { name: 'lower-float16-bits', run: lowerFloat16Bits };
