/**
 * Decides whether an earlier access of a dispatch happens before what an invocation does now.
 *
 * The interpreter runs one thing at a time, so one clock can stamp every access. Workgroups run in turn, and a stamp
 * therefore also says which workgroup made the access.
 *
 * A write is ordered by two steps: its invocation passes a fence for that kind of memory, and then meets the other
 * invocation at a barrier. Most barriers are both steps. For each invocation it is enough to keep the time up to which
 * its accesses have been fenced, and the times up to which its subgroup and its workgroup see them. A read only has to
 * be over before a write starts, so for a read every barrier counts as a fence, and so does a subgroup operation.
 *
 * Atomics order accesses too: a fence and an atomic write release what came before, and an atomic read and a fence
 * acquire it. Vector clocks would follow that exactly, but would grow with the dispatch. Here an invocation keeps a
 * Lamport clock, the time of the latest atomic write that it has read, and acquires all that was released until then.
 * So a race may be missed between invocations that synchronize through unrelated atomics, but none is invented.
 */
import { Barrier, Reach } from '../../ir/op.js';
import { lastAtOrBefore } from '../../source/files.js';
import type { Lanes } from '../interpreter/group.js';

/** The accesses that a fence orders together: the writes to one kind of memory, or all reads. */
export enum Channel {
  workgroup,
  buffer,
  image,
  reads,
}

/** The smallest set that holds two invocations. */
export enum Distance {
  invocation,
  subgroup,
  workgroup,
  dispatch,
}

const MEMORY_BITS = [Barrier.workgroupMemory, Barrier.bufferMemory, Barrier.imageMemory];

/** At `time`, an atomic released the accesses that were made before `until`. */
interface Release {
  readonly until: number;
  readonly time: number;
}

/** The fences of one channel that reach equally far, and what atomics have released after them. */
class Fences {
  /** The time of each lane's last fence. */
  readonly byLane: Float64Array;
  latest = 0;
  /** For invocations, subgroups and workgroups, the releases of each one's accesses, in order. */
  readonly releases = [0, 1, 2].map(() => new Map<number, Release[]>());

  constructor(width: number) {
    this.byLane = new Float64Array(width);
  }

  add(lanes: Lanes, time: number): void {
    for (const lane of lanes) this.byLane[lane] = time;
    this.latest = time;
  }
}

export interface OrderingRules {
  /** Whether a fence that states no reach orders buffers and images for other workgroups. WGSL's do not. */
  readonly fencesReachDevice: boolean;
  /** Whether an atomic acquires without a fence after it, as shaders assume outside the Vulkan memory model. */
  readonly atomicsAcquire: boolean;
}

export class Ordering {
  now = 1;
  /** The time at which the running workgroup started. */
  start = 0;
  /** The time at which each workgroup started. */
  private readonly starts: number[] = [];
  /** The time of the workgroup's last barrier, and by lane of the last one within its subgroup. */
  private groupWait = 0;
  private readonly subgroupWaits: Float64Array;
  /** By channel: all fences, and those that reach other workgroups. */
  private readonly near: Fences[];
  private readonly far: Fences[];
  /** By channel and lane, the time up to which the lane's subgroup and its workgroup see its accesses. */
  private readonly seenInSubgroup: Float64Array[];
  private readonly seenInGroup: Float64Array[];
  /** By lane, the time of the latest atomic write that it has read, and of the latest that it has acquired. */
  private readonly observed: Float64Array;
  private readonly acquired: Float64Array;

  constructor(
    private readonly width: number,
    private readonly subgroupSize: number,
    private readonly rules: OrderingRules,
  ) {
    const times = (): Float64Array => new Float64Array(width);
    const byChannel = <T>(create: () => T): T[] => Array.from({ length: Channel.reads + 1 }, create);
    this.near = byChannel(() => new Fences(width));
    this.far = byChannel(() => new Fences(width));
    this.seenInSubgroup = byChannel(times);
    this.seenInGroup = byChannel(times);
    this.subgroupWaits = times();
    this.observed = times();
    this.acquired = rules.atomicsAcquire ? this.observed : times();
  }

  /** The times that earlier workgroups left behind are older than any access of this one, so they can stay. */
  startWorkgroup(): void {
    this.start = ++this.now;
    this.starts.push(this.start);
    this.observed.fill(0);
    this.acquired.fill(0);
    for (const { releases } of this.near) for (const byKey of releases) if (byKey.size > 0) byKey.clear();
  }

  workgroupAt(time: number): number {
    return lastAtOrBefore(this.starts, time, (start) => start);
  }

  /** How far `lane` is from the invocation that made an access in `other` at `time`. */
  distance(time: number, other: number, lane: number): Distance {
    if (time < this.start) return Distance.dispatch;
    if (other === lane) return Distance.invocation;
    return (other ^ lane) < this.subgroupSize ? Distance.subgroup : Distance.workgroup;
  }

