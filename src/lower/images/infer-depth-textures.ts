/**
 * Makes depth textures and comparison samplers of those that are used to compare, which Vulkan decides use by use.
 *
 *   uniform texture2D map; uniform sampler lookup;        uniform texture_depth_2d map; uniform sampler_comparison lookup;
 *   texture(sampler2DShadow(map, lookup), p)         =>   the same
 */

import { bindingKey, pairedImageName } from '../../interface/resources.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { COMPARISON_SAMPLER, type ImageType, imageOf, isHandle, SAMPLER } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { ProgramPass } from '../../pass/pass.js';
import type { Context } from '../../target/context.js';
import { inlineTaking, retype } from '../resources/retype.js';
import { comparesDepths } from './texel-units.js';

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
    lookups.push({ inst, texture, sampler, compares: comparesDepths(inst) });
  });
  return lookups;
}

/** A depth texture's other lookups must show their samplers too, since those may not filter. */
function isSettled({ texture, sampler, compares }: Lookup): boolean {
  return (texture.type as ImageType).depth === compares && (sampler.type === COMPARISON_SAMPLER) === compares;
}

/** The walk is needless where all samplers come from combined images whose types say whether they compare. */
function mayBeUnsettled(module: Module): boolean {
  const isSeparate = (variable: Variable): boolean => variable.type.kind === 'sampler' && !pairedImageName(variable);
  return module.mayHave(Op.combine) && (!module.rules.typedComparison || module.variables.some(isSeparate));
}

export function typeComparisons(modules: readonly Module[], context: Context): void {
  for (const module of modules)
    if (mayBeUnsettled(module) && !findLookups(module).every(isSettled)) settle(module, context);
  if (modules.length > 1) shareDepth(modules, context);
}

const forDepths = ({ type }: Variable): boolean => type === COMPARISON_SAMPLER || (type.kind === 'image' && type.depth);
const identity = ({ name, decorations }: Variable): string => `${name} ${bindingKey(decorations)}`;

/** What two stages share has one entry in the layout, so it is for depths in both if either compares. */
function shareDepth(modules: readonly Module[], context: Context): void {
  const shared = new Set(modules.flatMap(({ variables }) => variables.filter(forDepths).map(identity)));
  for (const module of modules) {
    const others = module.variables.filter(
      (variable) => isHandle(variable.type) && !forDepths(variable) && shared.has(identity(variable)),
    );
    if (others.length === 0) continue;
    for (const { pointer, type } of others) if (type.kind === 'image') holdDepths(pointer);
    settle(module, context, new Map(others.map(({ pointer }) => [pointer, true])));
  }
}

function holdDepths(texture: Inst): void {
  retype(texture, 'uniform', imageOf({ ...(texture.pointee as ImageType), depth: true }));
}

/** `comparing` says of each sampler whether it is known to compare. */
function settle(module: Module, context: Context, comparing = new Map<Inst, boolean>()): void {
  const { diagnostics, targetName } = context;
  inlineTaking(module, context, isHandle);
  for (const { inst, texture, sampler, compares } of findLookups(module)) {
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
    else if (inst.op === Op.combine) inst.type = imageOf({ ...(inst.args[0].type as ImageType), usage: 'combined' });
  });
}

export const INFER_DEPTH_TEXTURES: ProgramPass<Context> = {
  name: 'infer-depth-textures',
  runOnProgram: typeComparisons,
};
