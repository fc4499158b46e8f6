/**
 * Ends the loops that a `discard` was meant to end, on targets where a discarded fragment runs on as a helper.
 *
 *   loop { if %c { discard } … }   =>   loop { if discarded { exit };  if %c { discard;  discarded = true } … }
 *
 * A loop that counts to a bound ends anyway, and is left alone.
 */
import { functionsReaching } from '../analysis/effects.js';
import { Builder } from '../ir/builder.js';
import { after, startOf } from '../ir/cursor.js';
import type { Module } from '../ir/module.js';
import type { Inst } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { BOOL } from '../ir/types.js';
import { someInst, walk } from '../ir/walk.js';

export function leaveLoopsAfterDiscard(module: Module): void {
  if (module.mayHave(Op.discard) && module.mayHave(Op.loop)) addExits(module);
}

function addExits(module: Module): void {
  const discarding = functionsReaching(module, (inst) => inst.op === Op.discard);
  const discards = (inst: Inst): boolean =>
    inst.op === Op.discard || (inst.op === Op.call && discarding.has(inst.callee));
  const loops: Inst[] = [];
  const sites: Inst[] = [];
  for (const fn of discarding) {
    walk(fn.body, (inst) => {
      if (inst.op === Op.discard) sites.push(inst);
      if (inst.op === Op.loop && !isCounted(inst) && inst.regions.some((region) => someInst(region, discards)))
        loops.push(inst);
    });
  }
  if (loops.length === 0) return;

  const builder = new Builder(module);
  const flag = module.addVariable('discarded', 'private', BOOL);
  flag.initializer = builder.bool(false);
  for (const site of sites) builder.moveTo(after(site)).store(flag.pointer, builder.bool(true));
  for (const loop of loops) {
    const nothing = loop.results.map((result) => module.undef(result.type));
    builder.moveTo(startOf(loop.regions[0])).if(builder.load(flag.pointer), () => builder.exit(loop, nothing));
  }
}

/** Whether the loop starts by comparing a parameter, which changes by a constant, with a constant. */
function isCounted(loop: Inst): boolean {
  const [body, { terminator: repeat }] = loop.regions;
  const comparison = body.first as Inst;
  const test = comparison.next;
  if (comparison.op < Op.lt || comparison.op > Op.ge || test?.op !== Op.if || test.args[0] !== comparison) return false;
  const [counter, bound] = comparison.args;
  const step = repeat.op === Op.repeat ? repeat.args[body.params.indexOf(counter)] : undefined;
  const steps =
    (step?.op === Op.add || step?.op === Op.sub) && step.args[0] === counter && step.args[1].op === Op.constant;
  const exits = test.regions.some(({ terminator }) => terminator.op === Op.exit && terminator.target === loop);
  return steps && exits && bound.op === Op.constant;
}
