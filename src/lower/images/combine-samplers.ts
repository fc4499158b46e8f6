/**
 * Makes a uniform of each pair of a texture and a sampler that the code uses together.
 *
 *   uniform texture2D day; uniform sampler smooth;        uniform sampler2D day_smooth;
 *   texture(sampler2D(day, smooth), uv)              =>   texture(day_smooth, uv)
 *
 * A texture that is fetched from or queried without a sampler keeps its own name.
 */

import { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { imageOf, type Type } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';
import { functionsTaking, inlineRequired } from '../inline-required.js';
import { comparesDepths } from './texel-units.js';

function isSeparate(type: Type): boolean {
  if (type.kind === 'pointer') return isSeparate(type.pointee);
  return type.kind === 'sampler' || (type.kind === 'image' && (type.usage === 'texture' || type.dim === 'subpass'));
}

/** Whether the use needs a shadow sampler. The lookup decides this, since SPIR-V's types need not state it. */
function compares(user: Inst, image: Inst): boolean {
  if (user.op === Op.sample || user.op === Op.gather) return comparesDepths(user);
  return user.op !== Op.fetch && image.op === Op.combine && image.imageType.depth;
}

export function combineSamplers(module: Module): boolean {
  const separate = new Set(module.variables.filter(({ type }) => isSeparate(type)));
  if (separate.size === 0) return false;
  const pairs = new Map<string, Variable>();
  const taken = new Set(module.variables.filter((variable) => !separate.has(variable)).map(({ name }) => name));
  const b = new Builder(module);
  const combined = (user: Inst, image: Inst): Inst => {
    const handles = image.op === Op.combine ? image.args : [image];
    const [texture, sampler] = handles.map(({ args }) => args[0].variable);
    const type = imageOf({ ...image.imageType, usage: 'combined', depth: compares(user, image) });
    const key = `${texture.pointer.id} ${sampler?.pointer.id} ${type.depth}`;
    let pair = pairs.get(key);
    if (!pair) {
      const combines = { texture: texture.name, ...(sampler && { sampler: sampler.name }) };
      let name = sampler ? `${texture.name}_${sampler.name}` : texture.name;
      while (taken.has(name)) name += `_${pairs.size}`;
      taken.add(name);
      // A pair with a later element of either array must not share the first element's binding.
      const path = handles.flatMap(({ args }) => args[0].variable.decorations.path ?? []);
      pair = module.addVariable(name, 'uniform', type, { ...texture.decorations, combines, path }, texture.span);
      pair.pointer.flags = texture.pointer.flags;
      pairs.set(key, pair);
    }
    return b.at(user).load(pair.pointer);
  };
  const spent: Inst[] = [];
  walkModule(module, (inst) => {
    const { op, type, args } = inst;
    if (op === Op.combine || isSeparate(type)) spent.push(inst);
    else
      for (const [i, arg] of args.entries())
        if (arg.op === Op.combine || isSeparate(arg.type)) args[i] = combined(inst, arg);
  });
  for (const inst of spent) inst.remove();
  module.variables = module.variables.filter((variable) => !separate.has(variable));
  return true;
}

export const COMBINE_SAMPLERS: Pass = {
  name: 'combine-samplers',
  requires: inlineRequired((module) => functionsTaking(module, isSeparate)),
  run: combineSamplers,
};
