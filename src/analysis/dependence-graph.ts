/**
 * The graph on which `uniformity.ts` and `divergence.ts` find what varies. An edge leads to what a node can make vary.
 */
import { Lists } from '../ir/lists.js';
import type { Inst } from '../ir/nodes.js';

/** A value's node is its id. Other nodes are numbered after those. */
export class DependenceGraph {
  private readonly edges: Lists<number>;

  constructor(private size: number) {
    this.edges = new Lists(size);
  }

  addNode(): number {
    return this.size++;
  }

  addEdge(from: number, to: number): void {
    this.edges.add(from, to);
  }

  /** Makes each of `receivers` depend on the value that a jump or a call hands it. */
  pass(values: readonly Inst[], receivers: readonly Inst[]): void {
    for (let i = 0; i < receivers.length; i++) this.addEdge(values[i].id, receivers[i].id);
  }

  /** Gives a table by node, which holds 1 for `sources` and all that depends on them. */
  reachedFrom(sources: readonly number[]): Uint8Array {
    const reached = new Uint8Array(this.size);
    const work = sources.slice();
    for (let i = 0; i < work.length; i++) {
      if (reached[work[i]]) continue;
      reached[work[i]] = 1;
      for (let link = this.edges.of(work[i]); link; link = link.next) if (!reached[link.item]) work.push(link.item);
    }
    return reached;
  }
}
