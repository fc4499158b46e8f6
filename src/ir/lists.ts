/** Side tables that map the id of a value to a list. */

/** One entry of a list, and the older ones. */
class Link<T> {
  constructor(
    readonly item: T,
    readonly next: Link<T> | undefined,
  ) {}
}

/**
 * A side table of lists, newest entry first. Most are short, and an array would take room for seventeen: with arrays, a
 * warm compile takes about 1% longer.
 */
export class Lists<T> {
  private readonly heads: (Link<T> | undefined)[];

  /** `idBound` is only the initial capacity: larger ids are allowed. */
  constructor(idBound: number) {
    this.heads = new Array(idBound);
  }

  add(id: number, item: T): void {
    const { heads } = this;
    // A store far past the end would go through V8's runtime, and so would all later ones.
    while (heads.length <= id) heads.push(undefined);
    heads[id] = new Link(item, heads[id]);
  }

  of(id: number): Link<T> | undefined {
    return id < this.heads.length ? this.heads[id] : undefined;
  }
}
