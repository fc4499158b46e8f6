/**
 * Rewrites the depth comparisons in cube maps and arrays that GLSL ES 3.00 has only with explicit gradients.
 *
 *   textureLod(layers, p, 0.0)    =>   textureGrad(layers, p, vec2(0.0), vec2(0.0))
 *   textureLod(layers, p, lod)    =>   textureGrad(layers, p, vec2(exp2(lod) / w, 0.0), vec2(0.0, exp2(lod) / h))
 *   textureOffset(layers, p, o)   =>   textureGradOffset(layers, p, dFdx(p.xy), dFdy(p.xy), o)
 */
import { Builder } from '../../../ir/builder.js';
import { coordOf, type ImageOperands, imageOperands } from '../../../ir/image-operands.js';
import type { Module } from '../../../ir/module.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { componentCount } from '../../../ir/type-queries.js';
import { F32 } from '../../../ir/types.js';
import { rewriteModule } from '../../../ir/walk.js';
import { gradientsAt, isZero } from '../../../lower/images/texel-units.js';
import type { Pass } from '../../../pass/pass.js';

export function lowerShadowLookups(module: Module): boolean {
  if (!module.isLibrary && !module.variables.some(({ type }) => type.kind === 'image' && type.depth)) return false;
  const b = new Builder(module);
  return rewriteModule(module, (inst) => {
    if (inst.op !== Op.sample || inst.type !== F32) return undefined;
    const { lod, bias, ...operands } = imageOperands(inst);
    const { arrayed, dim } = operands.image.imageType;
    if (!operands.compare || operands.ddx || !(arrayed || dim === 'cube')) return undefined;
    if (!lod && !(arrayed && (bias || operands.offset))) return undefined;
    const [ddx, ddy] = gradientsFor(b.at(inst), operands, lod, bias);
    return b.image(Op.sample, { ...operands, ddx, ddy });
  });
}

function gradientsFor(b: Builder, operands: ImageOperands, lod: Inst | undefined, bias: Inst | undefined): Inst[] {
  const coord = coordOf(operands);
  if (isZero(lod)) return [b.number(coord.type, 0), b.number(coord.type, 0)];
  if (lod) return gradientsAt(b, operands.image, coord, lod);
  const derivatives = [b.op(Op.ddx, coord), b.op(Op.ddy, coord)];
  if (!bias) return derivatives;
  const scale = b.splat(b.op(Op.exp2, bias), componentCount(coord.type));
  return derivatives.map((derivative) => b.op(Op.mul, derivative, scale));
}

export const LOWER_SHADOW_LOOKUPS: Pass = { name: 'lower-shadow-lookups', run: lowerShadowLookups };