  /** Whether the workgroup has waited at a barrier since `time`, whatever memory that ordered. */
  hasWaitedSince(time: number): boolean {
    return time < this.groupWait;
  }

  /** Runs a barrier or a fence, which `bits` describes as the IR does. */
  barrier(bits: number, lanes: Lanes): void {
    const time = ++this.now;
    if (!(bits & Barrier.onlyAcquires)) this.fence(bits, lanes, time);
    if (bits & Barrier.waitWorkgroup) {
      this.groupWait = time;
      for (const [channel, { byLane }] of this.near.entries()) this.seenInGroup[channel].set(byLane);
      this.shareClocks(0, this.width);
    } else if (bits & Barrier.waitSubgroup) {
      let subgroupEnd = 0;
      for (const lane of lanes) {
        this.subgroupWaits[lane] = time;
        for (let i = 0; i < this.near.length; i++) this.seenInSubgroup[i][lane] = this.near[i].byLane[lane];
        if (lane < subgroupEnd) continue;
        subgroupEnd = (lane | (this.subgroupSize - 1)) + 1;
        this.shareClocks(subgroupEnd - this.subgroupSize, subgroupEnd);
      }
    }
    if (!(bits & Barrier.onlyReleases) && MEMORY_BITS.some((bit) => bits & bit))
      for (const lane of lanes) this.acquired[lane] = this.observed[lane];
  }

  /** Notes that `lane` reads the atomic write that was made at `time`. */
  observe(lane: number, time: number): void {
    this.observed[lane] = Math.max(this.observed[lane], time);
  }

  /** Whether `lane` has read this atomic write or a later one. Writes to one place are in one order, fence or no. */
  hasObserved(lane: number, time: number): boolean {
    return time <= this.observed[lane];
  }

  /** Notes an atomic write by `lane`, which releases what the lane has fenced or has met at a barrier. */
  release(lane: number): void {
    this.now++;
    // What was fenced before the workgroup's last barrier is already visible within it.
    for (const fences of this.near) if (fences.latest > Math.max(this.start, this.groupWait)) this.log(fences, lane);
    for (const fences of this.far) if (fences.latest > this.start) this.log(fences, lane);
  }

  /** Whether the access that `other` made at `time` happens before what `lane` does now. */
  isOrdered(channel: Channel, time: number, other: number, lane: number): boolean {
    const distance = this.distance(time, other, lane);
    if (distance === Distance.invocation) return true;
    if (distance !== Distance.dispatch && time < this.seenInGroup[channel][other]) return true;
    if (distance === Distance.subgroup && time < this.seenInSubgroup[channel][other]) return true;
    const acquired = this.acquired[lane];
    if (acquired < time) return false;
    const { releases } = (distance === Distance.dispatch ? this.far : this.near)[channel];
    return this.keysOf(this.workgroupAt(time), other).some((key, level) => {
      const list = releases[level].get(key) ?? [];
      const i = lastAtOrBefore(list, time, ({ until }) => until);
      const first = list[i]?.until > time ? list[i] : list[i + 1];
      return first?.time <= acquired;
    });
  }

  private fence(bits: number, lanes: Lanes, time: number): void {
    const reach: Reach = Math.floor(bits / Barrier.reach);
    const isFar = reach === Reach.unstated ? this.rules.fencesReachDevice : reach > Reach.workgroup;
    this.near[Channel.reads].add(lanes, time);
    for (const [channel, bit] of MEMORY_BITS.entries()) {
      if (!(bits & bit)) continue;
      this.near[channel].add(lanes, time);
      if (!isFar || channel === Channel.workgroup) continue;
      this.far[channel].add(lanes, time);
      this.far[Channel.reads].add(lanes, time);
    }
  }

  private shareClocks(first: number, end: number): void {
    for (const clocks of [this.observed, this.acquired]) {
      let latest = 0;
      for (let lane = first; lane < Math.min(end, this.width); lane++) latest = Math.max(latest, clocks[lane]);
      clocks.fill(latest, first, end);
    }
  }

  /** Numbers an invocation, its subgroup and its workgroup within the dispatch. */
  private keysOf(workgroup: number, lane: number): number[] {
    const first = workgroup * this.width;
    return [first + lane, first + (lane & -this.subgroupSize), first];
  }

  private log({ byLane, latest, releases }: Fences, lane: number): void {
    const limits = [byLane[lane], Math.min(latest, this.subgroupWaits[lane]), Math.min(latest, this.groupWait)];
    for (const [level, key] of this.keysOf(this.starts.length - 1, lane).entries()) {
      const until = limits[level];
      if (until <= this.start) continue;
      const list = releases[level].get(key);
      if (!list) releases[level].set(key, [{ until, time: this.now }]);
      else if (until > list[list.length - 1].until) list.push({ until, time: this.now });
    }
  }
}
