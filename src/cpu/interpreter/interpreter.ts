/**
 * Runs a group of invocations in lock step, one instruction at a time over the lanes that are active.
 *
 * A construct splits its lanes among its regions and runs those one after another. A jump parks its lanes at the
 * construct that it names, and when nothing in a construct is left to run, the lanes parked there go on together. So
 * lanes meet again as early as they can, which is what barriers, derivatives and subgroups need. Calls and constructs
 * are kept on a stack of frames, not on JavaScript's, since a chain of calls may be as long as the shader.
 */
import { type Func, type Inst, type Region, receiversOf } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { hasTrait } from '../../ir/opcodes/table.js';
import { Trait } from '../../ir/opcodes/traits.js';
import type { Value } from '../../ir/values.js';
import { DISCARDED } from '../engine.js';
import type { Group, Lanes, Step } from './group.js';
import { prepareOperation } from './operations.js';

const DEFAULT_MAX_STEPS = 100_000_000;

/**
 * A discarded lane continues as a helper invocation, and may be in a loop that only the `discard` would have ended.
 * Loops in which only discarded lanes are left get this many iterations in all.
 */
const HELPER_TRIPS = 1024;

/** A set of lanes, and the instruction at which they will resume. */
interface Strand {
  readonly from: Inst;
  readonly lanes: Lanes;
}

/** A construct or call that is under way. */
interface Frame {
  /** The construct or the call. It is null for the outermost function. */
  readonly owner: Inst | null;
  /** The stack of strands that are ready to run. */
  readonly ready: Strand[];
  /** The lanes that wait to run the continuing region. */
  continuing: Lanes;
  /** The lanes that wait to go on after the owner. */
  done: Lanes;
  trips: number;
}

function union(a: Lanes, b: Lanes): Lanes {
  return a.length === 0 ? b : a.concat(b).sort((x, y) => x - y);
}

export class Interpreter {
  private readonly steps: (Step | undefined)[];
  private frames: Frame[] = [];
  private returned: Value[] = [];
  private stepsLeft = 0;
  private helperTripsLeft = 0;

  /** `watch` may put checks around any step. */
  constructor(
    readonly group: Group,
    private readonly watch: (inst: Inst, step: Step) => Step = (_, step) => step,
  ) {
    this.steps = new Array(group.module.idBound);
  }

  /** Runs a function whose parameters are set, and gives what it returns, by lane. */
  run(fn: Func, lanes: Lanes): Value[] {
    this.stepsLeft = this.group.options.maxSteps ?? DEFAULT_MAX_STEPS;
    this.helperTripsLeft = HELPER_TRIPS;
    this.frames = [];
    this.returned = [];
    this.enter(null, [fn.body], [lanes]);
    for (let strand = this.nextStrand(); strand; strand = this.nextStrand()) {
      for (let inst = strand.from; ; inst = inst.successor) {
        this.stepsLeft -= strand.lanes.length;
        (this.steps[inst.id] ?? this.prepare(inst))(strand.lanes);
        if (transfersControl(inst)) break;
      }
    }
    return this.returned;
  }

  /** The number of calls that are under way. */
  get depth(): number {
    return this.frames.filter(({ owner }) => owner?.op === Op.call).length;
  }

  private nextStrand(): Strand | undefined {
    const { frames } = this;
    while (frames.length > 0) {
      const frame = frames[frames.length - 1];
      const { owner, ready, continuing, done } = frame;
      if (ready.length > 0) return ready.pop();
      if (owner && continuing.length > 0) {
        frame.continuing = [];
        return { from: owner.regions[1].head, lanes: continuing };
      }
      frames.pop();
      if (owner && done.length > 0) return { from: owner.successor, lanes: done };
    }
    return undefined;
  }

  /** Starts each region with its lanes. */
  private enter(owner: Inst | null, regions: readonly Region[], lanes: readonly (Lanes | undefined)[]): void {
    const ready: Strand[] = [];
    for (let i = lanes.length - 1; i >= 0; i--) {
      const entering = lanes[i];
      if (entering?.length) ready.push({ from: regions[i].head, lanes: entering });
    }
    this.frames.push({ owner, ready, continuing: [], done: [], trips: 0 });
  }

