/** What the names that come of one hint start with. */
interface Stem {
  readonly text: string;
  /** Those made so far, by suffix. */
  readonly names: Name[];
  /** A suffix below which all are known to be taken. It keeps many values of one name linear. */
  free: number;
}

export interface Name {
  readonly text: string;
  taken: boolean;
  /** What it was last made of; nothing if it has never been given. */
  stem: Stem | undefined;
  suffix: number;
}

/** Turns name hints into identifiers that are legal, and distinct from every other that is in scope with them. */
export class Names {
  /** By hint. */
  private readonly stems = new Map<string, Stem>();
  private readonly names = new Map<string, Name>();

  /** `legal` takes out of a hint what only this language forbids. */
  constructor(
    private readonly isReserved: (word: string) => boolean,
    private readonly legal = (hint: string): string => hint,
  ) {}

  /** For module scope, where a name must not be one that any local has had: the local would hide it. */
  claimForGood(hint: string): string {
    return this.claim(hint, true).text;
  }

  /** For a legal name that others know it by. It stays if it is free, though it may be reserved. */
  claimAsIs(text: string): string {
    const name = this.named(text);
    if (name.stem) return this.claimForGood(text);
    name.taken = true;
    name.stem = { text, names: [name], free: 1 };
    return text;
  }

  claim(hint: string, fresh = false): Name {
    const stem = this.stems.get(hint) ?? this.stemOf(hint);
    for (;;) {
      const suffix = stem.free++;
      stem.names[suffix] ??= this.named(suffix === 0 ? stem.text : `${stem.text.replace(/_$/, '')}_${suffix}`);
      const name = stem.names[suffix];
      if (fresh ? name.stem : name.taken) continue;
      name.taken = true;
      name.stem = stem;
      name.suffix = suffix;
      return name;
    }
  }

  /** Frees a name whose scope has ended. */
  release(name: Name): void {
    const stem = name.stem as Stem;
    name.taken = false;
    stem.free = Math.min(name.suffix, stem.free);
  }

  private named(text: string): Name {
    let name = this.names.get(text);
    if (!name) {
      name = { text, taken: false, stem: undefined, suffix: 0 };
      this.names.set(text, name);
    }
    return name;
  }

  private stemOf(hint: string): Stem {
    let text = this.legal(hint);
    if (!/^[A-Za-z]\w*$/.test(text)) {
      text = text.replace(/\W+/g, '_').replace(/^_+(?=_)|(?<=.)_$/g, '');
      if (!/^_?[A-Za-z]|^_\d/.test(text)) text = `v${text}`;
    }
    if (this.isReserved(text)) text += '_';
    const stem = { text, names: [], free: 0 };
    this.stems.set(hint, stem);
    return stem;
  }
}
