/** What the code of each function mentions, with its callees: globals, overrides, and textures paired with samplers. */
import { mustGet } from '../ir/collections.js';
import type { Module } from '../ir/module.js';
import type { Func, Inst, Region } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { isImageOperation } from '../ir/opcodes/table.js';
import { calleesFirst } from '../ir/walk.js';

const originOf = (handle: Inst): Inst => (handle.op === Op.load ? handle.args[0] : handle);

export class Mentions {
  /** The pointers of globals, and the values of overrides. */
  readonly values = new Set<Inst>();
  /** Each texture and each sampler is a global, or a parameter of the function. */
  private readonly samplings = new Map<string, readonly [texture: Inst, sampler: Inst]>();
  readonly calls: Inst[] = [];

  constructor({ body }: Func) {
    this.survey(body);
  }

  pairs(texture: Inst, sampler: Inst): boolean {
    return this.samplings.has(`${texture.id} ${sampler.id}`);
  }

  addCallee({ args, callee }: Inst, its: Mentions): void {
    const passed = (origin: Inst): Inst =>
      origin.op === Op.param ? originOf(args[callee.params.indexOf(origin)]) : origin;
    for (const value of its.values) this.values.add(value);
    for (const [texture, sampler] of its.samplings.values()) this.pair(passed(texture), passed(sampler));
  }

  private pair(texture: Inst, sampler: Inst): void {
    this.samplings.set(`${texture.id} ${sampler.id}`, [texture, sampler]);
  }

  private survey(region: Region): void {
    for (let inst = region.first; inst; inst = inst.next) {
      const { op, args, regions } = inst;
      for (let i = 0; i < args.length; i++)
        if (args[i].op === Op.global || args[i].op === Op.override) this.values.add(args[i]);
      if (op === Op.call) this.calls.push(inst);
      else if (isImageOperation(op) && args[0].op === Op.combine)
        this.pair(originOf(args[0].args[0]), originOf(args[0].args[1]));
      for (let i = 0; i < regions.length; i++) this.survey(regions[i]);
    }
  }
}

export function findMentions({ functions, roots }: Module): Map<Func, Mentions> {
  const found = new Map(functions.map((fn) => [fn, new Mentions(fn)]));
  for (const fn of calleesFirst(roots, (caller) => mustGet(found, caller).calls)) {
    const own = mustGet(found, fn);
    for (const call of own.calls) own.addCallee(call, mustGet(found, call.callee));
  }
  return found;
}
