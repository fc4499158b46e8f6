/** Cursors, and the cutting out and putting back of code between them. */
import * as cursors from '../ir/cursor.js';
import { isTerminator, type Region } from '../ir/nodes.js';
import type * as Public from '../ir/public.js';
import { listedInst, ownCursor, ownRegion } from './arguments.js';

/** A cursor stays valid until the instruction that follows it is moved or removed. */
export function before(inst: Public.Inst): Public.Cursor {
  return cursors.before(listedInst(inst));
}

export function after(inst: Public.Inst): Public.Cursor {
  return cursors.after(listedInst(inst));
}

export function startOf(region: Public.Region): Public.Cursor {
  return cursors.startOf(ownRegion(region));
}

/** Returns the last place in a region where code can go, which is before its terminator. */
export function endOf(region: Public.Region): Public.Cursor {
  const own = ownRegion(region);
  return own.last && isTerminator(own.last) ? cursors.before(own.last) : cursors.endOf(own);
}

/** Whether two cursors are at the same place, as `after(a)` and `before(b)` are if `b` follows `a`. */
export function sameCursor(first: Public.Cursor, second: Public.Cursor): boolean {
  const [a, b] = [ownCursor(first), ownCursor(second)];
  return a.region === b.region && a.next === b.next;
}

/**
 * Cuts out the code between two cursors of one region, with all that is nested in it, and returns it as a region that
 * belongs to nothing.
 */
export function extract(from: Public.Cursor, to: Public.Cursor): Public.Region {
  const [start, end] = [ownCursor(from), ownCursor(to)];
  if (start.region !== end.region) throw new TypeError('the code to extract must start and end in one region');
  for (let inst = start.next; inst !== end.next; inst = inst.next)
    if (!inst) throw new TypeError('the code to extract must not end before it starts');
  return cursors.extractRange(start, end);
}

/** Puts extracted code at a cursor, and leaves `code` empty. */
export function reinsert(code: Public.Region, at: Public.Cursor): void {
  const [region, place] = [ownRegion(code), ownCursor(at)];
  for (let outer: Region | null | undefined = place.region; outer; outer = outer.owner?.parent)
    if (outer === region) throw new TypeError('code cannot be inserted into itself');
  cursors.insertRange(region, place);
}
