/** Reads `OpPhi`: finds the values that each edge passes, and binds the phis' ids to them. */
import { getOrInsert } from '../../ir/collections.js';
import type { Inst } from '../../ir/nodes.js';
import { type Type, VOID } from '../../ir/types.js';
import { Unsupported } from './binary.js';
import type { Block } from './flow-graph.js';
import { asData } from './pointers.js';
import type { Reader } from './reader.js';

export class Phis {
  /** For each block with phis, maps the label of each predecessor to the ids that it passes. */
  private operands: Map<Block, Map<number, number[]>> | undefined = undefined;

  constructor(private readonly r: Reader) {}

  bind({ phis }: Block, values: readonly Inst[]): void {
    const { r } = this;
    if (values.length < phis.length) r.binary.invalid('the first block of a function has a phi');
    for (let i = 0; i < phis.length; i++) r.define(r.binary.words[phis[i] + 2], values[i]);
  }

  typesIn({ phis }: Block): Type[] {
    const { binary } = this.r;
    const resume = binary.at;
    const types = phis.map((at) => this.seek(at));
    binary.seek(resume);
    return types;
  }

  passed(from: Block, to: Block): Inst[] {
    const { r } = this;
    if (to.phis.length === 0) return [];
    const resume = r.binary.at;
    const ids = (this.operands?.get(to) ?? this.index(to)).get(from.id);
    const values = to.phis.map((at, i) => {
      const type = this.seek(at);
      const id = ids?.[i] ?? r.binary.invalid(`OpPhi has no value for the branch from %${from.id}`);
      return r.b.cast(asData(r, r.valueOf(id)), type);
    });
    r.binary.seek(resume);
    return values;
  }

  /** Moves the cursor to a phi, and returns its type. */
  private seek(at: number): Type {
    this.r.binary.seek(at);
    const { ir, opaque, unsized } = this.r.typeAt(1);
    if (opaque) throw new Unsupported('an image or sampler that depends on control flow');
    return ir === VOID || unsized ? this.r.b.mismatch([], ir) : ir;
  }

  private index(block: Block): Map<number, number[]> {
    const { binary } = this.r;
    const operands = new Map<number, number[]>();
    for (const [i, at] of block.phis.entries()) {
      binary.seek(at);
      for (let j = 3; j < binary.length; j += 2) {
        getOrInsert(operands, binary.word(j + 1), () => [])[i] = binary.word(j);
      }
    }
    this.operands ??= new Map();
    this.operands.set(block, operands);
    return operands;
  }
}
