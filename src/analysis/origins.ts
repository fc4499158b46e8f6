/**
 * Two dataflow queries that are cheap enough for a rule to make during a sweep: whether a value is uniform, and whether
 * it contributes to the position.
 */
import type { Module } from '../ir/module.js';
import { type Inst, rootOf } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { resolve, someInst } from '../ir/walk.js';
import { isPure } from './effects.js';

const MAX_DEPTH = 10;

const builtinAt = (root: Inst) => (root.op === Op.global ? root.variable.decorations.builtin : undefined);

/** Whether a value depends on more than its operands. */
const isOpaque = (value: Inst): boolean => value.op === Op.param || value.op === Op.result || !isPure(value);

export class Origins {
  private readonly uniform = new Map<number, boolean>();
  /**
   * By id, 1 for each value that does not contribute to the position. Values created after the first query are assumed
   * to.
   */
  private unrelatedToPosition: Uint8Array | undefined = undefined;

  constructor(private readonly module: Module) {}

  /**
   * Whether a value is computed only from constants, uniforms and the workgroup id. Unlike `Uniformity`, this gives up
   * at control flow.
   */
  isUniform(value: Inst, depth = 0): boolean {
    if (value.op === Op.global) return value.space !== 'input' || builtinAt(value) === 'workgroupId';
    if (value.op === Op.constant) return true;
    if (isOpaque(value)) return false;
    let isUniform = this.uniform.get(value.id);
    if (isUniform !== undefined) return isUniform;
    isUniform = depth < MAX_DEPTH;
    for (let i = 0; isUniform && i < value.args.length; i++)
      isUniform = this.isUniform(resolve(value.args[i]), depth + 1);
    this.uniform.set(value.id, isUniform);
    return isUniform;
  }

  /** Whether the position may be computed from `value`. The caller of an export may compute it from anything. */
  feedsPosition(value: Inst): boolean {
    if (this.module.exports.length > 0) return true;
    if (this.module.entryPoints.every(({ stage }) => stage === 'fragment' || stage === 'compute')) return false;
    this.unrelatedToPosition ??= this.findUnrelatedToPosition();
    return !this.unrelatedToPosition[value.id];
  }

  private findUnrelatedToPosition(): Uint8Array {
    const unrelated = new Uint8Array(this.module.idBound).fill(1);
    const slice = new Set<Inst>();
    for (const { body } of this.module.functions) {
      someInst(body, ({ op, args }) => {
        if (op === Op.store && builtinAt(rootOf(args[0])) === 'position') slice.add(resolve(args[1]));
        return false;
      });
    }
    for (const value of slice) {
      if (isOpaque(value)) return unrelated.fill(0);
      unrelated[value.id] = 0;
      for (const arg of value.args) slice.add(resolve(arg));
    }
    return unrelated;
  }
}
