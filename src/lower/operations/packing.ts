/** Lowers the packing of four floats into the bytes of a word, and `quantizeToF16` by way of `packHalf2x16`. */
import { Op } from '../../ir/op.js';
import { F32, I32, type ScalarType, U32, vectorOf } from '../../ir/types.js';
import { flushedAsHalf } from './exponents.js';
import type { Lowering, Lowerings } from './lowering.js';
import { expansion, type Formula, routine, Term, vector } from './term.js';

function shifts({ b }: Term, counts: readonly number[]): Term {
  return new Term(b, b.module.constant(vectorOf(U32, 4), counts));
}

function pack(name: string, least: number, scale: number): Lowering {
  const formula = routine(name, ['v'], (v) => {
    const bytes = v.op(Op.clamp, least, 1).mul(scale).op(Op.roundEven).to(I32).to(U32).and(0xff);
    const placed = bytes.shl(shifts(v, [0, 8, 16, 24]));
    return placed.parts().reduce((word, byte) => word.or(byte));
  });
  return { unless: 'pack4x8', expand: expansion(formula) };
}

/** Shifts each byte to the top of a component and back down, which zero-extends or sign-extends it. */
function unpack(name: string, component: ScalarType, scale: number): Lowering {
  const formula = routine(name, ['word'], (word) => {
    const raised = word.swizzle(0, 0, 0, 0).shl(shifts(word, [24, 16, 8, 0]));
    const floats = raised.to(component).shr(24).to(F32).div(scale);
    return component === I32 ? floats.max(-1) : floats;
  });
  return { unless: 'pack4x8', expand: expansion(formula) };
}

/** `packHalf2x16` keeps subnormals, which `quantizeToF16` must flush, so they are flushed first. */
const quantize: Formula = (x) => {
  const throughHalf = (part: Term): Term => vector(part, part).op(Op.packHalf2x16).op(Op.unpackHalf2x16).swizzle(0);
  return vector(...flushedAsHalf(x).parts().map(throughHalf));
};

export const PACKING_LOWERINGS: Lowerings = {
  [Op.quantizeToF16]: { unless: 'quantizeToF16', expand: expansion(quantize) },
  [Op.packUnorm4x8]: pack('pack_unorm4x8', 0, 255),
  [Op.packSnorm4x8]: pack('pack_snorm4x8', -1, 127),
  [Op.unpackUnorm4x8]: unpack('unpack_unorm4x8', U32, 255),
  [Op.unpackSnorm4x8]: unpack('unpack_snorm4x8', I32, 127),
};
