/** Turns name hints into identifiers that are legal, and distinct from every other that is in scope with them. */
export class Names {
  private readonly taken = new Set<string>();
  /** For each stem, a suffix below which all are known to be taken. It keeps many values of one name linear. */
  private readonly suffixes = new Map<string, number>();
  /** Every name ever given, and what it was made of. */
  private readonly stems = new Map<string, [stem: string, suffix: number]>();

  constructor(private readonly isReserved: (word: string) => boolean) {}

  /** For module scope, where a name must not be one that any local has had: the local would hide it. */
  claimForGood(hint: string): string {
    return this.claim(hint, this.stems);
  }

  /** For a legal name that others know it by. It stays if it is free, though it may be reserved. */
  claimAsIs(name: string): string {
    if (this.stems.has(name)) return this.claimForGood(name);
    this.taken.add(name);
    this.stems.set(name, [name, 0]);
    return name;
  }

  claim(hint: string, avoided: { has(name: string): boolean } = this.taken): string {
    let stem = /^[A-Za-z]\w*$/.test(hint) ? hint : hint.replace(/\W+/g, '_').replace(/^_+(?=_)|(?<=.)_$/g, '');
    if (!/^_?[A-Za-z]|^_\d/.test(stem)) stem = `v${stem}`;
    if (this.isReserved(stem)) stem += '_';
    // A suffix could complete a reserved prefix, such as `gl_`.
    else if (this.isReserved(`${stem}_`)) stem = `v${stem}`;
    let suffix = this.suffixes.get(stem) ?? 0;
    const numbered = (): string => (suffix === 0 ? stem : `${stem}${stem.endsWith('_') ? '' : '_'}${suffix}`);
    while (avoided.has(numbered())) suffix++;
    const name = numbered();
    this.taken.add(name);
    this.suffixes.set(stem, suffix + 1);
    this.stems.set(name, [stem, suffix]);
    return name;
  }

  /** Frees a name whose scope has ended. */
  release(name: string): void {
    const [stem, suffix] = this.stems.get(name) as [string, number];
    this.taken.delete(name);
    this.suffixes.set(stem, Math.min(suffix, this.suffixes.get(stem) as number));
  }
}
