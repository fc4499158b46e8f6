/**
 * Rewrites image operations into the forms that WGSL has, and names those that have no equal there.
 *
 *   textureProj(t, p)                   =>   texture(t, p.xy / p.z)
 *   texelFetchOffset(t, p, 0, o)        =>   texelFetch(t, p + o, 0)
 *   textureGatherOffset(t, p, varying)  =>   textureGather(t, p + varying / textureSize(t, 0))
 *   textureQueryLod(t, p)               =>   from dFdx(p), dFdy(p) and the size
 */
import { Builder } from '../../ir/builder.js';
import { type ImageOperands, imageOperandMask, imageOperands } from '../../ir/image-operands.js';
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { F32, type ImageType, isInteger, laneCount, type Type, vectorOf } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { Context } from '../../target/context.js';
import { mayHaveAny } from '../../target/mentions.js';
import { inlineTaking } from './retype.js';
import { sampleIntegers } from './sample-integers.js';
import { gradientLod, isImmediateOffset, isZero, lastLevel, levelSize, textureIn } from './texel-units.js';

/** Nearly every lookup has no other operands than these, and needs nothing. */
const PLAIN = imageOperandMask(['coord', 'layer', 'lod', 'component']);

const isIntegerTexture = (type: Type): boolean => type.kind === 'image' && isInteger(type.texel);

export function lowerImageOperands(module: Module, context: Context): void {
  if (!mayHaveAny(module, Op.sample, Op.queryLod)) return;
  // Reflection must see which samplers are used with integer textures, since those may not filter.
  inlineTaking(module, context, isIntegerTexture);
  const b = new Builder(module);
  walkModule(module, (inst) => {
    const { op } = inst;
    if (op === Op.fetch) inst.replaceWith(lowerFetch(b.at(inst), imageOperands(inst)));
    else if (op === Op.queryLod) inst.replaceWith(lowerQueryLod(b.at(inst), inst, context));
    else if (op === Op.sample || op === Op.gather) {
      if (inst.imm & ~PLAIN || isIntegerTexture(inst.args[0].type))
        inst.replaceWith(lowerLookup(b.at(inst), inst, context));
    }
  });
}

function lowerFetch(b: Builder, { offset, ...operands }: ImageOperands): Inst {
  const { usage, multisampled } = operands.image.type as ImageType;
  if (offset) operands.coord = b.op(Op.add, operands.coord as Inst, offset);
  if (usage !== 'storage' && !multisampled) operands.lod ??= b.int(0);
  return b.image(Op.fetch, operands);
}

function lowerQueryLod(b: Builder, inst: Inst, { diagnostics, targetName }: Context): Inst {
  const [image, coord] = inst.args;
  if ((image.type as ImageType).dim === 'cube')
    diagnostics.fatal(inst.span, `${targetName} cannot tell the level of detail of a cube map`);
  diagnostics.warn(
    inst.span,
    `in ${targetName} the level of detail is worked out as for a trilinear sampler with no limits or anisotropy`,
  );
  const lod = gradientLod(b, image, b.op(Op.ddx, coord), b.op(Op.ddy, coord));
  return b.construct(vectorOf(F32, 2), [b.op(Op.clamp, lod, b.number(F32, 0), lastLevel(b, image)), lod]);
}

function lowerLookup(b: Builder, inst: Inst, context: Context): Inst {
  const { projector, ...operands } = imageOperands(inst);
  const { diagnostics, targetName } = context;
  const refuse = (what: string, hint?: string): void =>
    diagnostics.error(inst.span, `${targetName} cannot ${what}`, hint);
  for (const name of ['coord', 'compare'] as const) {
    const value = operands[name];
    if (projector && value) operands[name] = b.op(Op.div, value, b.splat(projector, laneCount(value.type)));
  }
  const { image, coord, offset } = operands;
  if (inst.op === Op.sample && isIntegerTexture(image.type)) return sampleIntegers(b, operands, context);

  if ((textureIn(image).type as ImageType).depth) {
    const { bias, ddx, ddy, compare, lod } = operands;
    const hint = 'leave the level implicit, or use the constant 0';
    if (bias && !isZero(bias)) refuse('sample a depth texture with a bias', hint);
    if (ddx && !(isZero(ddx) && isZero(ddy))) refuse('sample a depth texture with gradients', hint);
    if (compare && lod && !isZero(lod)) refuse('compare depths at an explicit level other than 0', hint);
    if (ddx) operands.lod = b.number(F32, 0);
    operands.bias = operands.ddx = operands.ddy = undefined;
  }
  if (operands.minLod) refuse('limit the level of detail in the shader', "set the sampler's lodMinClamp");
  if (offset && !isImmediateOffset(offset)) {
    // How far a texel reaches depends on the level, which only these know beforehand.
    if (inst.op !== Op.gather && !isZero(operands.lod))
      refuse('offset a lookup by anything but a constant from -8 to 7');
    operands.coord = b.op(Op.add, coord as Inst, b.op(Op.div, b.convert(offset, F32), levelSize(b, image)));
    operands.offset = undefined;
  }
  return b.image(inst.op, operands);
}
