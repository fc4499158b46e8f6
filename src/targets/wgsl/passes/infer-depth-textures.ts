/**
 * Makes depth textures and comparison samplers of those that are used to compare, which Vulkan decides use by use.
 *
 *   uniform texture2D map;  uniform sampler lookup;  texture(sampler2DShadow(map, lookup), p)
 *   =>   uniform texture_depth_2d map;  uniform sampler_comparison lookup;
 */

import type { Module } from '../../../ir/module.js';
import type { Inst, Variable } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { isHandle } from '../../../ir/type-queries.js';
import { COMPARISON_SAMPLER, type ImageType, imageWith, SAMPLER } from '../../../ir/types.js';
import { walkModule } from '../../../ir/walk.js';
import { comparesDepths } from '../../../lower/images/texel-units.js';
import { functionsTaking, inlineRequired } from '../../../lower/inline-required.js';
import { retype } from '../../../lower/resources/retype.js';
import type { Pass, Reporter } from '../../../pass/pass.js';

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
    if (inst.op === Op.combine && inst.imageType.depth && inst.args[1].type === COMPARISON_SAMPLER)
      lookups.push({ inst, texture: inst.args[0], sampler: inst.args[1], compares: true });
    if ((inst.op !== Op.sample && inst.op !== Op.gather) || inst.args[0].op !== Op.combine) return;
    const [texture, sampler] = inst.args[0].args;
    lookups.push({ inst, texture, sampler, compares: comparesDepths(inst) });
  });
  return lookups;
}

/**
 * Whether the types of a lookup's texture and sampler already match its use. A plain lookup in a depth texture does not
 * match, so that it is inlined: reflection must see its sampler, which may not filter.
 */
function isSettled({ texture, sampler, compares }: Lookup): boolean {
  return texture.imageType.depth === compares && (sampler.type === COMPARISON_SAMPLER) === compares;
}

function isUnsettled(module: Module): boolean {
  const isSeparate = (variable: Variable): boolean =>
    variable.type.kind === 'sampler' && !variable.decorations.samplerOf;
  // Samplers that were split from combined images already have the right types, which saves a walk.
  const isTyped = module.rules.typedComparison && !module.isLibrary && !module.variables.some(isSeparate);
  return module.mayHave(Op.combine) && !isTyped && !findLookups(module).every(isSettled);
}

export function inferDepthTextures(module: Module, _: unknown, report: Reporter): boolean {
  return isUnsettled(module) && settleTypes(module, new Map(), report);
}

export function holdDepths(texture: Inst): void {
  retype(texture, 'uniform', imageWith(texture.pointee as ImageType, { depth: true }));
}

/** Types each texture and sampler by its lookups. `comparing` says of a sampler whether it is known to compare. */
export function settleTypes(
  module: Module,
  comparing: Map<Inst, boolean>,
  { diagnostics, targetName }: Reporter,
): boolean {
  const types = module.variables.map(({ type }) => type);
  for (const lookup of findLookups(module)) {
    const { inst, texture, sampler, compares } = lookup;
    // Only an exported function still has such parameters, and its callers rely on their types.
    if (texture.op === Op.param || sampler.op === Op.param) {
      if (isSettled(lookup)) continue;
      const message = `in ${targetName}, the type of a texture or sampler that a library is passed must say whether it compares`;
      diagnostics.fatal(inst.span, message, 'take a shadow sampler, such as a sampler2DShadow');
    }
    const [texturePointer, samplerPointer] = [texture.args[0], sampler.args[0]];
    if (comparing.get(samplerPointer) === !compares) {
      const message = `in ${targetName}, the sampler '${samplerPointer.name}' cannot both compare depths and sample colours`;
      diagnostics.error(inst.span, message, 'declare a second sampler');
    }
    comparing.set(samplerPointer, compares);
    retype(samplerPointer, 'uniform', compares ? COMPARISON_SAMPLER : SAMPLER);
    if (compares) holdDepths(texturePointer);
  }
  walkModule(module, (inst) => {
    if (inst.op === Op.load && isHandle(inst.type)) inst.type = inst.args[0].pointee;
    else if (inst.op === Op.combine) inst.type = imageWith(inst.args[0].imageType, { usage: 'combined' });
  });
  return module.variables.some(({ type }, i) => type !== types[i]);
}

export const INFER_DEPTH_TEXTURES: Pass = {
  name: 'infer-depth-textures',
  needs: ['separateSamplers'],
  requires: inlineRequired((module) => (isUnsettled(module) ? functionsTaking(module, isHandle) : [])),
  run: inferDepthTextures,
};
