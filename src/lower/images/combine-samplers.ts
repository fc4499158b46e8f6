/**
 * Makes a uniform of each pair of a texture and a sampler that the code uses together.
 *
 *   uniform texture2D day; uniform sampler smooth;        uniform sampler2D day_smooth;
 *   texture(sampler2D(day, smooth), uv)              =>   texture(day_smooth, uv)
 *
 * A texture that is fetched from without a sampler keeps its own name. A query goes through any uniform that its texture
 * has, since each uniform takes one of only 16 texture units.
 */

import { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { imageWith, type Type } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';
import { functionsTaking, inlineRequired } from '../inline-required.js';
import { comparesDepths } from './texel-units.js';

export function isSeparate(type: Type): boolean {
  if (type.kind === 'pointer') return isSeparate(type.pointee);
  return type.kind === 'sampler' || (type.kind === 'image' && (type.usage === 'texture' || type.dim === 'subpass'));
}

/** Whether the use needs a shadow sampler. The lookup decides this, since SPIR-V's types need not state it. */
export function compares(user: Inst, image: Inst): boolean {
  if (user.op === Op.sample || user.op === Op.gather) return comparesDepths(user);
  return user.op !== Op.fetch && image.op === Op.combine && image.imageType.depth;
}

export function isQuery({ op }: Inst): boolean {
  return op === Op.imageSize || op === Op.imageLayers || op === Op.imageLevels;
}

export function combineSamplers(module: Module): boolean {
  const separate = new Set(module.variables.filter(({ type }) => isSeparate(type)));
  if (separate.size === 0) return false;
  const pairs = new Map<string, Variable>();
  const taken = new Set(module.variables.filter((variable) => !separate.has(variable)).map(({ name }) => name));
  const firstPairs = new Map<Variable, Variable>();
  const b = new Builder(module);
  const combined = (user: Inst, image: Inst): Inst => {
    const handles = image.op === Op.combine ? image.args : [image];
    const [texture, sampler] = handles.map(({ args }) => args[0].variable);
    const type = imageWith(image.imageType, { usage: 'combined', depth: compares(user, image) });
    const key = `${texture.pointer.id} ${sampler?.pointer.id} ${type.depth}`;
    let pair = pairs.get(key) ?? (isQuery(user) && !sampler ? firstPairs.get(texture) : undefined);
    if (!pair) {
      const combines = { texture: texture.name, ...(sampler && { sampler: sampler.name }) };
      let name = sampler ? `${texture.name}_${sampler.name}` : texture.name;
      while (taken.has(name)) name += `_${pairs.size}`;
      taken.add(name);
      // A pair with a later element of either array must not share the first element's binding.
      const path = handles.flatMap(({ args }) => args[0].variable.decorations.path ?? []);
      pair = module.addVariable(name, 'uniform', type, { ...texture.decorations, combines, path }, texture.span);
      pair.pointer.flags = texture.pointer.flags;
      if (sampler) pair.decorations.samplerAt = { set: sampler.decorations.set, binding: sampler.decorations.binding };
      pairs.set(key, pair);
      if (!firstPairs.has(texture)) firstPairs.set(texture, pair);
    }
    return b.at(user).load(pair.pointer);
  };
  const spent: Inst[] = [];
  const queries: Inst[] = [];
  const combineOperands = (inst: Inst): void => {
    for (const [i, arg] of inst.args.entries())
      if (arg.op === Op.combine || isSeparate(arg.type)) inst.args[i] = combined(inst, arg);
  };
  walkModule(module, (inst) => {
    if (inst.op === Op.combine || isSeparate(inst.type)) spent.push(inst);
    else if (isQuery(inst)) queries.push(inst);
    else combineOperands(inst);
  });
  queries.forEach(combineOperands);
  for (const inst of spent) inst.remove();
  module.variables = module.variables.filter((variable) => !separate.has(variable));
  return true;
}

export const COMBINE_SAMPLERS: Pass = {
  name: 'combine-samplers',
  requires: inlineRequired((module) => functionsTaking(module, isSeparate)),
  run: combineSamplers,
};
