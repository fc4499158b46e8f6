/**
 * Finds data races in a dispatch: two accesses to one place by different invocations, of which at least one writes and
 * at least one is not atomic, with nothing to order them. Each access is compared with a fixed number of earlier ones.
 */
import { getOrInsert } from '../../ir/collections.js';
import { type Inst, rootOf } from '../../ir/nodes.js';
import { Barrier, Op } from '../../ir/op.js';
import { isAtomic, isSubgroupOperation } from '../../ir/opcodes/table.js';
import { VOID } from '../../ir/types.js';
import type { Span } from '../../source/files.js';
import type { Checker } from '../interpreter/checker.js';
import type { Grid } from '../interpreter/grid.js';
import type { Group, Step } from '../interpreter/group.js';
import { Footprints, type Visit } from './footprints.js';
import { Channel, Ordering } from './ordering.js';
import { describeRace } from './report.js';
import { AccessKind, Field, type Page, recordOf, Shadow, SLOTS } from './shadow.js';

const { write, read, atomicWrite, atomicRead } = AccessKind;

/** For each kind of access, the kinds that it may race with. */
const CONFLICTS: Record<AccessKind, readonly AccessKind[]> = {
  [write]: [write, read, atomicWrite, atomicRead],
  [read]: [write, atomicWrite],
  [atomicWrite]: [write, read],
  [atomicRead]: [write],
};

/** An instruction that accesses memory which invocations share. */
interface Site {
  readonly inst: Inst;
  readonly kind: AccessKind;
  readonly channel: Channel;
}

export class RaceDetector {
  private readonly footprints: Footprints;
  private ordering!: Ordering;
  private grid!: Grid;
  private readonly shadows = new Map<object, Shadow>();
  /** For each span, the later spans whose race with it has been reported. */
  private readonly reported = new Map<Span, Set<Span>>();

  constructor(
    private readonly group: Group,
    private readonly checker: Checker,
  ) {
    this.footprints = new Footprints(group);
  }

  /** The workgroups must then run in the order of their indices. */
  startDispatch(grid: Grid): void {
    const { module, width, subgroupSize } = this.group;
    this.grid = grid;
    this.footprints.survey();
    this.ordering = new Ordering(width, subgroupSize, {
      fencesReachDevice: !module.rules.followsWebGpu,
      atomicsAcquire: !module.modes.vulkanMemoryModel,
    });
  }

  /** Everything in one dispatch happens before the next. */
  endDispatch(): void {
    this.shadows.clear();
    this.reported.clear();
  }

  startWorkgroup(): void {
    this.ordering.startWorkgroup();
  }

  /** Adds to an instruction's step what it means for races. A function that JavaScript calls is in no dispatch. */
  watch(inst: Inst, step: Step): Step {
    const record = this.recorderFor(inst);
    if (!record) return step;
    return (active) => {
      step(active);
      if (this.group.batch) record(active);
    };
  }

  /** Returns the step that records a barrier or an access, or undefined for any other instruction. */
  private recorderFor(inst: Inst): Step | undefined {
    const barrier = (bits: number): Step => {
      // The checker reports a barrier that some invocations miss, and the races that follow would only repeat that.
      return (active) => this.ordering.barrier(bits, bits & Barrier.waitWorkgroup ? this.group.lanes : active);
    };
    if (inst.op === Op.barrier) return barrier(inst.imm);
    if (isSubgroupOperation(inst)) return barrier(Barrier.waitSubgroup);
    const access = this.accessRecorderFor(inst);
    if (inst.op !== Op.uniformLoad) return access;
    const wait = barrier(Barrier.waitWorkgroup | Barrier.workgroupMemory);
    return (active) => {
      for (const step of [wait, access, wait]) step?.(active);
    };
  }

