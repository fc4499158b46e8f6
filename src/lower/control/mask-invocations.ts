/**
 * Makes all invocations of a workgroup reach every barrier, where the source lets some return or branch around one.
 * GLSL leaves that undefined, but GPUs run it as intended and real shaders rely on it.
 *
 *   if (id >= n) return;  A;  barrier();  B
 *   =>   if (id >= n) waiting = 1;  if (!waiting) A;  barrier();  if (!waiting) B
 *
 * The constructs around barriers are the spine. An invocation does not jump along the spine: it notes where it is
 * `waiting`, passes the barriers with the others, and wakes when they get there. An `if` on the spine runs both its
 * arms, and a loop runs until nobody is left in it. Barriers before the first divergence stay as they are.
 */

import { Builder } from '../../ir/builder.js';
import { getOrInsert } from '../../ir/collections.js';
import { after, before, endOf, extractRange, hoistRegion, insertRange, startOf } from '../../ir/cursor.js';
import type { Module } from '../../ir/module.js';
import { type Inst, isJump, isTerminator, type Region } from '../../ir/nodes.js';
import { Barrier, Op } from '../../ir/op.js';
import { isHandle } from '../../ir/type-queries.js';
import { atomicOf, U32 } from '../../ir/types.js';
import { walk } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';
import { forEachIn, isFirstInvocation } from './barriers.js';

export interface MaskOptions {
  /** The result of `findSpine`, computed in SSA form since the uniformity analysis does not follow variables. */
  readonly spine: ReadonlySet<Inst>;
}

export function maskInvocations(module: Module, { spine }: MaskOptions): boolean {
  if (spine.size > 0) new Masker(module, spine).run();
  return spine.size > 0;
}

const AWAKE = 0;
const RETURNED = 1;

function destinationOf({ op, target }: Inst): Inst | Region {
  return op === Op.exit ? target : target.regions[op === Op.repeat ? 0 : 1];
}

class Masker {
  private readonly builder: Builder;
  private readonly body: Region;
  private readonly waiting: Inst;
  /**
   * The value of `waiting` for each point that an invocation can wait at: after a construct, or at a region's start.
   */
  private readonly waitPoints = new Map<Inst | Region, number>();
  /** The `if`s that masked code was put under. */
  private readonly guards: Inst[] = [];

  constructor(
    private readonly module: Module,
    private readonly spine: ReadonlySet<Inst>,
  ) {
    this.body = module.entry.body;
    this.builder = new Builder(module, startOf(this.body));
    this.waiting = this.builder.variable(U32, 'waiting');
  }

  run(): void {
    const { builder, body } = this;
    this.region(body, this.waiting.successor);
    builder.moveTo(endOf(body)).return();
    builder.moveTo(after(this.waiting)).store(this.waiting, builder.uint(AWAKE));
    this.carryValues();
  }

  private waitPoint(destination: Inst | Region): Inst {
    const number = getOrInsert(this.waitPoints, destination, () => RETURNED + 1 + this.waitPoints.size);
    return this.builder.uint(number);
  }

  private isWaitingAt(waitPoint: Inst): Inst {
    return this.builder.op(Op.eq, this.builder.load(this.waiting), waitPoint);
  }

  private wake(destination: Inst | Region): void {
    const { builder } = this;
    builder.if(
      this.isWaitingAt(this.waitPoint(destination)),
      () => void builder.store(this.waiting, builder.uint(AWAKE)),
    );
  }

  /** Masks a region of the spine from `first` on, and leaves it without a terminator. */
  private region(region: Region, first: Inst): void {
    for (let start: Inst | null = first; start; ) {
      let end: Inst | null = start;
      while (end && !this.spine.has(end)) end = end.next;
      const next: Inst | null = end?.next ?? null;
      const guard = this.guard(extractRange(before(start), { region, next: end }), region, end);
      if (end) this.link(end, guard);
      start = next;
    }
  }

  /** Puts barrier-free code under an `if` that only awake invocations enter, and returns the arm of that `if`. */
  private guard(code: Region, region: Region, next: Inst | null): Region {
    const { builder } = this;
    builder.moveTo({ region, next });
    const guard = builder.if(this.isWaitingAt(builder.uint(AWAKE)));
    const [arm] = guard.regions;
    if (code.last && isTerminator(code.last)) arm.terminator.remove();
    insertRange(code, startOf(arm));
    walk(arm, (inst) => {
      if (inst.op !== Op.return && !(isJump(inst) && this.spine.has(inst.target))) return;
      builder
        .at(inst)
        .store(this.waiting, inst.op === Op.return ? builder.uint(RETURNED) : this.waitPoint(destinationOf(inst)));
      builder.exit(guard);
      inst.remove();
    });
    this.guards.push(guard);
    return arm;
  }

