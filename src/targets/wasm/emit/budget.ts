/**
 * Ends endless loops. Code takes the steps that it runs off a counter, and each trip of a loop tests that.
 *
 * The budget may run out in a short loop within the endless one. So a loop gives up the sooner, the more levels of
 * loops it holds: an inner one that ends by itself gets the steps to do so, and the one around it is blamed.
 */
import type { Inst } from '../../../ir/nodes.js';
import { Core, FUEL, i64, ValueType } from './encoding.js';
import type { Emitter, Word } from './word.js';

/** The words of the record that a thread writes when its budget runs out. */
export enum Overrun {
  /** The index in `sites` of the loop or call, counted from 1. */
  site,
  lanes,
  quadId,
}

export class Budget {
  readonly overrun: number;
  private readonly grace: number;

  constructor(
    private readonly emitter: Emitter,
    private readonly maxSteps: number,
    /** The instructions that the host is told of by their index. */
    private readonly sites: Inst[],
    private readonly quadId: () => Word[],
  ) {
    this.overrun = emitter.statics.take(16);
    this.grace = Math.min(Math.ceil(maxSteps / 16), 2 ** 40);
  }

  /** Resets the budget. `height` is the greatest depth of nested loops in the whole shader. */
  fill(height: number): void {
    if (this.maxSteps < Infinity)
      this.emitter.code.effect([i64(this.maxSteps + height * this.grace), Core.globalSet, 0]);
  }

  test(site: Inst, height: number, active: Word): void {
    const { emitter } = this;
    if (this.maxSteps === Infinity) return;
    emitter.code.unless([FUEL, i64(height * this.grace), Core.i64LtS, Core.eqz], () => {
      const lanes = emitter.compute(ValueType.i32, active.bitmask);
      const record = emitter.join([emitter.int(this.sites.push(site)), lanes, ...this.quadId()]);
      emitter.storeVector(emitter.int(0), this.overrun, record);
      emitter.code.effect(Core.unreachable);
    });
  }
}