  private kindOf({ op, args }: Inst): AccessKind | undefined {
    if (isAtomic(op)) return op === Op.atomicLoad ? atomicRead : atomicWrite;
    const writes = op === Op.store || op === Op.imageStore;
    const reads = op === Op.load || op === Op.uniformLoad || (op === Op.fetch && args[0].imageType.usage === 'storage');
    if (!writes && !reads) return undefined;
    // Before the Vulkan memory model, `volatile` was how a shader loaded and stored atomically.
    const root = rootOf(args[0].op === Op.load ? args[0].args[0] : args[0]);
    const isVolatile = root.op === Op.global && root.variable.decorations.volatile;
    if (isVolatile && !this.group.module.modes.vulkanMemoryModel) return writes ? atomicWrite : atomicRead;
    return writes ? write : read;
  }

  private accessRecorderFor(inst: Inst): Step | undefined {
    const kind = this.kindOf(inst);
    if (kind === undefined) return undefined;
    const visit: Visit = (memory, first, count, lane) => {
      const shadow = getOrInsert(this.shadows, memory, () => new Shadow());
      for (let place = first; place < first + count; place++)
        this.touch(site, shadow.pageOf(place), recordOf(place), lane);
    };
    const isImage = inst.args[0].type.kind === 'image';
    const footprint = isImage ? this.footprints.ofImage(inst, visit) : this.footprints.ofPointer(inst, visit);
    if (!footprint) return undefined;
    const site: Site = { inst, kind, channel: footprint.channel };
    return (active) => {
      for (const lane of active) {
        if (kind === atomicWrite) this.ordering.release(lane);
        footprint.visit(lane);
      }
    };
  }

  /** Checks an access to one place against the earlier ones, and records it. */
  private touch(site: Site, page: Page, at: number, lane: number): void {
    const { ordering } = this;
    const { inst, kind } = site;
    for (const earlier of CONFLICTS[kind]) {
      for (let slot = 0; slot < SLOTS; slot++) {
        const records = page.records(earlier, slot);
        if (records?.[at + Field.time]) this.compare(site, lane, earlier, records, at);
      }
    }
    if (kind === atomicRead || (kind === atomicWrite && inst.type !== VOID)) {
      const time = page.records(atomicWrite, 0)?.[at + Field.time] ?? 0;
      if (!this.isStale(site, time)) ordering.observe(lane, time);
    }
    const latest = page.records(kind, 0);
    if (kind !== write && latest?.[at + Field.time]) {
      const [time, other] = [latest[at + Field.time], latest[at + Field.lane]];
      page.set(kind, ordering.distance(time, other, lane), at, time, other, latest[at + Field.span]);
    }
    page.set(kind, 0, at, ordering.now, lane, inst.span);
  }

  /** Whether an access at `time` was to the shared memory of an earlier workgroup, which has the same shadow. */
  private isStale({ channel }: Site, time: number): boolean {
    return channel === Channel.workgroup && time < this.ordering.start;
  }

  private compare(site: Site, lane: number, kind: AccessKind, records: Uint32Array, at: number): void {
    const { ordering } = this;
    const { inst, channel } = site;
    const time = records[at + Field.time];
    const other = records[at + Field.lane];
    const span = records[at + Field.span];
    if (this.isStale(site, time)) return;
    if (ordering.isOrdered(kind === read || kind === atomicRead ? Channel.reads : channel, time, other, lane)) return;
    if (kind === atomicWrite && ordering.hasObserved(lane, time)) return;

    const reported = getOrInsert(this.reported, Math.min(span, inst.span), () => new Set());
    if (reported.has(Math.max(span, inst.span))) return;
    reported.add(Math.max(span, inst.span));
    const earlier = { kind, span, invocation: this.grid.describe(ordering.workgroupAt(time), other) };
    const distance = ordering.distance(time, other, lane);
    const hasWaited = ordering.hasWaitedSince(time);
    this.checker.add(describeRace(this.group, { ...site, lane, earlier, distance, hasWaited }));
  }
}
