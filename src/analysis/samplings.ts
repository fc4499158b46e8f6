/** Which textures are used together with which samplers. Both are followed through the parameters of functions. */
import { mustGet } from '../ir/collections.js';
import type { Module } from '../ir/module.js';
import type { Func, Inst } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { hasTrait } from '../ir/opcodes/table.js';
import { Trait } from '../ir/opcodes/traits.js';
import { calleesFirst, walk } from '../ir/walk.js';

/** A texture and a sampler, each of which is a global or a parameter of the function. */
export type Sampling = readonly [texture: Inst, sampler: Inst];

const originOf = (handle: Inst): Inst => (handle.op === Op.load ? handle.args[0] : handle);

/** Returns the distinct pairs that each function and its callees use. */
export function findSamplings({ roots }: Module): Map<Func, Sampling[]> {
  const found = new Map<Func, Sampling[]>();
  for (const fn of calleesFirst(roots)) {
    const pairs = new Map<string, Sampling>();
    const note = (texture: Inst, sampler: Inst): void =>
      void pairs.set(`${texture.id} ${sampler.id}`, [texture, sampler]);
    walk(fn.body, (inst) => {
      const { op, args } = inst;
      if (hasTrait(op, Trait.image) && args[0].op === Op.combine)
        note(originOf(args[0].args[0]), originOf(args[0].args[1]));
      if (op !== Op.call) return;
      const passed = (origin: Inst): Inst =>
        origin.op === Op.param ? originOf(args[inst.callee.params.indexOf(origin)]) : origin;
      for (const [texture, sampler] of mustGet(found, inst.callee)) note(passed(texture), passed(sampler));
    });
    found.set(fn, [...pairs.values()]);
  }
  return found;
}
