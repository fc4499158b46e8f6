/**
 * Adds an exit to loops that may rely on a `discard` to terminate, for targets on which a discarded fragment keeps
 * running as a helper invocation. These are the loops that contain a `discard` or may run after one.
 *
 *   if %c { discard };  loop { … }   =>   if %c { discard;  discarded = true };  loop { if discarded { exit } … }
 *
 * A counted loop ends anyway, and is left alone. So is a loop after `demote`, which is meant to keep running.
 */
import { walkAfter } from '../../analysis/runs-after.js';
import { Builder } from '../../ir/builder.js';
import { after, startOf } from '../../ir/cursor.js';
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { Discard, Op } from '../../ir/op.js';
import { hasTrait } from '../../ir/opcodes/table.js';
import { Trait } from '../../ir/opcodes/traits.js';
import { BOOL } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';

const isDiscard = ({ op, imm }: Inst): boolean => op === Op.discard && imm !== Discard.demote;

export function leaveLoopsAfterDiscard(module: Module): boolean {
  if (!module.mayHave(Op.discard) || !module.mayHave(Op.loop)) return false;
  const loops: Inst[] = [];
  walkAfter(module, isDiscard, (inst, holdsDiscard) => {
    if (inst.op === Op.loop && !isCounted(inst, holdsDiscard)) loops.push(inst);
  });
  if (loops.length === 0) return false;

  const builder = new Builder(module);
  const flag = module.addVariable('discarded', 'private', BOOL);
  flag.initializer = builder.bool(false);
  walkModule(module, (inst) => {
    if (isDiscard(inst)) builder.moveTo(after(inst)).store(flag.pointer, builder.bool(true));
  });
  for (const loop of loops) {
    const nothing = loop.results.map((result) => module.undef(result.type));
    builder.moveTo(startOf(loop.regions[0])).if(builder.load(flag.pointer), () => builder.exit(loop, nothing));
  }
  return true;
}

const isOrdering = (op: Op): boolean => hasTrait(op, Trait.comparison) && op !== Op.eq && op !== Op.ne;

/**
 * Whether the loop exits on comparing a parameter that changes by a constant step. If the loop contains a `discard`,
 * that may be its real bound, so `needsConstant` then requires the compared bound to be a constant.
 */
function isCounted(loop: Inst, needsConstant: boolean): boolean {
  const [body, { terminator: repeat }] = loop.regions;
  for (let test = body.first; test; test = test.next) {
    if (test.op !== Op.if || !isOrdering(test.args[0].op)) continue;
    const [counter, bound] = test.args[0].args;
    const step = repeat.op === Op.repeat ? repeat.args[body.params.indexOf(counter)] : undefined;
    const steps =
      (step?.op === Op.add || step?.op === Op.sub) && step.args[0] === counter && step.args[1].op === Op.constant;
    const exits = test.regions.some(({ terminator }) => terminator.op === Op.exit && terminator.target === loop);
    if (steps && exits && (!needsConstant || bound.op === Op.constant)) return true;
  }
  return false;
}

export const LEAVE_LOOPS_AFTER_DISCARD: Pass = { name: 'leave-loops-after-discard', run: leaveLoopsAfterDiscard };
