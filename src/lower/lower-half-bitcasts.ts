/**
 * Replaces each bitcast from or to 16-bit floats with the functions that pack and unpack them.
 *
 *   %h: vec2<f16> = bitcast %word   =>   %h: vec2<f16> = convert (unpackHalf2x16 %word)
 *
 * WGSL has these bitcasts, but naga takes them for casts that keep the number of components: it refuses some and
 * computes wrong numbers for others. The pass runs after the optimizer, which removes a bitcast and its inverse.
 */
import type { Module } from '../ir/module.js';
import type { Inst } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { F16, F32, scalarOf } from '../ir/types.js';
import { bitcastByPacking } from './numbers/words.js';
import { type Expansion, expandOperations } from './operations/lowering.js';
import { Term } from './operations/term.js';

export function lowerHalfBitcasts(module: Module): void {
  if (module.mayMention(F16)) expandOperations(module, (inst) => (isHalfBitcast(inst) ? byPacking : undefined));
}

function isHalfBitcast({ op, type, args }: Inst): boolean {
  return op === Op.bitcast && (scalarOf(type) === F16 || scalarOf(args[0].type) === F16);
}

const byPacking: Expansion = (b, { type }, value) => {
  const x = new Term(b, value);
  return bitcastByPacking(x.scalar === F16 ? x.to(F32) : x, value.type, type).to(scalarOf(type)).inst;
};
