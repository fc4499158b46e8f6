/**
 * Makes depth textures and comparison samplers of those that are used to compare, which Vulkan decides use by use.
 *
 *   uniform texture2D map; uniform sampler lookup;        uniform texture_depth_2d map; uniform sampler_comparison lookup;
 *   texture(sampler2DShadow(map, lookup), p)         =>   the same
 */
import { imageOperands } from '../../ir/image-operands.js';
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { COMPARISON_SAMPLER, F32, type ImageType, imageOf, isHandle, SAMPLER } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { Context } from '../../target/context.js';
import { inlineTaking, retype } from './retype.js';

interface Lookup {
  readonly inst: Inst;
  readonly texture: Inst;
  readonly sampler: Inst;
  readonly compares: boolean;
}

function findLookups(module: Module): Lookup[] {
  const lookups: Lookup[] = [];
  walkModule(module, (inst) => {
    // A shadow sampler that is only asked its size will still be given a depth texture.
    if (inst.op === Op.combine && (inst.type as ImageType).depth && inst.args[1].type === COMPARISON_SAMPLER)
      lookups.push({ inst, texture: inst.args[0], sampler: inst.args[1], compares: true });
    if ((inst.op !== Op.sample && inst.op !== Op.gather) || inst.args[0].op !== Op.combine) return;
    const [texture, sampler] = inst.args[0].args;
    lookups.push({
      inst,
      texture,
      sampler,
      compares: inst.type === F32 || (inst.op === Op.gather && imageOperands(inst).compare !== undefined),
    });
  });
  return lookups;
}

/** A depth texture's other lookups must show their samplers too, since those may not filter. */
function isSettled({ texture, sampler, compares }: Lookup): boolean {
  return (texture.type as ImageType).depth === compares && (sampler.type === COMPARISON_SAMPLER) === compares;
}

export function typeComparisons(module: Module, context: Context): void {
  const { diagnostics, targetName } = context;
  if (!module.variables.some(({ type }) => type.kind === 'sampler') || findLookups(module).every(isSettled)) return;
  inlineTaking(module, context, isHandle);
  const comparing = new Map<Inst, boolean>();
  for (const { inst, texture, sampler, compares } of findLookups(module)) {
    const [texturePointer, samplerPointer] = [texture.args[0], sampler.args[0]];
    if (comparing.get(samplerPointer) === !compares) {
      const message = `in ${targetName}, the sampler '${samplerPointer.name}' cannot both compare depths and sample colours`;
      diagnostics.error(inst.span, message, 'declare a second sampler');
    }
    comparing.set(samplerPointer, compares);
    retype(samplerPointer, 'uniform', compares ? COMPARISON_SAMPLER : SAMPLER);
    if (compares) retype(texturePointer, 'uniform', imageOf({ ...(texture.type as ImageType), depth: true }));
  }
  walkModule(module, (inst) => {
    if (inst.op === Op.load && isHandle(inst.type)) inst.type = inst.args[0].pointee;
    else if (inst.op === Op.combine) inst.type = imageOf({ ...(inst.args[0].type as ImageType), usage: 'combined' });
  });
}
