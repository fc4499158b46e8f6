/**
 * Makes a uniform of each pair of a texture and a sampler that the code uses together.
 *
 *   uniform texture2D day; uniform sampler smooth;        uniform sampler2D day_smooth;
 *   texture(sampler2D(day, smooth), uv)              =>   texture(day_smooth, uv)
 *
 * A texture that is fetched from or measured with no sampler keeps its own name.
 */
import { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isImageOperation } from '../../ir/opcodes/table.js';
import { type ImageType, imageOf, type Type } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { Context } from '../../target/context.js';
import { inlineTaking } from './retype.js';

function isSeparate(type: Type): boolean {
  if (type.kind === 'pointer') return isSeparate(type.pointee);
  return type.kind === 'sampler' || (type.kind === 'image' && (type.usage === 'texture' || type.dim === 'subpass'));
}

export function combineSamplers(module: Module, context: Context): void {
  const separate = new Set(module.variables.filter(({ type }) => isSeparate(type)));
  if (separate.size === 0) return;
  inlineTaking(module, context, isSeparate);
  const pairs = new Map<string, Variable>();
  const taken = new Set(module.variables.filter((variable) => !separate.has(variable)).map(({ name }) => name));
  const b = new Builder(module);
  const combined = (user: Inst, type: ImageType, ...handles: Inst[]): Inst => {
    const [texture, sampler] = handles.map(({ args }) => args[0].variable);
    const key = `${texture.pointer.id} ${sampler?.pointer.id} ${type.depth}`;
    let pair = pairs.get(key);
    if (!pair) {
      const combines = { texture: texture.name, ...(sampler && { sampler: sampler.name }) };
      let name = sampler ? `${texture.name}_${sampler.name}` : texture.name;
      while (taken.has(name)) name += `_${pairs.size}`;
      taken.add(name);
      pair = module.addVariable(name, 'uniform', type, { ...texture.decorations, combines }, texture.span);
      pair.pointer.flags = texture.pointer.flags;
      pairs.set(key, pair);
    }
    return b.at(user).load(pair.pointer);
  };
  const loads: Inst[] = [];
  walkModule(module, (inst) => {
    const { op, type, args } = inst;
    if (op === Op.load && isSeparate(type)) loads.push(inst);
    else if (op === Op.combine) inst.replaceWith(combined(inst, type as ImageType, ...args));
    else if (isImageOperation(op) && isSeparate(args[0].type))
      args[0] = combined(inst, imageOf({ ...(args[0].type as ImageType), usage: 'combined', depth: false }), args[0]);
  });
  for (const load of loads) load.remove();
  module.variables = module.variables.filter((variable) => !separate.has(variable));
}
