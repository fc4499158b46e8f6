/**
 * Rewrites image operations into the forms that WGSL has, and reports those that have no equivalent.
 *
 *   textureProj(t, p)                   =>   texture(t, p.xy / p.z)
 *   texelFetchOffset(t, p, 0, o)        =>   texelFetch(t, p + o, 0)
 *   texelFetch(t, p, 0), as in WebGL    =>   p is inside t ? texelFetch(t, p, 0) : vec4(0)
 *   textureGatherOffset(t, p, varying)  =>   textureGather(t, p + varying / textureSize(t, 0))
 *   texture(depths, p, bias)            =>   textureLod(depths, p, level of p + bias)
 *   textureQueryLod(t, p)               =>   from dFdx(p), dFdy(p) and the size
 */

import { Builder } from '../../../ir/builder.js';
import { coordOf, type ImageOperands, imageOperands } from '../../../ir/image-operands.js';
import type { Module } from '../../../ir/module.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { imageOperandMask } from '../../../ir/opcodes/images.js';
import { componentCount, isInteger } from '../../../ir/type-queries.js';
import { F32, type Type, U32, vectorOf } from '../../../ir/types.js';
import { walkModule } from '../../../ir/walk.js';
import {
  gradientLod,
  isImmediateOffset,
  isZero,
  lastLevel,
  textureIn,
  wantedLod,
  withoutOffset,
} from '../../../lower/images/texel-units.js';
import { functionsTaking, inlineRequired } from '../../../lower/inline-required.js';
import type { Pass, Reporter } from '../../../pass/pass.js';
import { sampleIntegers } from './sample-integers.js';

/** A lookup that has only these operands needs no lowering, and nearly all are so. */
const PLAIN = imageOperandMask(['coord', 'layer', 'lod', 'component']);

const isIntegerTexture = (type: Type): boolean => type.kind === 'image' && isInteger(type.texel);

function mayLookUp(module: Module): boolean {
  return [Op.sample, Op.gather, Op.fetch, Op.queryLod].some((op) => module.mayHave(op));
}

export function lowerImageOperands(module: Module, _: unknown, report: Reporter): boolean {
  if (!mayLookUp(module)) return false;
  const b = new Builder(module);
  let changed = false;
  walkModule(module, (inst) => {
    const lowered = lower(b, inst, report);
    if (!lowered) return;
    // A lookup that needed no lowering is rebuilt as it was, which does not count as a change.
    changed ||=
      lowered.op !== inst.op || lowered.imm !== inst.imm || lowered.args.some((arg, i) => arg !== inst.args[i]);
    inst.replaceWith(lowered);
  });
  return changed;
}

function lower(b: Builder, inst: Inst, report: Reporter): Inst | undefined {
  const { op, imm, args } = inst;
  if (op === Op.fetch) return lowerFetch(b, withoutOffset(b.at(inst), imageOperands(inst)));
  if (op === Op.queryLod) return lowerQueryLod(b.at(inst), inst, report);
  const mayChange = (op === Op.sample || op === Op.gather) && (imm & ~PLAIN || isIntegerTexture(args[0].type));
  return mayChange ? lowerLookup(b.at(inst), inst, report) : undefined;
}

function lowerFetch(b: Builder, operands: ImageOperands): Inst {
  const { usage, multisampled } = operands.image.imageType;
  if (usage !== 'storage' && !multisampled) operands.lod ??= b.int(0);
  const texel = b.image(Op.fetch, operands);
  if (!b.module.rules.fetchesZeroOutside) return texel;
  return b.op(Op.select, isInside(b, operands), texel, b.number(texel.type, 0));
}

/** Whether a texel exists. As an unsigned number, a negative one is too large. */
function isInside(b: Builder, operands: ImageOperands): Inst {
  const { image, lod, layer } = operands;
  const isBelow = (x: Inst, query: Op, level?: Inst): Inst =>
    b.op(Op.lt, b.convert(x, U32), b.convert(b.image(query, { image, lod: level }), U32));
  let inside = b.op(Op.all, isBelow(coordOf(operands), Op.imageSize, lod));
  if (layer) inside = b.op(Op.and, inside, isBelow(layer, Op.imageLayers));
  return lod && !isZero(lod) ? b.op(Op.and, inside, isBelow(lod, Op.imageLevels)) : inside;
}

function lowerQueryLod(b: Builder, inst: Inst, { diagnostics, targetName }: Reporter): Inst {
  const [image, coord] = inst.args;
  if (image.imageType.dim === 'cube')
    diagnostics.fatal(inst.span, `${targetName} cannot tell the level of detail of a cube map`);
  diagnostics.warn(
    inst.span,
    `in ${targetName} the level of detail is worked out as for a trilinear sampler with no limits or anisotropy`,
  );
  const lod = gradientLod(b, { image, coord });
  return b.construct(vectorOf(F32, 2), [b.op(Op.clamp, lod, b.number(F32, 0), lastLevel(b, image)), lod]);
}

function lowerLookup(b: Builder, inst: Inst, report: Reporter): Inst {
  const { projector, ...operands } = imageOperands(inst);
  const { diagnostics, targetName } = report;
  const refuse = (what: string, hint?: string): void =>
    diagnostics.error(inst.span, `${targetName} cannot ${what}`, hint);
  for (const name of ['coord', 'compare'] as const) {
    const value = operands[name];
    if (projector && value) operands[name] = b.op(Op.div, value, b.splat(projector, componentCount(value.type)));
  }
  const { image, offset } = operands;
  if (inst.op === Op.sample && isIntegerTexture(image.type)) return sampleIntegers(b, operands, report);

  if (textureIn(image).imageType.depth) settleDepthLevel(b, operands, report);
  if (operands.minLod) refuse('limit the level of detail in the shader', "set the sampler's lodMinClamp");
  if (offset && !isImmediateOffset(offset)) {
    // A texel's size depends on the level, which is known beforehand only for a gather or a lookup at level 0.
    if (inst.op !== Op.gather && !isZero(operands.lod))
      refuse('offset a lookup by anything but a constant from -8 to 7');
    return b.image(inst.op, withoutOffset(b, operands));
  }
  return b.image(inst.op, operands);
}

/**
 * WGSL reads a depth texture at the implicit level or at a given one, and compares only at the implicit level or at 0.
 * A comparison cannot be rebuilt from plain reads, since only the sampler knows its function.
 */
function settleDepthLevel(b: Builder, operands: ImageOperands, { diagnostics, targetName }: Reporter): void {
  if (isZero(operands.bias)) operands.bias = undefined;
  const { bias, ddx, ddy, compare, lod } = operands;
  if (!bias && !ddx && !lod) return;
  const isAtBase = lod ? lod.op === Op.constant && Number(lod.value) <= 0 : isZero(ddx) && isZero(ddy);
  if (compare && !isAtBase) {
    diagnostics.warn(
      b.span,
      `in ${targetName} a depth comparison with ${bias ? 'a bias' : ddx ? 'gradients' : 'a level'} reads level 0`,
      'give the shadow map one level, and the sampler the same filter for minifying and magnifying',
    );
  }
  operands.lod = compare || isAtBase ? b.number(F32, 0) : wantedLod(b, operands);
  operands.bias = operands.ddx = operands.ddy = undefined;
}

export const LOWER_IMAGE_OPERANDS: Pass = {
  name: 'lower-image-operands',
  // Reflection must see which samplers are used with integer textures, since those may not filter.
  requires: inlineRequired((module) => (mayLookUp(module) ? functionsTaking(module, isIntegerTexture) : [])),
  run: lowerImageOperands,
};
