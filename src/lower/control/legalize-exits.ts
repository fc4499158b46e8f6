/**
 * Leaves only the jumps that structured languages have: falling out of an arm, `break` from the innermost loop or
 * switch, `continue` of the innermost loop, and a test at the very end of a continuing region. This is return
 * lowering for inlined functions, switch fallthrough and multi-level break at once. In order of preference:
 *
 *   block { if %c { A; exit };  B }          =>   if %c { A } else { B }
 *   block { if %c { if %d { exit } };  B }   =>   loop { if %c { if %d { break } };  B;  break }
 *   block { loop { if %c { exit } };  B }    =>   loop { if %c { flag = true; break } };  if !flag { B }
 *
 * The jumps that it rewrites may carry no values, so it must follow `leave-ssa` or `demote-merged-values`.
 */
import { endsInTest } from '../../analysis/structured-jumps.js';
import { Builder } from '../../ir/builder.js';
import { after, endOf, extractRange, insertRange, startOf } from '../../ir/cursor.js';
import type { Module } from '../../ir/module.js';
import { Flag, fallsOut, type Inst, innermostLoop, isJump, type Region } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { BOOL } from '../../ir/types.js';
import { someInst, walk } from '../../ir/walk.js';
import { dissolveBlock } from '../../opt/simplify-control.js';
import type { Pass } from '../../pass/pass.js';
import { sinkIntoArms } from './sink-into-arms.js';

export function legalizeExits(module: Module): boolean {
  const legalizer = new Legalizer(module);
  for (const fn of module.functions) legalizer.region(fn.body, []);
  return legalizer.changed;
}

function retarget(jump: Inst, op: Op, target: Inst): void {
  jump.op = op;
  jump.payload = target;
}

/** Whether two jumps reach the same destination, directly or through a chain of other jumps. */
function haveSameDestination(a: Inst, b: Inst): boolean {
  const last = (jump: Inst): Inst => {
    let hop = jump;
    while (hop.op === Op.exit && isJump(hop.target.successor)) hop = hop.target.successor;
    return hop;
  };
  return last(a).op === last(b).op && last(a).target === last(b).target;
}

class Legalizer {
  changed = false;
  private readonly builder: Builder;
  /** The flag variable of each pending jump, by the region of its target that contains it, and then by opcode. */
  private readonly flags = new Map<Region, Inst[]>();
  /** The jumps that this pass added under a test of their flag, which therefore need not set it. */
  private readonly relayed = new Set<Inst>();

  constructor(module: Module) {
    this.builder = new Builder(module);
  }

  /** Legalizes a region from the inside out, and adds its jumps to enclosing constructs to `jumps`. */
  region(region: Region, jumps: Inst[]): void {
    for (let inst = region.first; inst?.parent; ) {
      // Code that `construct` inserts after the instruction is skipped: it is legal, and its jumps are returned.
      const next: Inst | null = inst.next;
      if (inst.regions.length > 0) this.nested(inst, jumps);
      else if (isJump(inst)) jumps.push(inst);
      inst = next;
    }
  }

  /** Legalizes a construct, and adds the jumps that go past it to `jumps`. Most are an `if` that has nothing to do. */
  private nested(construct: Inst, jumps: Inst[]): void {
    const { op, regions } = construct;
    if (op === Op.loop && !endsInTest(construct)) this.emptyContinuing(construct);
    const start = jumps.length;
    for (let i = 0; i < regions.length; i++) this.region(regions[i], jumps);
    const inner = jumps.splice(start);
    if (op === Op.if && inner.every(fallsOut)) return;
    for (const jump of this.construct(construct, inner)) jumps.push(jump);
  }

  /** Legalizes the jumps within a construct whose regions are done, and returns those that go past it. */
  private construct(construct: Inst, jumps: readonly Inst[]): Inst[] {
    const own = jumps.filter((jump) => jump.target === construct);
    const passing = jumps.filter((jump) => jump.target !== construct);
    if (construct.op === Op.block) return this.block(construct, own, passing);
    if (construct.op === Op.if)
      return own.every(fallsOut) ? passing : this.block(this.wrap(construct, own), own, passing);
    if (construct.op === Op.loop) this.ensureExit(construct, jumps);
    return this.breakOut(construct, passing);
  }

