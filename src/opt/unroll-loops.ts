/**
 * Fully unrolls a loop with a constant trip count, if `simplify` will then fold enough that the code does not grow.
 * Other loops are left to the driver, which knows its caches and registers.
 *
 *   loop 0 (%i) { if (ge %i, 2) { exit };  A;  continue } continuing { repeat (add %i, 1) }
 *   =>   block { if (ge 0, 2) { exit };  A;  if (ge 1, 2) { exit };  A;  if (ge 2, 2) { exit };  … }
 */
import { Induction, mayBeCounted } from '../analysis/loops.js';
import { Builder } from '../ir/builder.js';
import { Cloner } from '../ir/clone.js';
import { endOf } from '../ir/cursor.js';
import type { Module } from '../ir/module.js';
import { type Inst, isJump, Region, rootOf } from '../ir/nodes.js';
import { Hint, Op } from '../ir/op.js';
import { hasTrait } from '../ir/opcodes/table.js';
import { Trait } from '../ir/opcodes/traits.js';
import { someInst, walk } from '../ir/walk.js';
import type { Pass } from '../pass/pass.js';
import { LIMITS } from '../source/limits.js';
import type { Costs } from './costs.js';

/** The instructions that the copies of one loop may have, before they are folded. */
const MAX_UNROLLED_SIZE = 4096;
/** What a loop costs besides its operations: its labels and branches. */
const LOOP_OVERHEAD = 6;

/** One run unrolls only the innermost of nested loops, and leaves the outer ones to the next run. */
export function unrollLoops(module: Module, { unrollGrowth }: Costs): boolean {
  if (!module.mayHave(Op.loop)) return false;
  const start = module.idBound;
  /** Gives the size of the region, which is infinite once a loop in it has been unrolled. */
  const visit = (region: Region): number => {
    let total = 0;
    for (let inst = region.first; inst; inst = inst.next) {
      let size = 1;
      for (let i = 0; i < inst.regions.length; i++) size += visit(inst.regions[i]);
      total += size;
      const fits = 2 * size <= MAX_UNROLLED_SIZE && module.idBound - start < LIMITS.unrollGrowth;
      if (inst.op !== Op.loop || inst.imm === Hint.keep || !fits) continue;
      const repeats = worthwhileRepeats(inst, size, unrollGrowth);
      if (repeats === undefined) continue;
      unroll(module, inst, repeats);
      total = Number.POSITIVE_INFINITY;
    }
    return total;
  };
  for (const fn of module.functions) visit(fn.body);
  return module.idBound > start;
}

function worthwhileRepeats(loop: Inst, size: number, allowance: number): number | undefined {
  if (!loop.args.some(({ op }) => op === Op.constant) || !mayBeCounted(loop)) return undefined;
  const induction = new Induction(loop);
  if (!induction.isCounted) return undefined;
  /** Whether all indices become constants once unrolled, so that a local array can be promoted. */
  const hasKnownPath = (pointer: Inst): boolean =>
    pointer.op === Op.access ? induction.isKnown(pointer.args[1]) && hasKnownPath(pointer.args[0]) : true;
  const folds = (inst: Inst): boolean => {
    const { op, args } = inst;
    if (op === Op.if) return induction.isKnown(args[0]);
    if (op !== Op.var && hasTrait(op, Trait.variable))
      return rootOf(args[0]).op === Op.var && hasKnownPath(op === Op.access ? inst : args[0]);
    return induction.isKnown(inst);
  };
  let [before, each] = [loop.args.length, 0];
  const count = (inst: Inst): boolean => {
    if (isJump(inst)) return false;
    const stays = !folds(inst);
    const weight = stays && inst.regions.length > 0 ? LOOP_OVERHEAD : 1;
    before += weight;
    if (stays) each += weight;
    return false;
  };
  for (const region of loop.regions) someInst(region, count);
  return induction.repeats(Math.min(Math.floor((before + allowance) / each), Math.floor(MAX_UNROLLED_SIZE / size) - 1));
}

/** The last copy only runs as far as the test that ends the loop. */
function unroll(module: Module, loop: Inst, repeats: number): void {
  const [body, continuing] = loop.regions;
  const copies = new Region(loop);
  const b = new Builder(module).at(loop);
  let values = loop.args;
  for (let trip = 0; trip <= repeats; trip++) {
    const cloner = new Cloner(module);
    const block = b.moveTo(endOf(copies)).open(Op.block, [], 1);
    for (const [i, param] of body.params.entries()) cloner.map(param, values[i]);
    for (const param of continuing.params) {
      const result = module.addResult(block, param.type, param.name);
      result.flags = param.flags;
      cloner.map(param, result);
    }
    cloner.copyInto(body, endOf(block.regions[0]));
    walk(block.regions[0], (inst) => {
      if (inst.op !== Op.continue || inst.target !== loop) return;
      inst.op = Op.exit;
      inst.payload = block;
    });
    cloner.copyInto(continuing, endOf(copies));
    values = copies.terminator.args;
    copies.terminator.remove();
  }
  b.moveTo(endOf(copies)).unreachable();
  loop.op = Op.block;
  loop.args = [];
  loop.imm = 0;
  loop.regions = [copies];
}

export const UNROLL_LOOPS: Pass<Costs> = { name: 'unroll-loops', run: unrollLoops };