  private prepare(inst: Inst): Step {
    const step = this.watch(inst, transfersControl(inst) ? this.control(inst) : prepareOperation(this.group, inst));
    this.steps[inst.id] = step;
    return step;
  }

  private control(inst: Inst): Step {
    switch (inst.op) {
      case Op.if:
        return this.branch(inst, (truth) => (truth ? 0 : 1));
      case Op.switch: {
        const regionOf = new Map<unknown, number>(inst.cases.flatMap((labels, i) => labels.map((label) => [label, i])));
        return this.branch(inst, (selector) => regionOf.get(selector) ?? (regionOf.get('default') as number));
      }
      case Op.block:
      case Op.loop:
      case Op.call: {
        const body = inst.op === Op.call ? inst.callee.body : inst.regions[0];
        const pass = this.parallelCopy(inst.args, body.params);
        return (active) => {
          if (inst.op === Op.call) this.checkBudget(inst, active);
          pass(active);
          this.enter(inst, [body], [active]);
        };
      }
      case Op.return:
        return (active) => this.leaveFunction(inst, active);
      case Op.unreachable:
        return () => {};
      default:
        return this.jump(inst);
    }
  }

  private branch(construct: Inst, regionFor: (selector: Value) => number): Step {
    const selectors = this.group.register(construct.args[0]);
    return (active) => {
      const lanes: number[][] = [];
      for (const lane of active) {
        const region = regionFor(selectors[lane]);
        lanes[region] ??= [];
        lanes[region].push(lane);
      }
      this.enter(construct, construct.regions, lanes);
    };
  }

  private jump(jump: Inst): Step {
    const { op, target } = jump;
    const pass = this.parallelCopy(jump.args, receiversOf(jump));
    return (active) => {
      const frame = this.frames.findLast(({ owner }) => owner === target) as Frame;
      pass(active);
      if (op === Op.exit) frame.done = union(frame.done, active);
      else if (op === Op.continue) frame.continuing = union(frame.continuing, active);
      else if (active.some((lane) => this.group.helpers[lane] !== DISCARDED) || this.helperTripsLeft-- > 0) {
        frame.trips++;
        this.checkBudget(target, active);
        frame.ready.push({ from: target.regions[0].head, lanes: active });
      }
    };
  }

  private leaveFunction({ args }: Inst, active: Lanes): void {
    const frame = this.frames.findLast(({ owner }) => !owner || owner.op === Op.call) as Frame;
    frame.done = union(frame.done, active);
    if (args.length === 0) return;
    const values = this.group.register(args[0]);
    const result = frame.owner ? this.group.register(frame.owner) : this.returned;
    for (const lane of active) result[lane] = values[lane];
  }

  /** Returns a parallel copy, which reads all values before it writes any, since a loop may swap its parameters. */
  private parallelCopy(values: readonly Inst[], receivers: readonly Inst[]): Step {
    const from = values.map((value) => this.group.register(value));
    const to = receivers.map((receiver) => this.group.register(receiver));
    const held = new Array<Value>(from.length);
    return (active) => {
      for (const lane of active) {
        for (let i = 0; i < from.length; i++) held[i] = from[i][lane];
        for (let i = 0; i < from.length; i++) to[i][lane] = held[i];
      }
    };
  }

  /**
   * Finds the running loop with the most iterations, since the budget may run out in a short loop that is nested in the
   * endless one.
   */
  private busiestLoop(): Inst | null {
    return this.frames.reduce((most, frame) => (frame.trips > most.trips ? frame : most)).owner;
  }

  private checkBudget(current: Inst, active: Lanes): void {
    if (this.stepsLeft >= 0) return;
    const { group } = this;
    const { op, span } = this.busiestLoop() ?? current;
    const steps = group.options.maxSteps ?? DEFAULT_MAX_STEPS;
    const message = `this ${Op[op]} is still running after ${steps} steps${group.describe(active[0])}`;
    group.fail(span, message, 'if it does end, raise maxSteps');
  }
}

function transfersControl({ op }: Inst): boolean {
  return op === Op.call || hasTrait(op, Trait.construct | Trait.terminator);
}
