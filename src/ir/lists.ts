import { NONE } from './nodes.js';

/** A side table that holds a list for each id. */
export class Lists<T> {
  private readonly lists: (T[] | undefined)[];

  /** Ids past `idBound` are taken too. */
  constructor(idBound: number) {
    this.lists = new Array(idBound);
  }

  add(id: number, item: T): void {
    const list = this.lists[id];
    if (list) list.push(item);
    else this.lists[id] = [item];
  }

  of(id: number): readonly T[] {
    return this.lists[id] ?? NONE;
  }
}
