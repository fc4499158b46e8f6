/**
 * Lowers `demote` by letting the fragment run to the end and discarding it there. This is only correct if the shader
 * cannot write to memory.
 *
 *   discard[demote];  …  return   =>   demoted = true;  …  if (demoted) discard;  return
 */
import { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import { Discard, Op } from '../../ir/op.js';
import { BOOL, VOID } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';
import { onEachExit } from '../io/io-to-temporaries.js';

export function deferDemotion(module: Module): boolean {
  if (!module.mayHave(Op.discard)) return false;
  const b = new Builder(module);
  let demoted: Variable | undefined;
  walkModule(module, (inst) => {
    if (inst.op !== Op.discard || inst.imm !== Discard.demote) return;
    demoted ??= module.addVariable('demoted', 'private', BOOL);
    b.at(inst).store(demoted.pointer, b.bool(true));
    inst.remove();
  });
  if (!demoted) return false;
  const { pointer } = demoted;
  demoted.initializer = b.bool(false);
  onEachExit(module, (exit) => exit.if(exit.load(pointer), () => void exit.emit(Op.discard, VOID, [])));
  return true;
}

export const DEFER_DEMOTION: Pass = { name: 'defer-demotion', run: deferDemotion };