  /** Rewrites one instruction of the spine. `guarded` is the arm that holds the code just before it. */
  private link(link: Inst, guarded: Region): void {
    const { builder } = this;
    if (link.regions.length === 0) return;
    if (link.op === Op.if || link.op === Op.switch) {
      builder.at(guarded.terminator).store(this.waiting, this.chosenArm(link));
    }
    for (const region of link.regions) this.region(region, region.head);
    if (link.op === Op.loop) this.loop(link);
    else {
      for (const region of link.regions) {
        if (link.op !== Op.block) {
          builder.at(link);
          this.wake(region);
        }
        hoistRegion(region);
      }
    }
    builder.moveTo(after(link));
    this.wake(link);
    if (link.op !== Op.loop) link.remove();
  }

  private chosenArm(branch: Inst): Inst {
    const { builder } = this;
    const [selector] = branch.args;
    const waitPoints = branch.regions.map((region) => this.waitPoint(region));
    if (branch.op === Op.if) return builder.op(Op.select, selector, waitPoints[0], waitPoints[1]);
    let chosen = waitPoints[branch.cases.findIndex((labels) => labels.includes('default'))];
    for (const [i, labels] of branch.cases.entries()) {
      for (const label of labels) {
        if (label === 'default') continue;
        const matches = builder.op(Op.eq, selector, builder.number(selector.type, label));
        chosen = builder.op(Op.select, matches, waitPoints[i], chosen);
      }
    }
    return chosen;
  }

  /** Makes a loop on the spine repeat for the whole workgroup while any invocation is still in it. */
  private loop(loop: Inst): void {
    const { builder, module } = this;
    const [body, continuing] = loop.regions;
    builder.moveTo(endOf(body));
    this.wake(continuing);
    insertRange(continuing, endOf(body));
    this.wake(body);
    const votes = module.addVariable('staying', 'workgroup', atomicOf(U32), {}, loop.span).pointer;
    const verdict = module.addVariable('anyone_staying', 'workgroup', U32, {}, loop.span).pointer;
    builder.if(this.isWaitingAt(builder.uint(AWAKE)), () => void builder.op(Op.atomicStore, votes, builder.uint(1)));
    builder.opWith(Op.barrier, Barrier.waitWorkgroup | Barrier.workgroupMemory, []);
    builder.if(
      isFirstInvocation(builder),
      () => void builder.store(verdict, builder.op(Op.atomicExchange, votes, builder.uint(0))),
    );
    builder.if(builder.op(Op.eq, builder.op(Op.uniformLoad, verdict), builder.uint(0)), () => builder.exit(loop));
    builder.continue(loop);
    builder.moveTo(endOf(continuing)).jump(Op.repeat, loop, []);
  }

  /**
   * Repairs the uses of values that are now defined under a different guard. A value passes through a variable, and a
   * pointer or handle is recomputed.
   */
  private carryValues(): void {
    const { builder } = this;
    const arms = new Set(this.guards.map((guard) => guard.regions[0]));
    const open = new Set<Region>();
    const carriers = new Map<Inst, Inst>();
    const reach = (value: Inst, user: Inst): Inst => {
      if (!value.parent || !arms.has(value.parent) || open.has(value.parent)) return value;
      if (value.type.kind === 'pointer' || isHandle(value.type)) {
        const args = value.args.map((arg) => reach(arg, user));
        return builder.at(user).emit(value.op, value.type, args, value.imm, value.payload);
      }
      const held = getOrInsert(carriers, value, () => {
        const carrier = builder.moveTo(after(this.waiting)).variable(value.type, value.name);
        builder.moveTo(after(value.op === Op.result ? value.target : value)).store(carrier, value);
        return carrier;
      });
      return builder.at(user).load(held);
    };
    for (const arm of arms) {
      forEachIn(arm, (inst) => {
        if (inst.op === Op.var) insertRange(extractRange(before(inst), after(inst)), after(this.waiting));
      });
    }
    const visit = (region: Region): void => {
      open.add(region);
      for (let inst = region.first; inst; inst = inst.next) {
        const user = inst;
        user.args = user.args.map((arg) => reach(arg, user));
        for (const nested of user.regions) visit(nested);
      }
      open.delete(region);
    };
    visit(this.body);
  }
}

export const MASK_INVOCATIONS: Pass<MaskOptions> = {
  name: 'mask-invocations',
  needs: ['barriersInEntryPoint', 'noMergedValues'],
  run: maskInvocations,
};
