/** An approximate liveness analysis. It may be wrong either way, so only the style of the output may depend on it. */

import { Lists } from '../ir/lists.js';
import type { Module } from '../ir/module.js';
import { type Inst, isJump, type Region } from '../ir/nodes.js';
import { Op } from '../ir/op.js';

/** How many of a value's last uses are examined. The limit keeps the analysis linear. */
const USES_TRIED = 8;

/** Records the uses of results, parameters and values with a `variableId`, as they are when it is constructed. */
export class LaterUses {
  // Both tables are indexed by id. A position numbers the instructions of the module in order.
  /** The position of an instruction or, for a construct, of the last instruction inside it. */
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

  /**
   * Whether control can flow from `start` to `position`. Following terminators outwards skips a branch's other arms.
   */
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
