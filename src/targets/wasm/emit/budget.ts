/**
 * Ends endless loops. Code takes the steps that it runs off a counter, and each trip of a loop tests that.
 *
 * The budget may run out in a short loop within the endless one. So a loop gives up the sooner, the more levels of
 * loops it holds: an inner one that ends by itself gets the steps to do so, and the one around it is blamed.
 */
import type { Inst } from '../../../ir/nodes.js';
import { Core, FUEL, i32, i64, scalarAt, ValueType } from './encoding.js';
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
  /** The address of the steps that a full budget has. */
  private readonly full: number;

  constructor(
    private readonly emitter: Emitter,
    private readonly maxSteps: number,
    /** The instructions that the host is told of by their index. */
    private readonly sites: Inst[],
    private readonly quadId: () => Word[],
  ) {
    this.overrun = emitter.statics.take(16);
    this.full = emitter.statics.take(8);
    this.grace = Math.min(Math.ceil(maxSteps / 16), 2 ** 40);
  }

  /** Resets the budget. */
  fill(): void {
    const full = [i32(0), scalarAt(Core.i64Load, this.full)];
    if (this.maxSteps < Infinity) this.emitter.code.effect([full, Core.globalSet, 0]);
  }

  /** Sets the size of the budget. `height` is the greatest depth of nested loops in the whole shader. */
  settle(height: number): void {
    const steps = this.maxSteps + height * this.grace;
    this.emitter.data.set(this.full, [steps % 2 ** 32, Math.floor(steps / 2 ** 32)]);
  }

  test(site: Inst, height: number, active: Word): void {
    const { emitter } = this;
    if (this.maxSteps === Infinity) return;
    emitter.code.unless([FUEL, i64(height * this.grace), Core.i64LtS, Core.eqz], () => {
      const report = (): void => {
        const lanes = emitter.compute(ValueType.i32, active.bitmask);
        emitter.storeVector(emitter.int(0), this.overrun, emitter.join([index, lanes, ...this.quadId()]));
        emitter.code.effect(Core.unreachable);
      };
      const index = emitter.int(this.sites.push(site));
      emitter.code.perQuad(() => emitter.code.unless(active.none, report));
      emitter.code.effect(Core.unreachable);
    });
  }
}
