/**
 * Splits each combined image, be it a variable or a parameter, into a texture and a sampler.
 *
 *   uniform sampler2D day;        uniform texture2D day; uniform sampler day.sampler;
 *   texture(day, uv)         =>   texture(sampler2D(day, day.sampler), uv)
 *   soften(day)                   soften(day, day.sampler)
 */

import { SAMPLER_SUFFIX } from '../../interface/resources.js';
import { Builder } from '../../ir/builder.js';
import { mustGet } from '../../ir/collections.js';
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isImageOperation } from '../../ir/opcodes/table.js';
import { COMPARISON_SAMPLER, type ImageType, SAMPLER, type SamplerType, type Type, withUsage } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';
import { retype } from '../resources/retype.js';
import { textureIn } from './texel-units.js';

const isCombined = (type: Type): type is ImageType => type.kind === 'image' && type.usage === 'combined';
const textureOf = (image: ImageType): ImageType => withUsage(image, 'texture');

/** The type of an image's sampler, or undefined for an image that can only be fetched from. */
function samplerTypeOf({ multisampled, dim, depth }: ImageType): SamplerType | undefined {
  if (multisampled || dim === 'buffer') return undefined;
  return depth ? COMPARISON_SAMPLER : SAMPLER;
}

export function splitSamplers(module: Module): boolean {
  const hasTextures = module.variables.some(({ type }) => type.kind === 'image' && type.usage !== 'storage');
  // The callers of a library bring their own textures.
  if (!hasTextures && module.exports.length === 0) return false;
  let changed = module.variables.some(({ type }) => isCombined(type));
  /** The sampler variable or parameter that goes with each texture. */
  const samplers = new Map<Inst, Inst>();
  for (const { name, type, pointer, span } of [...module.variables]) {
    if (!isCombined(type)) continue;
    retype(pointer, 'uniform', textureOf(type));
    const samplerType = samplerTypeOf(type);
    if (!samplerType) continue;
    const sampler = module.addVariable(name + SAMPLER_SUFFIX, 'uniform', samplerType, { samplerOf: name }, span);
    samplers.set(pointer, sampler.pointer);
  }
  for (const { body } of module.functions) {
    if (!body.params.some(({ type }) => isCombined(type))) continue;
    changed = true;
    body.params = [...body.params].flatMap((param) => {
      if (!isCombined(param.type)) return [param];
      const samplerType = samplerTypeOf(param.type);
      param.type = textureOf(param.type);
      if (!samplerType) return [param];
      const sampler = module.addParam(body, samplerType, param.name + SAMPLER_SUFFIX);
      samplers.set(param, sampler);
      return [param, sampler];
    });
  }

  const b = new Builder(module);
  const samplerIn = (image: Inst): Inst => {
    if (image.op === Op.combine) return image.args[1];
    return samplers.get(image) ?? b.load(mustGet(samplers, image.args[0]));
  };
  walkModule(module, (inst) => {
    const { op, args } = inst;
    if (op === Op.load && isCombined(inst.type)) {
      inst.type = args[0].pointee;
    } else if (op === Op.call && args.some(({ type }) => type.kind === 'image')) {
      b.at(inst);
      const params = inst.callee.params;
      inst.args = [];
      for (const arg of args)
        inst.args.push(textureIn(arg), ...(samplers.has(params[inst.args.length]) ? [samplerIn(arg)] : []));
    } else if (op === Op.sample || op === Op.sampleClamped || op === Op.gather || op === Op.queryLod) {
      if (args[0].op === Op.combine) return;
      b.at(inst);
      args[0] = b.emit(Op.combine, withUsage(args[0].imageType, 'combined'), [args[0], samplerIn(args[0])]);
    } else if (isImageOperation(op) && args[0].op === Op.combine) {
      args[0] = textureIn(args[0]);
      changed = true;
    }
  });
  return changed;
}

export const SPLIT_SAMPLERS: Pass = { name: 'split-samplers', run: splitSamplers };
