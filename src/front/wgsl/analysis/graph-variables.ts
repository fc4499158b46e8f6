/**
 * Tracks which node holds the value of each local variable (WGSL's "Function-scope Variable Value Analysis").
 *
 * Merging every variable at every branch would take quadratic time. Instead, assignments are written to a log, and a
 * merge looks only at the entries since it last looked. At the head of a loop, a variable gets its node only when the
 * loop first asks for its value.
 */
import { getOrInsert } from '../../../ir/collections.js';
import { type Graph, type Node, UNIFORM } from './graph.js';

/** A variable or a pointer parameter, by its index among the function's locals. */
type Local = number;

/** A point that several paths arrive at, such as the end of an `if`, or the target of a loop's `break`s. */
export interface Merge {
  /** The length of the log when the paths split, and at the latest arrival. */
  readonly start: number;
  seen: number;
  isReached: boolean;
  /** The merged value of each variable that has changed on some path. */
  readonly values: Map<Local, Node>;
}

interface LoopHead {
  readonly start: number;
  /** A node below this number was made before the loop, so a variable that holds one is not yet assigned in it. */
  readonly firstNode: Node;
  readonly values: Map<Local, Node>;
  readonly outer: LoopHead | undefined;
}

export class Variables {
  private readonly current: Node[];
  private readonly log: { readonly local: Local; readonly before: Node }[] = [];
  private readonly merges: Merge[] = [];
  private loop: LoopHead | undefined;

  constructor(
    private readonly graph: Graph,
    locals: number,
  ) {
    this.current = new Array(locals).fill(UNIFORM);
  }

  read(local: Local): Node {
    return this.within(this.loop, local, this.current[local]);
  }

  /** Inside a loop, `value` must have been made in that loop. */
  write(local: Local, value: Node): void {
    this.log.push({ local, before: this.current[local] });
    this.current[local] = value;
  }

  /** Runs `walk`, and then gives the variables the values that they had before it, ready for another path. */
  aside<T>(walk: () => T): T {
    const start = this.log.length;
    const result = walk();
    for (const [local, before] of this.changesSince(start)) this.write(local, before);
    return result;
  }

  /** Starts a merge. Merges must be closed in the reverse order. */
  openMerge(): Merge {
    const merge: Merge = { start: this.log.length, seen: this.log.length, isReached: false, values: new Map() };
    this.merges.push(merge);
    return merge;
  }

  /** Lets the current path arrive at a merge, which must not be outside the innermost loop. */
  arrive(merge: Merge): void {
    for (const [local, before] of this.changesSince(merge.seen))
      this.graph.addEdge(this.read(local), this.merged(merge, local, before));
    merge.seen = this.log.length;
    merge.isReached = true;
  }

  /** Goes on from a merge. Its part of the log shrinks to one entry a variable, so that outer merges read it once. */
  closeMerge(merge: Merge): void {
    const changes = this.changesSince(merge.start);
    this.merges.pop();
    this.log.length = merge.start;
    for (const outer of this.merges) outer.seen = Math.min(outer.seen, merge.start);
    for (const [local, before] of changes) {
      this.current[local] = before;
      this.write(local, this.merged(merge, local, before));
    }
  }

  enterLoop(): void {
    this.loop = { start: this.log.length, firstNode: this.graph.size, values: new Map(), outer: this.loop };
  }

  /** Carries the current values round to the head of the innermost loop. */
  repeatLoop(): void {
    for (const [local, before] of this.changesSince(this.loop?.start ?? 0))
      this.graph.addEdge(this.read(local), this.within(this.loop, local, before));
  }

  leaveLoop(): void {
    this.loop = this.loop?.outer;
  }

  /** Maps each variable that has been written since the log had the length `start` to the value that it had then. */
  private changesSince(start: number): Map<Local, Node> {
    const changes = new Map<Local, Node>();
    for (let i = this.log.length - 1; i >= start; i--) changes.set(this.log[i].local, this.log[i].before);
    return changes;
  }

  /** A variable that joins a merge late still had the value `before` on all the paths that have arrived so far. */
  private merged(merge: Merge, local: Local, before: Node): Node {
    return getOrInsert(merge.values, local, () =>
      this.graph.addNode(merge.isReached ? this.within(this.loop, local, before) : UNIFORM),
    );
  }

  /** A value from before a loop stands, inside it, for the value at the loop's head, which earlier iterations affect. */
  private within(loop: LoopHead | undefined, local: Local, value: Node): Node {
    if (!loop || value >= loop.firstNode) return value;
    return getOrInsert(loop.values, local, () => this.graph.addNode(this.within(loop.outer, local, value)));
  }
}
