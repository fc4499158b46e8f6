/**
 * Removes the early exits of a block by moving the code that they skip into the arms that do not exit.
 *
 *   block { if %c { A; exit ^block } else { B };  C }   =>   block { if %c { A } else { B;  C } }
 *
 * No code is duplicated, so each `if` that contains such an exit may have at most one arm that falls through.
 */
import { after, endOf, extractRange, insertRange } from '../../ir/cursor.js';
import { fallsOut, type Inst, type Region } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';

/** The most levels of nesting that sinking may add. A long run of early exits reads better flat. */
const MAX_STEPS = 12;
/** The deepest total nesting that sinking may produce, which is well within the limits of targets. */
const MAX_DEPTH = 32;

function isDeeperThan(levels: number, region: Region): boolean {
  for (let inst = region.first; inst; inst = inst.next)
    if (inst.regions.length > 0 && (levels === 0 || inst.regions.some((arm) => isDeeperThan(levels - 1, arm))))
      return true;
  return false;
}

/**
 * Returns whether it succeeded, in which case the block's only exit is its last instruction. It fails if an exit lies
 * in any construct but an `if`.
 */
export function sinkIntoArms(block: Inst, exits: readonly Inst[]): boolean {
  const branches = new Set<Inst>();
  for (const exit of exits) {
    for (let outer = exit.region.construct; outer !== block; outer = outer.region.construct) branches.add(outer);
  }
  const exitsBlock = (inst: Inst): boolean => inst.op === Op.exit && inst.target === block;
  const goesOn = (arm: Region): boolean => fallsOut(arm.terminator);

  /** `followed` says that there is more to do in the block after falling out of `region`. */
  const fits = (region: Region, followed: boolean, stepsSoFar: number): boolean => {
    let steps = stepsSoFar;
    for (let inst = region.first; inst; inst = inst.next) {
      if (!branches.has(inst)) continue;
      const next = inst.successor;
      const more = !exitsBlock(next) && next.op !== Op.unreachable && (followed || !fallsOut(next));
      if (more && (inst.regions.filter(goesOn).length !== 1 || ++steps > MAX_STEPS)) return false;
      if (more && steps === 2 && isDeeperThan(MAX_DEPTH - MAX_STEPS, region)) return false;
      if (!inst.regions.every((arm) => fits(arm, more && goesOn(arm), steps))) return false;
    }
    return true;
  };

  /** `region` is the last thing in the block, so falling out of it and exiting the block are the same. */
  const sink = (region: Region): void => {
    if (fallsOut(region.terminator)) region.terminator.payload = block;
    let branch = region.first;
    while (branch && !branches.has(branch)) branch = branch.next;
    if (branch) {
      const next = branch.successor;
      if (next.op === Op.unreachable) {
        next.op = Op.exit;
        next.payload = block;
      } else if (!exitsBlock(next)) {
        const arm = branch.regions.find(goesOn) as Region;
        const armExit = arm.terminator;
        armExit.remove();
        insertRange(extractRange(after(branch), endOf(region)), endOf(arm));
        armExit.payload = block;
        region.insert(armExit, null);
      }
      for (const arm of branch.regions) sink(arm);
    }
    if (exitsBlock(region.terminator)) region.terminator.payload = region.owner;
  };

  if (![...branches].every((branch) => branch.op === Op.if) || !fits(block.regions[0], false, 0)) return false;
  sink(block.regions[0]);
  return true;
}