  /** Moves the continuing region to the end of the body, where any exit is allowed. */
  private emptyContinuing(loop: Inst): void {
    const [body, continuing] = loop.regions;
    const code = extractRange(startOf(body), endOf(body));
    const block = this.builder.at(loop).moveTo(endOf(body)).open(Op.block, [], 1);
    insertRange(code, endOf(block.regions[0]));
    insertRange(continuing, endOf(body));
    walk(body, (inst) => {
      if (inst.op === Op.continue && inst.target === loop) retarget(inst, Op.exit, block);
      else if (inst.op === Op.repeat && inst.target === loop) retarget(inst, Op.continue, loop);
    });
    this.builder.moveTo(endOf(continuing)).jump(Op.repeat, loop, []);
  }

  /** Puts a block around an `if`, to take over the exits to it. */
  private wrap(construct: Inst, exits: Inst[]): Inst {
    const block = this.builder.at(construct).open(Op.block, [], 1);
    construct.remove();
    block.regions[0].insert(construct, null);
    this.builder.moveTo(endOf(block.regions[0])).unreachable();
    for (const exit of exits) retarget(exit, Op.exit, block);
    return block;
  }

  private block(block: Inst, exits: Inst[], passing: Inst[]): Inst[] {
    this.changed = true;
    if (sinkIntoArms(block, exits)) {
      dissolveBlock(block);
      return passing;
    }
    // A `continue` passes through a switch, where a loop would catch it.
    if (passing.some((jump) => jump.op === Op.continue)) {
      block.op = Op.switch;
      block.args = [this.builder.int(0)];
      block.payload = [['default']];
      return this.breakOut(block, passing);
    }
    const loop = this.builder.at(block).open(Op.loop, [], 2);
    insertRange(block.regions[0], endOf(loop.regions[0]));
    this.builder.moveTo(endOf(loop.regions[1])).jump(Op.repeat, loop, []);
    for (const exit of exits) retarget(exit, Op.exit, loop);
    block.remove();
    return this.breakOut(loop, passing);
  }

  /** Adds an exit that is never taken to a loop that has none, since some targets reject a loop that cannot end. */
  private ensureExit(loop: Inst, jumps: readonly Inst[]): void {
    const [body] = loop.regions;
    if (jumps.some((jump) => jump.op === Op.exit) || someInst(body, (inst) => inst.op === Op.return)) return;
    const { builder } = this;
    builder.moveTo(startOf(body)).if(builder.bool(false), () => builder.exit(loop));
    this.changed = true;
  }

  /** Turns each jump that may not cross a loop or switch into a break, and repeats the jump after that construct. */
  private breakOut(breakable: Inst, passing: readonly Inst[]): Inst[] {
    const { builder } = this;
    const onward: Inst[] = [];
    if (passing.length === 0) return onward;
    const tested = new Set<Inst>();
    const loop = breakable.op === Op.switch ? innermostLoop(breakable) : null;
    const follower = breakable.successor;
    for (const jump of passing) {
      const { op, target } = jump;
      if (op === Op.continue && target === loop) {
        onward.push(jump);
        continue;
      }
      // The walk of the enclosing region has not reached the follower yet, and will handle it as a jump.
      if (follower.op === Op.unreachable) retarget(follower, op, target);
      if (!isJump(follower) || !haveSameDestination(follower, jump)) {
        const flag = this.flagFor(jump);
        if (!this.relayed.has(jump)) builder.at(jump).store(flag, builder.bool(true));
        if (!tested.has(flag)) {
          builder.at(breakable).moveTo(after(breakable));
          builder.if(builder.load(flag), () => void onward.push(builder.jump(op, target, [])));
          this.relayed.add(onward[onward.length - 1]);
          tested.add(flag);
        }
      }
      retarget(jump, Op.exit, breakable);
      this.changed = true;
    }
    return onward;
  }

  private flagFor(jump: Inst): Inst {
    const { op, target } = jump;
    let region = jump.region;
    while (region.owner !== target) region = region.construct.region;
    const flags = this.flags.get(region) ?? [];
    this.flags.set(region, flags);
    if (!flags[op]) {
      const { builder } = this;
      builder.moveTo(startOf(region)).flags = Flag.none;
      flags[op] = builder.variable(BOOL, target.name ? `${target.name}_returned` : op === Op.exit ? 'leave' : 'skip');
      builder.store(flags[op], builder.bool(false));
    }
    return flags[op];
  }
}

export const LEGALIZE_EXITS: Pass = { name: 'legalize-exits', needs: ['bareUnstructuredJumps'], run: legalizeExits };
