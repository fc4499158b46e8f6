/**
 * Adds to the coordinates the offsets that GLSL ES 3.00 cannot take, which are all but constants from -8 to 7.
 *
 *   texelFetchOffset(t, p, 0, ivec2(9, 0))     =>   texelFetch(t, p + ivec2(9, 0), 0)
 *   textureLodOffset(t, p, 0.0, ivec2(9, 0))   =>   textureLod(t, p + vec2(9, 0) / size, 0.0)
 *
 * Any other lookup may blend two levels, whose texels differ in size, so it stays and is reported later.
 */
import { Builder } from '../../../ir/builder.js';
import { imageOperands } from '../../../ir/image-operands.js';
import type { Module } from '../../../ir/module.js';
import { Op } from '../../../ir/op.js';
import { imageOperandMask } from '../../../ir/opcodes/images.js';
import { rewriteModule } from '../../../ir/walk.js';
import { isImmediateOffset, isZero, withoutOffset } from '../../../lower/images/texel-units.js';
import type { Pass } from '../../../pass/pass.js';

const OFFSET = imageOperandMask(['offset']);

export function lowerOffsets(module: Module): boolean {
  if (!module.mayHave(Op.sample) && !module.mayHave(Op.fetch)) return false;
  const b = new Builder(module);
  return rewriteModule(module, (inst) => {
    if ((inst.op !== Op.sample && inst.op !== Op.fetch) || !(inst.imm & OFFSET)) return undefined;
    const operands = imageOperands(inst);
    const { offset, lod, projector } = operands;
    const isExact = inst.op === Op.fetch || (isZero(lod) && !projector);
    if (!offset || isImmediateOffset(offset) || !isExact) return undefined;
    return b.image(inst.op, withoutOffset(b.at(inst), operands));
  });
}

export const LOWER_OFFSETS: Pass = { name: 'lower-offsets', run: lowerOffsets };
