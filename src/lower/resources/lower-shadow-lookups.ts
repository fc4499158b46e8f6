/**
 * Rewrites the comparisons in cubes and arrays that GLSL ES 3.00 has only with gradients.
 *
 *   textureLod(layers, p, 0.0)    =>   textureGrad(layers, p, vec2(0.0), vec2(0.0))
 *   textureOffset(layers, p, o)   =>   textureGradOffset(layers, p, dFdx(p.xy), dFdy(p.xy), o)
 */
import { Builder } from '../../ir/builder.js';
import { imageOperands } from '../../ir/image-operands.js';
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { F32, type ImageType, laneCount } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';

export function lowerShadowLookups(module: Module): void {
  if (!module.variables.some(({ type }) => type.kind === 'image' && type.depth)) return;
  const b = new Builder(module);
  walkModule(module, (inst) => {
    if (inst.op !== Op.sample || inst.type !== F32) return;
    const { lod, bias, ...operands } = imageOperands(inst);
    const { arrayed, dim } = operands.image.type as ImageType;
    if (!operands.compare || operands.ddx || !(arrayed || dim === 'cube')) return;
    if (lod ? lod !== module.number(F32, 0) : !arrayed || !(bias || operands.offset)) return;
    const coord = operands.coord as Inst;
    b.at(inst);
    const gradient = (op: Op): Inst => {
      if (lod) return b.number(coord.type, 0);
      return bias
        ? b.op(Op.mul, b.op(op, coord), b.splat(b.op(Op.exp2, bias), laneCount(coord.type)))
        : b.op(op, coord);
    };
    inst.replaceWith(b.image(Op.sample, { ...operands, ddx: gradient(Op.ddx), ddy: gradient(Op.ddy) }));
  });
}
