/** Cursors, which are insertion points between instructions, and the moving of ranges of instructions. */
import { type Inst, Region } from './nodes.js';

/**
 * An insertion point, identified by the instruction that follows it. A cursor stays valid until that instruction is
 * moved or removed.
 */
export interface Cursor {
  readonly region: Region;
  readonly next: Inst | null;
}

export function before(inst: Inst): Cursor {
  return { region: inst.region, next: inst };
}

export function after(inst: Inst): Cursor {
  return { region: inst.region, next: inst.next };
}

export function startOf(region: Region): Cursor {
  return { region, next: region.first };
}

/** Returns the very end of a region, which is after the terminator if there is one. */
export function endOf(region: Region): Cursor {
  return { region, next: null };
}

/** Cuts out the instructions between two cursors of one region, with all that is nested in them. */
export function extractRange(from: Cursor, to: Cursor): Region {
  if (from.region !== to.region) throw new Error('a range must start and end in one region');
  const range = new Region(null);
  moveRun(from.next, to.next, endOf(range));
  return range;
}

/** Puts an extracted range back, here or elsewhere, and leaves `range` empty. */
export function insertRange(range: Region, at: Cursor): void {
  moveRun(range.first, null, at);
}

/** Moves the code of `region`, terminator and all, to just before the construct that owns it. */
export function hoistRegion(region: Region): void {
  moveRun(region.first, null, before(region.construct));
}

/** Removes every instruction after `inst` in its region. */
export function truncateAfter(inst: Inst): void {
  while (inst.next) inst.next.remove();
}

function moveRun(first: Inst | null, end: Inst | null, to: Cursor): void {
  for (let inst = first; inst !== end; ) {
    if (!inst) throw new Error('a range must not end before it starts');
    const next: Inst | null = inst.next;
    inst.remove();
    to.region.insert(inst, to.next);
    inst = next;
  }
}
