/**
 * Shadow memory: the accesses that a later one to the same place could race with.
 *
 * One plain write is enough, since each is checked against the one before. Reads and atomics do not race with their
 * own kind, so any number may be unordered at once. Of each kind a place keeps the latest, and the latest by another
 * invocation, by another subgroup and by another workgroup. If barriers order those, they order the rest as well.
 */
import type { Span } from '../../source/files.js';
import { Distance } from './ordering.js';

export enum AccessKind {
  write,
  read,
  atomicWrite,
  atomicRead,
}

/** The accesses that a place keeps of each kind. The slot for `Distance.invocation` has the latest. */
export const SLOTS = Distance.dispatch + 1;

/** Where the fields of an access are in its record. A time of 0 marks a slot that is empty. */
export enum Field {
  time,
  lane,
  span,
  size,
}

const PAGE_BITS = 10;
const PAGE_SIZE = 2 ** PAGE_BITS;

/** The records of consecutive places. A slot takes no memory until one of the places uses it. */
export class Page {
  private readonly slots: (Uint32Array | undefined)[] = new Array(SLOTS * (AccessKind.atomicRead + 1)).fill(undefined);

  records(kind: AccessKind, slot: Distance): Uint32Array | undefined {
    return this.slots[kind * SLOTS + slot];
  }

  set(kind: AccessKind, slot: Distance, at: number, time: number, lane: number, span: Span): void {
    this.slots[kind * SLOTS + slot] ??= new Uint32Array(PAGE_SIZE * Field.size);
    const records = this.slots[kind * SLOTS + slot] as Uint32Array;
    records[at + Field.time] = time;
    records[at + Field.lane] = lane;
    records[at + Field.span] = span;
  }
}

/** Where the records of a place start in its page. */
export const recordOf = (place: number): number => (place & (PAGE_SIZE - 1)) * Field.size;

/** The shadow of one variable, buffer or image. */
export class Shadow {
  private readonly pages: Page[] = [];

  pageOf(place: number): Page {
    this.pages[place >>> PAGE_BITS] ??= new Page();
    return this.pages[place >>> PAGE_BITS];
  }
}
