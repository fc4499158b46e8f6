/**
 * Lowers `demote` by letting the fragment run to the end and discarding it there. This is only correct if the shader
 * cannot write to memory.
 *
 *   discard[demote];  …  return   =>   demoted = true;  …  if (demoted) discard;  return
 *
 * If nothing later needs the neighbouring fragments, it is a plain `discard`, which saves running the rest. In a
 * library, the end is that of the exported function.
 */
import { effectsOf, functionsReaching } from '../../analysis/effects.js';
import { walkAfter } from '../../analysis/runs-after.js';
import { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Discard, Op } from '../../ir/op.js';
import { Effect } from '../../ir/opcodes/info.js';
import { BOOL, VOID } from '../../ir/types.js';
import { findIn, walkModule } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';
import { inlineRequired } from '../inline-required.js';

const demotes = ({ op, imm }: Inst): boolean => op === Op.discard && imm === Discard.demote;

export function deferDemotion(module: Module): boolean {
  if (!module.mayHave(Op.discard)) return false;
  let needsHelpers = false;
  walkAfter(module, demotes, (inst) => {
    needsHelpers ||= (effectsOf(inst) & Effect.convergent) !== 0;
  });
  const b = new Builder(module);
  let demoted: Variable | undefined;
  let changed = false;
  walkModule(module, (inst) => {
    if (!demotes(inst)) return;
    changed = true;
    inst.imm = Discard.any;
    if (!needsHelpers) return;
    demoted ??= module.addVariable('demoted', 'private', BOOL);
    b.at(inst).store(demoted.pointer, b.bool(true));
    inst.remove();
  });
  if (!demoted) return changed;
  const { pointer } = demoted;
  demoted.initializer = b.bool(false);
  const ends = module.isLibrary ? functionsReaching(module, ({ args }) => args[0] === pointer) : [module.entry];
  for (const { body } of ends)
    for (const end of findIn(body, Op.return)) b.at(end).if(b.load(pointer), () => void b.emit(Op.discard, VOID, []));
  return true;
}

export const DEFER_DEMOTION: Pass = {
  name: 'defer-demotion',
  // An export must not discard at its end when another has called it, and still has derivatives to take.
  requires: inlineRequired((module) => (module.isLibrary ? functionsReaching(module, demotes) : [])),
  run: deferDemotion,
};
