/**
 * Removes the redundant results and loop parameters that promotion leaves, and turns a loop that never repeats into a
 * `switch`. It runs after `legalize-exits` instead of `simplify`, which would make jumps unstructured again.
 *
 *   %r = loop { A;  exit %x } continuing { repeat }   =>   switch 0 { default: A },  with %x for %r
 */
import { getOrInsert } from '../../ir/collections.js';
import type { Module } from '../../ir/module.js';
import { type Inst, NONE, type Region } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { I32 } from '../../ir/types.js';
import { resolveAll } from '../../ir/walk.js';
import { removeTrivial, removeTrivialLoopParams } from '../../opt/simplify-control.js';
import type { Pass } from '../../pass/pass.js';

export function pruneMergedValues(module: Module): boolean {
  const pruner = new Pruner(module);
  for (const { body } of module.functions) {
    pruner.region(body);
    resolveAll(body);
  }
  return pruner.changed;
}

class Pruner {
  changed = false;
  private readonly scopes = new Set<Region>();
  /** The jumps seen so far, by the construct whose results or the region whose parameters they feed. */
  private readonly jumps = new Map<Inst | Region, Inst[]>();

  constructor(private readonly module: Module) {}

  region(region: Region): void {
    this.scopes.add(region);
    for (let inst = region.first; inst; inst = inst.next) {
      if (inst.op === Op.loop) this.loop(inst);
      else if (inst.op === Op.exit || inst.op === Op.continue) {
        const destination = inst.op === Op.exit ? inst.target : inst.target.regions[1];
        getOrInsert(this.jumps, destination, () => []).push(inst);
      } else for (let i = 0; i < inst.regions.length; i++) this.region(inst.regions[i]);
      const exits = inst.results.length > 0 && this.jumps.get(inst);
      if (exits) inst.results = this.prune(inst.results, exits, null);
    }
    this.scopes.delete(region);
  }

  private loop(loop: Inst): void {
    const [body, continuing] = loop.regions;
    this.region(body);
    const continues = this.jumps.get(continuing);
    if (continues) {
      continuing.params = this.prune(continuing.params, continues, body);
      this.region(continuing);
      this.changed = removeTrivialLoopParams(loop) || this.changed;
      return;
    }
    for (const [i, param] of body.params.entries()) param.forwardTo(loop.args[i]);
    this.changed = true;
    body.params = NONE;
    loop.op = Op.switch;
    loop.args = [this.module.number(I32, 0)];
    loop.regions = [body];
    loop.payload = [['default']];
  }

  /**
   * Removes trivial receivers and returns the rest. In a continuing region, the parameters of `body` are visible too.
   */
  private prune(receivers: readonly Inst[], jumps: readonly Inst[], body: Region | null): readonly Inst[] {
    const isVisible = ({ op, parent }: Inst): boolean =>
      !parent || this.scopes.has(parent) || (op === Op.param && parent === body);
    const left = removeTrivial(receivers, jumps, isVisible);
    this.changed ||= left !== receivers;
    return left;
  }
}

export const PRUNE_MERGED_VALUES: Pass = { name: 'prune-merged-values', run: pruneMergedValues };
