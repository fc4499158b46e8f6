/**
 * Starts at zero the variables that the code may read before it has set them.
 *
 *   %hit = var;  if %c { store %hit, true };  load %hit   =>   %hit = var;  store %hit, false;  …
 *
 * SPIR-V declares all locals at the top of their function. A store to each there would make the optimizer carry every
 * one through all the constructs before its first use, so those that are first set whole are left as they are.
 */

import { Builder } from '../../ir/builder.js';
import { sharesOutputs } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Region } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import type { Type } from '../../ir/types.js';
import { startsAtZero, type Zeroing } from '../shared/unset-variables.js';

export function zeroVariables(module: Module, zeroing: Zeroing, zeroOf: (type: Type) => Inst): void {
  for (const variable of module.variables) {
    const { type, space, decorations } = variable;
    // The invocations of a patch or a mesh share their outputs, and none may clear them.
    if (space === 'output' && sharesOutputs(module.stage)) continue;
    if (decorations.referenced && startsAtZero(zeroing, type, space)) variable.initializer ??= zeroOf(type);
  }
  if (!module.mayHave(Op.var)) return;
  const b = new Builder(module);
  for (const local of readWhileUnset(module)) {
    if (!startsAtZero(zeroing, local.pointee)) continue;
    b.at(local.successor).span = local.span;
    b.store(local, zeroOf(local.pointee));
  }
}

/** Finds the locals that may be read before a store to the whole variable in the same or an enclosing region. */
function readWhileUnset(module: Module): Set<Inst> {
  const found = new Set<Inst>();
  const isSet = new Array<boolean>(module.idBound);
  for (const { body } of module.functions) findUnsetReads(body, isSet, found);
  return found;
}

/** `isSet` is by id. What a region sets does not count after it. */
function findUnsetReads(region: Region, isSet: boolean[], found: Set<Inst>): void {
  const setHere: number[] = [];
  for (let inst = region.first; inst; inst = inst.next) {
    const { args, regions } = inst;
    for (let i = 0; i < args.length; i++) {
      const arg = args[i];
      if (arg.op !== Op.var || isSet[arg.id]) continue;
      if (inst.op !== Op.store) found.add(arg);
      isSet[arg.id] = true;
      setHere.push(arg.id);
    }
    for (let i = 0; i < regions.length; i++) findUnsetReads(regions[i], isSet, found);
  }
  for (const id of setHere) isSet[id] = false;
}
