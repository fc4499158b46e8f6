/** The graph of one function. An edge leads from a node to one that is non-uniform if the first is. */
import { Lists } from '../../../ir/lists.js';
import type { Note } from '../../../source/diagnostics.js';
import type { Span } from '../../../source/files.js';
import { Scope } from './collectives.js';
import type { CollectiveCall } from './survey.js';

export type Node = number;

/** Stands for every value that depends on nothing. It has no edges. */
export const UNIFORM: Node = 0;

/** The nodes that a caller decides are the function's inputs. They have the same numbers in every graph. */
export const CONTROL_AT_START: Node = 1;

export function parameterNode(index: number): Node {
  return 2 + 2 * index;
}

/** What a pointer parameter points to when the function starts. */
export function contentsNode(index: number): Node {
  return 3 + 2 * index;
}

/** The notes of an explanation, from the effect back towards its cause. */
export type Chain = readonly Note[];

/** A collective operation's need for uniformity, of either its control flow or its argument. */
export interface Requirement extends CollectiveCall {
  readonly name: string;
  readonly span: Span;
  readonly of: 'control' | 'argument';
  /** The node that must be uniform, and how the operation depends on it if it is in a callee. */
  readonly node: Node;
  readonly chain: Chain;
}

export class Graph {
  /** Nodes below this number are inputs. */
  readonly inputs: number;
  size: number;
  readonly requirements: Requirement[] = [];
  /** For each scope, the nodes that may differ within it. */
  readonly sources: [Node[], Node[]] = [[], []];
  /** The returned value. */
  readonly result: Node;
  /** By a pointer parameter's index, what it points to when the function returns. */
  readonly finalContents = new Map<number, Node>();
  private readonly edges = new Lists<Node>(0);
  private readonly notes = new Map<Node, Chain>();

  constructor(parameters: number) {
    this.size = this.inputs = parameterNode(parameters);
    this.result = this.addNode();
  }

  /** Adds a node that depends on up to two others. */
  addNode(a = UNIFORM, b = UNIFORM): Node {
    this.addEdge(a, this.size);
    this.addEdge(b, this.size);
    return this.size++;
  }

  addEdge(from: Node, to: Node): void {
    if (from !== UNIFORM) this.edges.add(from, to);
  }

  /** Gives a node that depends on both, which is new only if it has to be. */
  union(a: Node, b: Node): Node {
    if (a === UNIFORM || a === b) return b;
    return b === UNIFORM ? a : this.addNode(a, b);
  }

  /** Gives a node that depends on `cause`, and that adds a note to any explanation that passes through it. */
  noted(cause: Node, span: Span, message: string): Node {
    if (cause === UNIFORM) return UNIFORM;
    this.notes.set(this.size, [{ span, message }]);
    return this.addNode(cause);
  }

  /** Adds a node that may differ within `scope` and any larger scope, for the reason that `chain` gives. */
  addSource(scope: Scope, chain: Chain): Node {
    const node = this.addNode();
    this.notes.set(node, chain);
    this.sources[Scope.workgroup].push(node);
    if (scope === Scope.subgroup) this.sources[scope].push(node);
    return node;
  }

  hasDependents(node: Node): boolean {
    return this.edges.of(node) !== undefined;
  }

  /**
   * Finds all that depends on `starts`. The table gives, for each such node, its predecessor on a shortest path. A start
   * is its own predecessor, and a node that is not reached has `UNIFORM`.
   */
  spread(starts: readonly Node[]): Int32Array {
    const causes = new Int32Array(this.size);
    const queue = starts.slice();
    for (const start of starts) causes[start] = start;
    for (const node of queue) {
      for (let link = this.edges.of(node); link; link = link.next) {
        if (causes[link.item] !== UNIFORM) continue;
        causes[link.item] = node;
        queue.push(link.item);
      }
    }
    return causes;
  }

  /** Collects the notes on the path by which `spread` has reached `end`. */
  explain(end: Node, causes: Int32Array): Note[] {
    const chain: Note[] = [];
    for (let node = end; ; node = causes[node]) {
      chain.push(...(this.notes.get(node) ?? []));
      if (causes[node] === node) return chain;
    }
  }
}
