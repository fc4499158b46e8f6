/** A quick guess at whether a value is still needed at some point. It may err either way, so only style may rest on it. */

import { Lists } from '../ir/lists.js';
import type { Module } from '../ir/module.js';
import { type Inst, isJump, type Region } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { resolveOperands } from '../ir/walk.js';

/** Only so many of a value's last uses are looked at, to keep the time linear. */
const USES_TRIED = 8;

/** It knows the values that have a variableId, the results and the parameters, as they were when it was made. */
export class LaterUses {
  // All by id. Positions count instructions through the module.
  /** The position of an instruction, or of the last one in it. */
  private readonly end: Int32Array;
  private readonly uses: Lists<number>;
  private position = 0;

  constructor(module: Module) {
    this.end = new Int32Array(module.idBound);
    this.uses = new Lists(module.idBound);
    for (const fn of module.functions) this.survey(fn.body);
  }

  private survey(region: Region): void {
    for (let inst = region.first; inst; inst = inst.next) {
      this.position++;
      resolveOperands(inst);
      for (let i = 0; i < inst.args.length; i++) {
        const { id, op, variableId } = inst.args[i];
        if (variableId !== 0 || op === Op.result || op === Op.param) this.uses.add(id, this.position);
      }
      for (let i = 0; i < inst.regions.length; i++) this.survey(inst.regions[i]);
      this.end[inst.id] = this.position;
    }
  }

  isUsedOnce(value: Inst): boolean {
    const last = this.uses.of(value.id);
    return last !== undefined && !last.next;
  }

  isUsedAfter(value: Inst, inst: Inst): boolean {
    let use = this.uses.of(value.id);
    for (let i = 0; i < USES_TRIED && use && use.item > this.end[inst.id]; i++, use = use.next)
      if (this.leadsTo(inst, use.item)) return true;
    return false;
  }

  /** Follows the terminator of each region outwards, and so leaves out the other arms of a branch. */
  private leadsTo(start: Inst, position: number): boolean {
    const { end } = this;
    for (let inst = start; position > end[inst.id]; ) {
      const { terminator } = inst.region;
      if (position <= end[terminator.id]) return true;
      if (!isJump(terminator)) return false;
      inst = terminator.target;
      const isInContinuing = position <= end[inst.id] && position > end[inst.regions[0].terminator.id];
      if (terminator.op === Op.continue && isInContinuing) return true;
    }
    return false;
  }
}
