/** The common prefix of the names that are made from one hint. */
interface Stem {
  readonly text: string;
  /** The names made from this stem so far, by suffix. */
  readonly names: Name[];
  /** All suffixes below this one are taken. Starting here keeps the time linear when many values share a hint. */
  free: number;
}

export interface Name {
  readonly text: string;
  taken: boolean;
  /** The stem that the name was last claimed from, or undefined if it has never been claimed. */
  stem: Stem | undefined;
  suffix: number;
}

/** Turns name hints into identifiers that are legal, and distinct from every other that is in scope with them. */
export class Names {
  /** The stem of each hint. */
  private readonly stems = new Map<string, Stem>();
  private readonly names = new Map<string, Name>();

  /** `legal` takes out of a hint what only this language forbids. */
  constructor(
    private readonly isReserved: (word: string) => boolean,
    private readonly legal = (hint: string): string => hint,
  ) {}

  /** Claims a name for module scope. It is one that no local has had, since that local would hide it. */
  claimForGood(hint: string): string {
    return this.claim(hint, true).text;
  }

  /** Claims a legal name of the shader's interface. It is kept as it is if it is free, even if it is reserved. */
  claimAsIs(text: string): string {
    const name = this.named(text);
    if (name.stem) return this.claimForGood(text);
    name.taken = true;
    name.stem = { text, names: [name], free: 1 };
    return text;
  }

  /** `fresh` asks for a name that nothing has had, and `asIs` takes the hint to be legal. */
  claim(hint: string, fresh = false, asIs = false): Name {
    const stem = asIs ? this.newStem(hint) : (this.stems.get(hint) ?? this.stemOf(hint));
    for (;;) {
      const suffix = stem.free++;
      if (suffix === stem.names.length) stem.names.push(this.named(withSuffix(stem.text, suffix)));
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
    const stem = this.newStem(text);
    this.stems.set(hint, stem);
    return stem;
  }

  private newStem(text: string): Stem {
    return { text, names: [this.named(text)], free: 0 };
  }
}

function withSuffix(stem: string, suffix: number): string {
  return stem.endsWith('_') ? stem + suffix : `${stem}_${suffix}`;
}
